package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.Sql;
import dev.tideline.common.state.TableStatus;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Row-level security on a PostgreSQL source, read by a login that may only select. */
class HiddenRowsTest {
    private final Scenario scenario = Scenario.between(Engine.POSTGRES, Engine.H2_ORACLE);
    private final Publishing test = new Publishing(scenario);
    private final String user = "reader_" + scenario.pipeline();

    @BeforeEach
    void create() {
        test.sql(
                "CREATE ROLE " + user + " LOGIN PASSWORD 'weak-login-9'",
                "CREATE TABLE permit (id int PRIMARY KEY, v int, ts timestamptz DEFAULT now())",
                "INSERT INTO permit SELECT n, 0 FROM generate_series(1, 50) n",
                "CREATE VIEW seen WITH (security_invoker) AS SELECT * FROM permit",
                "CREATE FUNCTION permits() RETURNS SETOF permit LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE permit; END'",
                "GRANT SELECT ON permit, seen TO " + user);
    }

    @AfterEach
    void close() {
        test.sql("DROP OWNED BY " + user, "DROP ROLE " + user);
        test.close();
    }

    @Test
    void noCommandTakesHiddenRowsForDeletedOnes() throws IOException {
        tables("""
                permit: {watermark: ts}
                seen: {key: id}
                asked: {query: 'SELECT id FROM permit', key: id}
                called: {query: 'SELECT id FROM permits()', key: id}""");
        scenario.sync();
        test.sql("ALTER TABLE permit ENABLE ROW LEVEL SECURITY");

        for (String command : List.of("run --once --full", "verify", "verify --repair", "check")) {
            Result result = scenario.run(command.split(" "));
            assertThat(result.exit()).as(command).isNotZero();
            assertThat(result.out() + result.err())
                    .as(command)
                    .containsPattern("permit.*row-level security.*BYPASSRLS.*hidden-rows: accept")
                    .containsPattern("seen.*row-level security")
                    .containsPattern("asked.*row-level security");
        }
        for (String table : List.of("permit", "seen", "asked", "called")) {
            scenario.expectTarget("SELECT COUNT(*) FROM " + table, "50");
        }
        assertThat(test.status("permit").state()).isEqualTo(TableStatus.State.PAUSED);

        Path draft = scenario.folder().resolve("draft.yaml");
        scenario.env().put("SOURCE_PASSWORD", "weak-login-9");
        Result init = scenario.run(
                "init",
                "-c",
                draft.toString(),
                "--source",
                scenario.source().url(),
                "--source-user",
                user,
                "--target",
                "file:out");
        assertThat(init.expect(0).out()).contains("public.permit", "row-level security");
        assertThat(Files.readString(draft)).containsPattern("permit:.*#.*hidden-rows: accept");

        test.sql("CREATE POLICY few ON permit USING (id <= 3)");
        tables("permit: {watermark: ts, hidden-rows: accept}");
        scenario.run("run", "--once", "--full").expect(0);
        scenario.expectTarget("SELECT id FROM permit", "1", "2", "3");
        scenario.run("verify").expect(0);
    }

    @Test
    void rowsThatWereHiddenArePublishedOnceThatIsNoLongerAccepted() {
        // So many rows that the load settles the watermark, and no poll reads the old ones.
        test.sql(
                "UPDATE permit SET ts = '2020-01-01'",
                "INSERT INTO permit SELECT n, 0, '2021-01-01' FROM generate_series(51, 10100) n",
                "CREATE POLICY most ON permit USING (id > 50)",
                "ALTER TABLE permit ENABLE ROW LEVEL SECURITY");
        tables("permit: {watermark: ts, sweep: never, hidden-rows: accept}");
        test.sync();
        test.sql("ALTER ROLE " + user + " BYPASSRLS");
        tables("permit: {watermark: ts, sweep: never}");
        test.sync();
        assertThat(test.rows("permit", 1)).hasSize(10100);
    }

    @Test
    void aServicePausesAndThenPublishesWhatItWasNotShown() {
        tables("permit: {watermark: ts, sweep: never}");
        test.serve();
        Scenario.eventually(() -> assertThat(test.rows("permit", 2)).hasSize(50));
        test.sql(
                "CREATE POLICY few ON permit USING (id <= 3)",
                "ALTER TABLE permit ENABLE ROW LEVEL SECURITY",
                "UPDATE permit SET v = 1, ts = now() - interval '1 hour' WHERE id = 40");
        Scenario.eventually(() -> assertThat(test.status("permit").reason()).contains("row-level security"));

        test.sql("ALTER ROLE " + user + " BYPASSRLS");
        Scenario.eventually(() -> assertThat(test.rows("permit", 2)).hasSize(50).contains("40|1"));
    }

    @Test
    void securityThatBeginsWhileASweepWaitsForTheTableDeletesNothing() throws SQLException {
        tables("permit: {}");
        test.sync();
        try (Connection owner = test.begin("LOCK TABLE permit")) {
            var sweep = scenario.start("produce", "--once");
            Scenario.eventually(() -> assertThat(Scenario.rows(
                            scenario.source(),
                            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND usename = '" + user
                                    + "'"))
                    .isNotEmpty());
            Sql.execute(owner, "ALTER TABLE permit ENABLE ROW LEVEL SECURITY");
            owner.commit();
            assertThat(sweep.awaitExit().exit()).isEqualTo(1);
        }
        assertThat(test.rows("permit", 1)).hasSize(50);
    }

    private void tables(String entries) {
        TestDatabase source = scenario.source();
        TestDatabase reader = new TestDatabase(
                source.engine(), new Login(source.url(), user, "weak-login-9"), source.schema(), () -> {});
        scenario.write(
                "tideline.yaml",
                Scenario.section("source", reader, "tables:\n" + entries.indent(2))
                        + Scenario.section("target", scenario.target(), ""));
    }
}
