package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.Threads;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.Service;
import dev.tideline.producer.position.Position;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.fault.Proxy;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

/** What Tideline needs and keeps on a PostgreSQL source, across separate runs. */
class PostgresSlotTest {
    private static final String SLOT = " FROM pg_replication_slots WHERE database = current_database()";

    private static Publishing withTable(String entry) {
        Publishing publishing =
                new Publishing(new Scenario(PostgresLogged.create().database(), Engine.H2_ORACLE.create()));
        publishing.sql("CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, 0), (2, 0)");
        publishing.tables(entry);
        return publishing;
    }

    @Test
    void eachRunCatchesUpAndADroppedSlotEndsInASweep() {
        try (Publishing publishing = withTable("t: { capture: cdc, sweep: never }")) {
            publishing.sync();
            publishing.sql("UPDATE t SET n = 1 WHERE id = 1", "UPDATE t SET n = 2 WHERE id = 1");
            publishing.sync();
            assertThat(publishing.log("t", 2)).containsExactly("1|0", "2|0", "1|1", "1|2");
            assertThat(publishing.runs()).extracting(Run::kind).containsOnly("load", "cdc");

            Scenario.eventually(() -> publishing.sql("SELECT pg_drop_replication_slot(slot_name)" + SLOT));
            publishing.sql(
                    "UPDATE t SET n = 3 WHERE id = 1", "DELETE FROM t WHERE id = 2", "INSERT INTO t VALUES (3, 0)");
            publishing.sync();
            assertThat(publishing.rows("t", 2)).containsExactlyInAnyOrder("1|3", "3|0");
        }
    }

    @Test
    void aNewSlotWaitsForAWriterLongerThanForALock() throws SQLException {
        try (Publishing publishing = withTable("t: { capture: cdc }");
                Connection writer = publishing.begin("SELECT txid_current()")) {
            Running once = publishing.scenario().start("produce", "--once");
            String waiting = """
                    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
                    AND query LIKE '%%pg_create_logical%%' AND query_start < clock_timestamp() - interval '%d seconds'""";
            Scenario.eventually(() -> assertThat(
                            publishing.scenario().source().rows(waiting.formatted(Timeouts.LOCK.toSeconds() + 1)))
                    .isNotEmpty());
            writer.commit();
            once.awaitExit().expect(0);
            assertThat(publishing.rows("t", 1)).containsExactlyInAnyOrder("1", "2");
        }
    }

    @Test
    void aTableSwitchesFromItsWatermarkWithNoReloadAndOneThatARunLeavesOutKeepsItsLog() {
        try (Publishing publishing = withTable("t: { watermark: n }\nother: { capture: cdc }")) {
            publishing.sql("CREATE TABLE other (id int PRIMARY KEY)");
            publishing.sync();
            publishing.sql("DELETE FROM t WHERE id = 2", "INSERT INTO other VALUES (1)", "DELETE FROM other");
            publishing.tables("t: { capture: cdc, sweep: never }\nother: { capture: cdc }");
            publishing.sync("--table", "t");
            assertThat(publishing.log("t", 2)).containsExactly("1|0", "2|0", "-2");
            publishing.sync();
            assertThat(publishing.log("other", 1)).containsExactly("1", "-1");
        }
    }

    @Test
    void rowsFollowAFilterThatDependsOnAnotherTable() {
        try (Publishing publishing = withTable("t: { capture: cdc, where: id IN (SELECT id FROM chosen) }")) {
            publishing.sql("CREATE TABLE chosen AS SELECT 1 AS id");
            publishing.serve();
            publishing.awaitRows("t", 1, "1");
            publishing.sql("UPDATE chosen SET id = 2");
            publishing.awaitRows("t", 1, "2");
        }
    }

    @Test
    void aRowThatCannotBePublishedIsNamedOnceTheTenBeforeItAreCorrected() {
        try (Publishing publishing = withTable("big: { capture: cdc }")) {
            NewTopic narrow = new NewTopic(publishing.scenario().pipeline() + ".public.big", 1, (short) 1)
                    .configs(Map.of("cleanup.policy", "compact", "max.message.bytes", "5000"));
            Threads.await(PipelineTopics.cluster()
                    .admin()
                    .createTopics(List.of(narrow))
                    .all());
            publishing.sql(
                    "CREATE TABLE big (id int PRIMARY KEY, doc text)",
                    "INSERT INTO big SELECT n, repeat('x', 6000) FROM generate_series(1, 11) n");
            assertThat(publishing.once().expect(1).err())
                    .contains("{\"id\":10}")
                    .doesNotContain("{\"id\":11}");

            publishing.sql("UPDATE big SET doc = 'short' WHERE id <= 10");
            assertThat(publishing.once().expect(1).err()).contains("{\"id\":11}");
            Instant swept = lastSweep(publishing);

            publishing.sql("UPDATE big SET doc = 'short' WHERE id = 11");
            publishing.sync();
            assertThat(publishing.rows("big", 1)).hasSize(11);
            assertThat(lastSweep(publishing)).as("no further sweep").isEqualTo(swept);
        }
    }

    private static Instant lastSweep(Publishing publishing) {
        return publishing.state(state ->
                state.all(Position.all(Service.source("main"))).get(0).swept().at());
    }

    @Test
    void aTableWhoseUpdatesWouldFailIsNeverPublished() {
        try (Publishing publishing = withTable("heap: { capture: cdc, key: id }")) {
            publishing.sql("CREATE TABLE heap (id int)", "INSERT INTO heap VALUES (1)");
            Result refused = publishing.once().expect(2);
            assertThat(refused.out() + refused.err()).contains("ALTER TABLE heap REPLICA IDENTITY FULL;");
            publishing.sql("UPDATE heap SET id = 2");
            assertThat(publishing.scenario().source().rows("SELECT slot_name" + SLOT))
                    .isEmpty();
        }
    }

    @Test
    void aLoginThatOwnsNothingIsToldTheStatementsThatLetItRead() {
        try (Publishing publishing = withTable("t: {}")) {
            Scenario scenario = publishing.scenario();
            TestDatabase admin = scenario.source();
            String role = scenario.pipeline();
            publishing.sql("CREATE ROLE %s LOGIN PASSWORD 'x9-Secret'".formatted(role), "GRANT SELECT ON t TO " + role);
            TestDatabase reader = new TestDatabase(
                    admin.engine(), new Login(admin.url(), role, "x9-Secret"), admin.schema(), () -> {});
            scenario.write("tideline.yaml", Scenario.section("source", reader, "tables: { t: { capture: cdc } }"));
            Result refused = publishing.once().expect(2);
            Pattern.compile("(ALTER|CREATE) [^;]+;")
                    .matcher(refused.out() + refused.err())
                    .results()
                    .map(found -> found.group())
                    .distinct()
                    .forEach(publishing::sql);
            publishing.sync();
            publishing.sql("DELETE FROM t WHERE id = 1");
            publishing.sync();
            assertThat(publishing.log("t", 1)).containsExactly("1", "2", "-1");
        }
    }

    @Test
    void aConnectorThatDoesNotHearThatItsSessionHasEndedIsStartedAgain() {
        try (Publishing publishing = withTable("t: {}");
                Proxy proxy = new Proxy(
                        URI.create(publishing.scenario().source().url().substring("jdbc:".length()))
                                .getPort())) {
            publishing.configure(
                    "debezium: { database.port: %d }\ntables: { t: { capture: cdc } }".formatted(proxy.port()));
            publishing.serve();
            publishing.awaitRows("t", 2, "1|0", "2|0");
            publishing.sql("UPDATE t SET n = 1");
            publishing.awaitRows("t", 2, "1|1", "2|1");
            proxy.strand();
            publishing.sql("SELECT pg_terminate_backend(active_pid)" + SLOT, "UPDATE t SET n = 2");
            publishing.awaitRows("t", 2, "1|2", "2|2");
        }
    }

    @Test
    void aSettingThatWouldDropChangesIsRefused() {
        try (Publishing publishing = withTable("t: {}")) {
            publishing.configure("debezium: { skipped.operations: d }\ntables: { t: { capture: cdc } }");
            Result refused = publishing.once().expect(2);
            assertThat(refused.out() + refused.err()).contains("source.debezium may not set skipped.operations");
        }
    }
}
