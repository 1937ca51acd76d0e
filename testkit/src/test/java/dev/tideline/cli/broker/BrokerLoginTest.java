package dev.tideline.cli.broker;

import static dev.tideline.cli.broker.EmbeddedKafkaTest.noLogin;
import static dev.tideline.cli.broker.EmbeddedKafkaTest.savedClient;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.common.Threads;
import dev.tideline.streams.TidelineTables;
import dev.tideline.testkit.follow.LocalFlink;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The folder is first filled through a broker with no login, as earlier versions ran it. */
class BrokerLoginTest {
    private static final Scenario SCENARIO = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE);
    private static final Path DATA = SCENARIO.folder().resolve("it's data");
    private static final int PORT = Loopback.freePort();

    private static EmbeddedKafka broker;

    @BeforeAll
    static void upgradeAFolder() throws IOException {
        SCENARIO.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        String sections = Scenario.section("source", SCENARIO.source(), "tables: dbo.t")
                + Scenario.section("target", SCENARIO.target(), "mode: append");
        BrokerFolder folder = BrokerFolder.in(DATA);
        Files.writeString(folder.path().resolve("port"), PORT + "\n");
        KafkaNode earlier = KafkaNode.start(folder.logs(), PORT, TestKafka.SETTINGS);
        try (earlier) {
            SCENARIO.kafka("bootstrap.servers: " + Loopback.address(PORT));
            SCENARIO.write("tideline.yaml", sections);
            SCENARIO.sync();
        }
        Files.writeString(SCENARIO.file(), "pipeline: " + SCENARIO.pipeline() + "\ndata-dir: it's data\n" + sections);
        SCENARIO.source().execute("INSERT INTO t VALUES (2)");
        broker = EmbeddedKafka.open(DATA);
        SCENARIO.sync();
    }

    @AfterAll
    static void stop() {
        broker.close();
        SCENARIO.close();
    }

    @Test
    void theFolderGoesOnFromWhereItWas() {
        assertThat(broker.bootstrapServers()).isEqualTo(Loopback.address(PORT));
        SCENARIO.expectTarget("SELECT id FROM t", "1", "2");
    }

    @Test
    void theFileIsItsOwnersAloneAndIsAllThatAClientNeeds() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(EmbeddedKafka.clientFile(DATA))))
                .isEqualTo("rw-------");
        assertThat(TidelineTables.read(savedClient(DATA), SCENARIO.pipeline()).topic("t"))
                .startsWith(SCENARIO.pipeline());
    }

    @Test
    void neitherListenerServesWithoutItsPassword() {
        Map<String, String> wrong = BrokerLogin.create(PORT).clientProperties();
        assertThatThrownBy(() -> describe(noLogin(PORT), 1_000)).isInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> describe(wrong, 60_000)).isInstanceOf(SaslAuthenticationException.class);

        String controller;
        try (Admin admin = Admin.create(new HashMap<>(broker.clientProperties()))) {
            ConfigResource node = new ConfigResource(ConfigResource.Type.BROKER, "1");
            String listeners = Threads.await(
                            admin.describeConfigs(List.of(node)).all())
                    .get(node)
                    .get("listeners")
                    .value();
            assertThat(listeners.split(",", -1)).hasSize(2);
            controller = listeners.replaceFirst(".*CONTROLLER://", "");
        }
        assertThatThrownBy(() -> describe(Map.of("bootstrap.controllers", controller), 1_000))
                .isInstanceOf(TimeoutException.class);
        Map<String, String> guess = Map.of(
                "bootstrap.controllers",
                controller,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                wrong.get("sasl.jaas.config").replace("scram.Scram", "plain.Plain"));
        assertThatThrownBy(() -> describe(guess, 60_000)).isInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void settingsForOtherToolsNameTheFileAndNotThePassword() throws IOException {
        for (String tool : List.of("connect", "ksqldb", "flink")) {
            Result printed = SCENARIO.run("schema", "--for", tool).expect(0);
            assertThat(printed.out() + printed.err())
                    .contains("client.properties")
                    .doesNotContain(savedClient(DATA).get("sasl.password"));
        }
    }

    @Test
    void flinkLogsInWithThePrintedDdl() throws Exception {
        assertThat(LocalFlink.changes(
                        SCENARIO.run("schema", "--for", "flink").expect(0).out(), "dbo_t"))
                .map(row -> row.getField(0))
                .containsExactly(1, 2);
    }

    private static void describe(Map<String, String> client, int millis) {
        try (Admin admin = Admin.create(new HashMap<>(client))) {
            Threads.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(millis))
                    .clusterId());
        }
    }
}
