package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.config.Config;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.Secrets;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotatedPasswordTest {
    @Test
    void aRunningPipelineLogsInWithWhatTheFileHoldsNow() throws IOException {
        try (TestDatabase admin = Engine.POSTGRES.create()) {
            String user = "rotated_" + Long.toHexString(System.nanoTime());
            try {
                rotateUnderARunningPipeline(user);
            } finally {
                admin.execute("DROP ROLE IF EXISTS " + user);
            }
        }
    }

    private static void rotateUnderARunningPipeline(String user) throws IOException {
        try (Scenario s = new Scenario(PostgresLogged.create().database(), Engine.POSTGRES.create())) {
            TestDatabase source = s.source();
            source.execute(
                    "CREATE ROLE " + user + " LOGIN SUPERUSER PASSWORD 'first-Pass-1'",
                    "CREATE TABLE logged (id int PRIMARY KEY)",
                    "CREATE TABLE polled (id int PRIMARY KEY)",
                    "INSERT INTO logged VALUES (1); INSERT INTO polled VALUES (1)");
            Path file = Files.writeString(s.folder().resolve("login"), "first-Pass-1\n");
            s.write("tideline.yaml", """
                    source:
                      url: %s
                      user: %s
                      password: ${file:login}
                      tables: {logged: {capture: cdc, sweep: never}, polled: {watermark: id}}
                    target:
                      url: %s
                      user: %2$s
                      properties:
                        password: ${file:login}
                    """.formatted(
                            source.url(), user, s.target().url()));
            s.start("run");
            String both = "SELECT id FROM logged UNION ALL SELECT id FROM polled";
            s.awaitTarget(both, "1", "1");

            source.execute("ALTER ROLE " + user + " PASSWORD 'second-Pass-2'");
            Files.writeString(file, "second-Pass-2\n");
            source.execute(
                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = '" + user + "'",
                    "INSERT INTO logged VALUES (2); INSERT INTO polled VALUES (2)");

            s.awaitTarget(both, "1", "1", "2", "2");
            assertThat(Secrets.mask("first-Pass-1 second-Pass-2")).isEqualTo("**** ****");
        }
    }

    @Test
    void aFileCanChangeTheLoginButNotTheDatabase(@TempDir Path folder) throws IOException {
        Path url = Files.writeString(folder.resolve("url"), "jdbc:sqlserver://h;databaseName=a;password=first-Pass-3");
        Path instance = Files.writeString(folder.resolve("instance"), "a");
        Path file = Files.writeString(folder.resolve("tideline.yaml"), """
                pipeline: p
                target:
                  url: ${file:url}
                  properties:
                    instanceName: ${file:instance}
                """);
        DatabaseConfig database = Config.load(file, Map.of()).target().database();

        Files.writeString(url, "jdbc:sqlserver://h;databaseName=a;password=second-Pass-4");
        assertThat(database.current().url()).endsWith("second-Pass-4");

        Files.writeString(url, "jdbc:sqlserver://h;databaseName=b;password=second-Pass-4");
        Files.writeString(instance, "b");
        assertThat(database.current().url()).contains("databaseName=a");
        assertThat(database.current().properties()).containsEntry("instanceName", "a");
    }
}
