package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.server.Engine;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerifyTest extends TargetScenario {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(20), n numeric(9,2))";
    private static final String ROWS = "INSERT INTO t SELECT g, 'v' || g, g / 2.0 FROM generate_series(1, 3000) g";

    @ParameterizedTest
    @EnumSource
    void namesEachKindOfDifferenceAndRepairsIt(Engine target) {
        given(target, "", TABLE, ROWS);
        s.sync();
        s.target()
                .execute(
                        "DELETE FROM t WHERE id = 1",
                        "UPDATE t SET v = 'V2' WHERE id = 2",
                        "INSERT INTO t VALUES (-5, 'own', 0)");

        Result found = s.run("verify").expect(1);
        assertThat(found.out()).contains("missing {\"id\":1}", "extra {\"id\":-5}", "changed {\"id\":2} (v)");

        s.target().execute("DELETE FROM t WHERE id > 500");
        JsonNode table = s.run("verify", "--repair", "--dry-run", "--json")
                .expect(1)
                .json()
                .at("/tables/0");
        assertThat(List.of("missing", "extra", "changed"))
                .map(name -> table.get(name).asInt())
                .containsExactly(2501, 1, 1);
        s.expectTarget("SELECT COUNT(*) FROM t", "500");

        s.run("verify", "--repair").expect(0);
        s.expectTarget("SELECT COUNT(*), MIN(id) FROM t WHERE v LIKE 'v%'", "3000|1");
    }

    @Test
    void equalValuesOfDifferentTypesAreEqual() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (id numeric(9,2), code varchar(6), flag boolean, day date, at timestamp(6), PRIMARY KEY (id, code))",
                "INSERT INTO t VALUES (7.00, 'X1', true, '2027-01-02', '2027-01-02 10:00:00.999999')");
        s.target()
                .execute(
                        "CREATE TABLE t (id bigint, code char(6), flag numeric(1), day timestamp, at timestamp(0), PRIMARY KEY (id, code))");
        s.sync();
        expectEqual();

        s.target()
                .execute(
                        "UPDATE t SET at = at + interval '1 second'",
                        "INSERT INTO t (id, code) VALUES (10000000000, 'far')");

        assertThat(s.run("verify").expect(1).out())
                .contains("changed {\"id\":\"7\",\"code\":\"X1\"} (at)", "extra [10000000000, far]");
    }

    @Test
    void aRejectedRowIsMissingByColumnAndARepeatedOneIsExtra() {
        given(Engine.POSTGRES, "", TABLE, "INSERT INTO t VALUES (1, 'much too long', 1), (2, 'ok', 1)");
        s.target().execute("CREATE TABLE t (id int, v varchar(5), n numeric)");
        sync().expect(1);
        s.target().execute("INSERT INTO t SELECT * FROM t");

        assertThat(s.run("verify").expect(1).out()).contains("missing {\"id\":1} (v)", "extra {\"id\":2}");

        s.run("verify", "--repair").expect(1);
        s.expectTarget("SELECT id FROM t", "2");
    }

    @Test
    void twoSourceRowsWithOneKeyAreNeverCalledEqualToOne() {
        given(Engine.POSTGRES, "", "CREATE TABLE t (id int NOT NULL)", "INSERT INTO t VALUES (1), (1)");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        s.configure("tables: {t: {key: [id]}}", "");

        assertThat(s.run("verify").expect(1).out()).contains("missing {\"id\":1}");
    }

    @Test
    void aRepairedRowStillFollowsItsSource() {
        given(Engine.POSTGRES, "", TABLE);
        s.sync();
        s.source().execute("INSERT INTO t VALUES (1, 'brief', 0)");
        s.run("verify", "--repair").expect(0);

        sync("DELETE FROM t").expect(0);

        s.expectTarget("SELECT id FROM t");
    }

    @Test
    void aTableWhoseSweepIsHeldIsNotRepairedButOthersAre() {
        given(Engine.POSTGRES, "", TABLE, ROWS, "CREATE TABLE u (id int PRIMARY KEY)", "INSERT INTO u VALUES (1)");
        s.sync();
        s.source().execute("TRUNCATE t");
        s.target().execute("DELETE FROM u");

        assertThat(s.run("verify", "--repair").expect(1).err())
                .contains("public.t: Not repaired", "max-shrink", "--allow-deletes");

        s.expectTarget("SELECT count(*) FROM t", "3000");
        s.expectTarget("SELECT id FROM u", "1");
        sync(ROWS).expect(0);
        expectEqual();
    }

    @Test
    void aBusyRowThatATriggerCorruptsIsNeverCalledEqual() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (id int PRIMARY KEY, n int, note text, ts timestamp DEFAULT now())",
                "INSERT INTO t (id, n) VALUES (1, 1), (2, 1)");
        s.configure("tables: {t: {watermark: ts}}", "");
        s.start("run");
        s.awaitTarget("SELECT count(*) FROM t", "2");
        s.target()
                .execute(
                        "CREATE FUNCTION spoil() RETURNS trigger AS 'BEGIN UPDATE t SET n = -n WHERE id = 2 AND n > 0; RETURN NULL; END' LANGUAGE plpgsql",
                        // On the table itself, it would pause the consumer.
                        "CREATE CONSTRAINT TRIGGER spoiled AFTER UPDATE ON tideline_checkpoint INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION spoil()");
        ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
        Future<?> writing = writer.scheduleWithFixedDelay(
                () -> s.source().execute("UPDATE t SET n = n + 1, ts = now()"), 0, 20, TimeUnit.MILLISECONDS);
        try {
            s.awaitTarget("SELECT id FROM t WHERE n < 0", "2");
            assertThat(s.run("verify").expect(1).out().lines().filter(line -> line.contains("{")))
                    .singleElement()
                    .asString()
                    .startsWith("public.t changed {\"id\":2} (n");

            // The running producer keeps the column, so its records cannot be compared with what verify reads.
            s.configure("tables: {t: {watermark: ts, exclude: [note]}}", "");
            assertThat(s.run("verify").expect(1).out())
                    .contains("public.t unproven {\"id\":2}", "Unproven: ")
                    .doesNotContain("Equal");
            assertThat(s.run("verify", "--json").json().at("/tables/0/unproven").asInt())
                    .isPositive();
            assertThat(writing).isNotDone();
        } finally {
            writer.shutdown();
        }
    }

    @Test
    void moreDifferencesThanAreFollowedAreStillCounted() {
        given(Engine.POSTGRES, "", TABLE, ROWS.replace("3000", "60000"));
        s.target().execute(TABLE, "INSERT INTO t VALUES (1, 'other', 0), (0, 'own', 0)");

        JsonNode table = s.run("verify", "--json").expect(1).json().at("/tables/0");

        assertThat(List.of("rows", "missing", "extra", "changed"))
                .map(name -> table.get(name).asInt())
                .containsExactly(60000, 59999, 1, 1);
        assertThat(table.get("samples"))
                .hasSize(10)
                .allMatch(sample -> sample.get("key").asText().startsWith("{\"id\":"));
    }

    @Test
    void aBusyTableGivesNoFalseAlarmButARealDifferenceIsFound() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (id serial PRIMARY KEY, n int, ts timestamp DEFAULT now())",
                "INSERT INTO t (n) SELECT generate_series(1, 500)");
        s.configure("tables: {t: {watermark: ts}}", "");
        s.start("run");
        s.awaitTarget("SELECT count(*) FROM t", "500");
        ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
        Future<?> writing = writer.scheduleWithFixedDelay(
                () -> s.source()
                        .execute(
                                "UPDATE t SET n = n + 1, ts = now() WHERE id = 2",
                                "INSERT INTO t (n) VALUES (0)",
                                "DELETE FROM t WHERE id = (SELECT min(id) FROM t WHERE id > 10)"),
                0,
                100,
                TimeUnit.MILLISECONDS);
        try {
            s.awaitTarget("SELECT count(*) FROM t WHERE id = 505", "1");
            assertThat(s.run("verify").expect(0).out()).contains("Equal: ");
            s.target().execute("UPDATE t SET n = -1 WHERE id = 1");
            assertThat(s.run("verify").expect(1).out().lines().filter(line -> line.contains("{")))
                    .containsExactly("public.t changed {\"id\":1} (n)");
            s.run("verify", "--repair").expect(0);
            assertThat(writing).isNotDone();
        } finally {
            writer.shutdown();
        }
    }
}
