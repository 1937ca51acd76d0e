package dev.tideline.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.common.format.Json;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.PostgresServer;
import dev.tideline.testkit.server.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Tideline makes on a PostgreSQL source goes when it is no longer used, and harms nothing while it stays. */
class PostgresCleanupTest {
    private static final String SLOTS = " FROM pg_replication_slots WHERE database = current_database()";

    private static Publishing withTables(TestDatabase database, String... tables) {
        Publishing test =
                new Publishing(new Scenario(PostgresLogged.of(database).database(), Engine.H2_ORACLE.create()));
        for (String table : tables) {
            test.sql("CREATE TABLE %s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 0)".formatted(table));
        }
        return test;
    }

    private static List<String> ask(Publishing test, String query) {
        return Scenario.rows(test.scenario().source(), query);
    }

    private static List<String> published(Publishing test) {
        return ask(test, "SELECT tablename FROM pg_publication_tables ORDER BY 1");
    }

    private static List<String> objects(Publishing test) {
        return ask(test, "SELECT 'publication' FROM pg_publication UNION ALL SELECT 'slot'" + SLOTS);
    }

    private static void awaitNoReader(Publishing test) {
        Scenario.eventually(() -> assertThat(ask(test, "SELECT active" + SLOTS)).containsOnly("f"));
    }

    @Test
    void tablesLeaveThePublicationOneByOneAndTheLastTakesTheSlotWithIt() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "a", "b", "c", "d")) {
            test.tables("public.*: { capture: cdc }");
            test.sync();
            awaitNoReader(test);

            test.sql("UPDATE d SET n = 1", "UPDATE d SET n = 2", "ALTER TABLE d RENAME TO away");
            test.tables("a: { capture: compare }\nc: { capture: cdc }\nd: { capture: cdc }");
            test.sync("--table", "a");
            assertThat(published(test))
                    .as("one is left out, and one is missing")
                    .containsExactly("away", "c");

            test.sql("ALTER TABLE away RENAME TO d");
            test.sync();
            assertThat(test.log("d", 2)).containsExactly("1|0", "1|1", "1|2");
            awaitNoReader(test);

            test.tables("public.*: { capture: compare }");
            test.sync();
            assertThat(objects(test)).isEmpty();
        }
    }

    @Test
    void aSlotThatThisStateDoesNotUseIsNeitherDroppedNorAdvanced() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "a")) {
            test.tables("a: { capture: cdc }");
            test.sync();
            awaitNoReader(test);
            String name = ask(test, "SELECT slot_name" + SLOTS).get(0);
            test.tables("a: { capture: compare }");
            test.sync();

            test.sql("CREATE PUBLICATION %s FOR TABLE a".formatted(name));
            test.sql("SELECT pg_create_logical_replication_slot('%s', 'pgoutput')".formatted(name));
            List<String> kept = ask(test, "SELECT confirmed_flush_lsn" + SLOTS);
            test.sql("UPDATE a SET n = 1");
            String warned = test.scenario()
                    .spawn(List.of(), "produce", "--once")
                    .awaitExit()
                    .expect(0)
                    .err();
            assertThat(ask(test, "SELECT confirmed_flush_lsn" + SLOTS)).isEqualTo(kept);
            assertThat(published(test)).containsExactly("a");
            assertThat(warned).contains("pg_drop_replication_slot('%s')".formatted(name));
        }
    }

    @Test
    void aWrittenRowThatALookupMissesIsDeletedOnlyByItsOwnDelete() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "a")) {
            test.sql("ALTER TABLE a ADD fee money DEFAULT 1");
            test.tables("a: { capture: cdc }");
            test.sync();
            // More rows than one lookup takes, so that the first are looked up before their deletes are seen.
            test.sql("INSERT INTO a SELECT generate_series(2, 2100)", "DELETE FROM a WHERE id > 1");
            test.sync();
            assertThat(test.log("a", 1)).hasSize(2100).containsOnlyOnce("-2", "-2100");
        }
    }

    @Test
    void aListOfTablesThatFailsOrIsEmptyForAMomentDropsNothing() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "a", "b")) {
            test.sql("CREATE TABLE list AS SELECT 'a' AS name, 'cdc' AS capture");
            test.configure("tables: [b]\ntables-from: SELECT name, capture FROM list");
            test.sync();
            awaitNoReader(test);
            test.sql("ALTER TABLE list RENAME TO away");
            test.once().expect(2);
            test.sql("CREATE TABLE list (LIKE away)");
            test.sync();
            assertThat(published(test)).containsExactly("a");
            assertThat(objects(test)).hasSize(2);

            test.sql("INSERT INTO list VALUES ('a', 'compare')");
            test.sync();
            assertThat(objects(test)).isEmpty();
        }
    }

    @Test
    void whatARunningProducerOrAnotherSourceUsesStays() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "a", "b")) {
            test.tables("a: { capture: cdc }");
            Running reader = test.serve();
            Scenario.eventually(
                    () -> assertThat(ask(test, "SELECT active" + SLOTS)).containsExactly("t"));
            test.tables("a: { capture: compare }");
            test.once().expect(3);
            reader.stop();
            awaitNoReader(test);
            test.configure("name: other\ntables: [b]");
            test.sync();
            assertThat(published(test)).containsExactly("a");
            assertThat(objects(test)).hasSize(2);
        }
    }

    @Test
    void aTableThatLosesItsReplicaIdentityLeavesThePublication() {
        try (Publishing test = withTables(Engine.POSTGRES.create(), "dropped", "deferred", "nameless", "sound")) {
            test.sql(
                    "CREATE TABLE parted (id int, n int) PARTITION BY RANGE (id)",
                    "ALTER TABLE parted REPLICA IDENTITY FULL");
            test.tables("public.*: { capture: cdc, key: id }");
            test.serve();
            Scenario.eventually(() -> assertThat(published(test)).hasSize(5));
            test.sql(
                    "ALTER TABLE dropped DROP CONSTRAINT dropped_pkey",
                    "ALTER TABLE deferred DROP CONSTRAINT deferred_pkey, ADD PRIMARY KEY (id) DEFERRABLE",
                    "ALTER TABLE nameless REPLICA IDENTITY NOTHING",
                    "CREATE SCHEMA parts; CREATE TABLE parts.every PARTITION OF parted DEFAULT",
                    "INSERT INTO parted VALUES (1, 0)");
            Scenario.eventually(() -> assertThat(published(test)).containsExactly("sound"));
            for (String table : List.of("dropped", "deferred", "nameless", "parted", "sound")) {
                test.sql("UPDATE %s SET n = 1".formatted(table));
            }
            Scenario.eventually(() -> assertThat(test.status("dropped").next()).contains("REPLICA IDENTITY FULL"));
            test.sql("ALTER TABLE dropped ADD PRIMARY KEY (id)");
            test.awaitRows("dropped", 2, "1|1");
            test.awaitRows("sound", 2, "1|1");
        }
    }

    @Test
    void aPausedTableKeepsOnlySoMuchLogAndIsSweptWhenItGoesOn() {
        try (PostgresServer server = PostgresServer.startPrivate("max_wal_size=32MB", "min_wal_size=32MB");
                Publishing test = withTables(server.create(), "a")) {
            test.tables("a: { capture: cdc, sweep: never }");
            test.sync();
            test.sql("UPDATE a SET n = 1");
            String changed = ask(test, "SELECT pg_current_wal_lsn()").get(0);
            String passed = "SELECT confirmed_flush_lsn > '%s'".formatted(changed) + SLOTS;
            String muchLog = "SELECT pg_logical_emit_message(true, 'test', repeat('x', 40000000))";

            test.tables("a: { capture: cdc, sweep: never, exclude: [absent] }");
            test.sql(muchLog);
            test.once().expect(2);
            assertThat(ask(test, passed)).as("one failed run").containsExactly("f");
            test.sql(muchLog);
            awaitNoReader(test);
            test.once().expect(2);
            assertThat(ask(test, passed)).containsExactly("t");

            test.tables("a: { capture: cdc, sweep: never }");
            test.sync();
            assertThat(test.rows("a", 2)).containsExactly("1|1");
        }
    }

    @Test
    void theLogIsNotReadWhileCommitsCouldWaitForItsReader() {
        try (PostgresServer server = PostgresServer.startPrivate("synchronous_commit=local");
                Publishing test = withTables(server.create(), "a")) {
            test.tables("a: { capture: cdc }");
            test.serve();
            Scenario.eventually(
                    () -> assertThat(ask(test, "SELECT active" + SLOTS)).containsExactly("t"));
            test.sql("ALTER SYSTEM SET synchronous_standby_names = 'FIRST 1 (east, *)'", "SELECT pg_reload_conf()");
            awaitNoReader(test);
            Scenario.eventually(() -> assertThat(test.status("a").toString()).contains("synchronous_standby_names"));

            test.sql(
                    "UPDATE a SET n = 1",
                    "ALTER SYSTEM SET synchronous_standby_names = 'east'",
                    "SELECT pg_reload_conf()");
            test.awaitRows("a", 2, "1|1");
        }
    }

    @Test
    void generatedColumnsOnVersion18NeverMakeTheApplicationsWritesFail() {
        try (Publishing test = withTables(PostgresServer.version18().create(), "kept", "figured", "keyed", "later")) {
            test.sql(
                    "ALTER TABLE kept ADD twice int GENERATED ALWAYS AS (n * 2) STORED, REPLICA IDENTITY FULL",
                    "ALTER TABLE figured ADD twice int GENERATED ALWAYS AS (n * 2) VIRTUAL, REPLICA IDENTITY FULL",
                    "ALTER TABLE keyed ADD twice int GENERATED ALWAYS AS (n * 2) VIRTUAL",
                    "ALTER TABLE later REPLICA IDENTITY FULL");
            test.configure("capture: cdc\nsweep: never\ntables: [public.*]");
            test.serve();
            test.awaitRows("kept", 3, "1|0|0");
            test.awaitRows("keyed", 3, "1|0|0");
            test.awaitRows("later", 2, "1|0");
            test.sql(
                    "UPDATE kept SET n = 1",
                    "UPDATE kept SET n = 2",
                    "UPDATE keyed SET n = 2",
                    "UPDATE figured SET n = 2");
            test.awaitRows("keyed", 3, "1|2|4");
            Scenario.eventually(() -> assertThat(test.log("kept", 3)).containsExactly("1|0|0", "1|1|2", "1|2|4"));
            Scenario.eventually(
                    () -> assertThat(test.status("figured").toString()).contains("virtual column twice"));

            test.sql("ALTER TABLE later ADD twice int GENERATED ALWAYS AS (n * 2)");
            Scenario.eventually(() -> test.sql("DELETE FROM later"));
        }
    }

    @Test
    void theStatementsThatCheckPrintsRunAsTheyStandAndLetTheLoginCleanUp() {
        try (PostgresServer server = PostgresServer.startPrivate();
                Publishing test = withTables(server.create(), "a", "b", "c")) {
            Scenario scenario = test.scenario();
            TestDatabase admin = scenario.source();
            String role = scenario.pipeline();
            test.sql(
                    "ALTER TABLE b DROP CONSTRAINT b_pkey, ADD PRIMARY KEY (id) DEFERRABLE",
                    "CREATE ROLE %s LOGIN PASSWORD 'x9-Secret'".formatted(role),
                    "GRANT SELECT ON a, b, c TO " + role);
            TestDatabase reader = new TestDatabase(
                    admin.engine(), new Login(admin.url(), role, "x9-Secret"), admin.schema(), () -> {});
            scenario.write("tideline.yaml", Scenario.section("source", reader, "capture: cdc\ntables: [public.*]"));

            JsonNode checks =
                    Json.read(scenario.run("check", "--json").expect(1).out().getBytes(UTF_8), JsonNode.class);
            List<String> statements = checks.findValues("fix").stream()
                    .flatMap(JsonNode::valueStream)
                    .map(JsonNode::asText)
                    .toList();
            assertThat(statements).doesNotHaveDuplicates().anyMatch(sql -> sql.contains("max_slot_wal_keep_size"));
            statements.forEach(test::sql);
            assertThat(scenario.run("check").expect(0).out()).doesNotContain("ALTER");
            test.sync();
            test.sql("DELETE FROM b");
            test.sync();
            assertThat(test.log("b", 1)).containsExactly("1", "-1");

            awaitNoReader(test);
            scenario.write("tideline.yaml", Scenario.section("source", reader, "tables: [public.*]"));
            test.sync();
            assertThat(objects(test)).isEmpty();
        }
    }
}
