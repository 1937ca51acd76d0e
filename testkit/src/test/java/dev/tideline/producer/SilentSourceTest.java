package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.state.TableStatus;
import dev.tideline.testkit.fault.Proxy;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A source that stops answering, with its connections left open, and one that is only slow. */
class SilentSourceTest {
    private final Publishing test = Publishing.from(Engine.POSTGRES);
    private final TestDatabase source = test.scenario().source();
    private final Proxy proxy =
            new Proxy(URI.create(source.url().substring("jdbc:".length())).getPort());

    @AfterEach
    void close() {
        proxy.close();
        test.close();
    }

    @Test
    void everyKindOfCaptureSaysSinceWhenTheSourceIsSilent() {
        List<String> tables = List.of("polled", "compared", "logged", "nightly");
        tables.forEach(table -> test.sql("CREATE TABLE " + table + " (id int PRIMARY KEY, ts timestamp)"));
        Running service = serve("""
                tables:
                  polled: {watermark: ts}
                  compared: {}
                  logged: {capture: cdc}
                  nightly: {every: 24h}""");
        Scenario.eventually(() -> tables.forEach(this::expectKeepingUp));

        proxy.hang();
        Instant silent = Instant.now();
        Scenario.eventually(() -> tables.forEach(table -> {
            TableStatus status = test.status(table);
            assertThat(status.state()).isEqualTo(TableStatus.State.RETRYING);
            assertThat(status.reason()).contains("has not answered");
            assertThat(status.behindSince()).isBefore(silent.plusSeconds(1));
        }));

        proxy.release();
        Scenario.eventually(() -> tables.forEach(this::expectKeepingUp));
        service.stop();
    }

    @Test
    void aSlowStatementOnTheOnlyConnectionIsLagAndNoOutage() {
        test.sql(
                "CREATE TABLE pace AS SELECT 0 AS seconds",
                "CREATE VIEW slow AS SELECT 1 AS id, CAST(pg_sleep(seconds) AS text) AS v FROM pace");
        Running service = serve("connections: 1\ntables:\n  slow: {key: id}");
        Scenario.eventually(() -> expectKeepingUp("slow"));

        test.sql("UPDATE pace SET seconds = 600");
        Scenario.eventually(() -> assertThat(test.status("slow").behindSince()).isNotNull());
        assertThat(test.status("slow").state()).isEqualTo(TableStatus.State.IDLE);
        proxy.cut();
        service.stop();
    }

    private Running serve(String keys) {
        Login login = new Login(proxy.reroute(source.url()), source.user(), source.password());
        TestDatabase behind = new TestDatabase(Engine.POSTGRES, login, "public", () -> {});
        test.scenario().write("tideline.yaml", Scenario.section("source", behind, keys));
        return test.serve();
    }

    private void expectKeepingUp(String table) {
        assertThat(test.status(table).state()).isEqualTo(TableStatus.State.IDLE);
        assertThat(test.status(table).behindSince()).isNull();
    }
}
