package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.state.TableStatus;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.server.Engine;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DriftTest extends TargetScenario {
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, v varchar(8) NOT NULL, n numeric(9,2), big int NOT NULL)";
    private static final String ROW = "INSERT INTO t VALUES (1, 'a', 1.25, 1)";
    private static final String GROW =
            "ALTER TABLE t ALTER v TYPE varchar(40), ALTER n TYPE numeric(12,4), ALTER big TYPE bigint, ALTER big DROP NOT NULL";
    private static final String GROWN =
            "INSERT INTO t VALUES (2, repeat('x', 40), 1.2345, 5000000000), (3, 'c', NULL, NULL)";

    @ParameterizedTest
    @EnumSource
    void aTableThatTidelineCreatedFollowsTheSource(Engine target) {
        given(target, "", TABLE, ROW);
        s.sync();
        publish("INSERT INTO t VALUES (5, 'old shape'::varchar(8), 1, 1)");
        publish(GROW, GROWN, "ALTER TABLE t ADD tier int NOT NULL DEFAULT 4");

        consume().expect(0);

        s.expectTarget("SELECT id, n FROM t WHERE tier = 4 AND big > 1", "2|1.2345");
        expectEqual();

        Result retyped = sync(
                "ALTER TABLE t ALTER v TYPE text, ALTER tier TYPE varchar(9), DROP big",
                "INSERT INTO t VALUES (4, repeat('y', 9000), 0, 'gold')");
        if (target == Engine.ORACLE || target == Engine.H2_ORACLE) {
            // Oracle cannot change a filled column to another family of types.
            runPrintedDdl(retyped.expect(1));
            runPrintedDdl(consume().expect(1));
            retyped = consume();
        }
        retyped.expect(0);
        s.run("replay").expect(0);
        assertThat(s.run("verify").expect(1).out()).containsIgnoringCase("no longer feeds the column big");
        configure("tables: {t: {exclude: [big]}}");
        expectEqual();
        s.expectTarget("SELECT big FROM t WHERE id = 2", "5000000000");
    }

    /** The four settings side by side, on tables that the DBA made. */
    @ParameterizedTest
    @EnumSource
    void eachSettingAllowsOnlyItsOwnChanges(Engine target) {
        List<String> tables = List.of("d_none", "d_add", "d_widen", "d_both");
        given(target, "tables: {d_none: {}, d_add: {drift: add}, d_widen: {drift: widen}, d_both: {drift: both}}");
        Function<String, String[]> each =
                sql -> tables.stream().map(sql::formatted).toArray(String[]::new);
        s.source().execute(each.apply("CREATE TABLE %s (id int PRIMARY KEY, n numeric(9,2))"));
        s.target().execute(each.apply("CREATE TABLE %s (id int PRIMARY KEY, n numeric(9,2))"));
        sync(each.apply("INSERT INTO %s VALUES (1, 1.25)")).expect(0);

        Result widened = sync(each.apply(
                        "ALTER TABLE %1$s ALTER n TYPE numeric(12,4); INSERT INTO %1$s VALUES (2, 1.2345)"))
                .expect(1);
        assertThat(paused(widened)).containsExactly("d_add", "d_none");
        s.expectTarget("SELECT x.n, y.n FROM d_widen x, d_both y WHERE x.id = 2 AND y.id = 2", "1.2345|1.2345");
        s.expectTarget("SELECT id FROM d_none", "1");
        runPrintedDdl(widened);

        Result added = sync(each.apply("ALTER TABLE %s ADD tier int DEFAULT 4")).expect(1);
        assertThat(paused(added)).containsExactly("d_none", "d_widen");
        s.expectTarget("SELECT tier FROM d_add", "4", "4");
        runPrintedDdl(added);

        consume().expect(0);
        expectEqual();
    }

    @Test
    void theUsersStagingTableWidensToo() {
        given(Engine.POSTGRES, "tables: {t: {staging: t_stage, drift: both}}", TABLE, ROW);
        s.target().execute(TABLE, "CREATE TABLE t_stage (LIKE t)");
        s.sync();

        sync(GROW, GROWN, "ALTER TABLE t ADD tier int DEFAULT 4").expect(0);

        expectEqual();
    }

    @Test
    void aColumnThatTheDbaAddsWhileRunningIsPickedUp() {
        given(Engine.POSTGRES, "", TABLE, ROW);
        s.target().execute(TABLE);
        s.start("run");
        s.awaitTarget("SELECT id FROM t", "1");
        s.source().execute("ALTER TABLE t ADD tier int NOT NULL DEFAULT 4");
        assertThat(awaitState(TableStatus.State.PAUSED).next()).contains("ADD \"tier\" integer");

        s.target().execute("ALTER TABLE t ADD tier int");

        s.awaitTarget("SELECT id, tier FROM t", "1|4");
    }

    @Test
    void aNewTargetGetsThroughRecordsFromBeforeARequiredColumn() {
        given(Engine.POSTGRES, "", TABLE);
        publish("INSERT INTO t SELECT g, 'a', 1, 1 FROM generate_series(1, 3000) g");
        publish("ALTER TABLE t ADD tier int NOT NULL DEFAULT 4");

        consume().expect(0);

        s.expectTarget("SELECT count(*) FROM t WHERE tier = 4", "3000");
    }

    @Test
    void aTableThatWasRefusedForLackOfAKeyFlowsOnceItIsGivenOne() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (code int NOT NULL, v text)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        sync().expect(2);

        s.configure("tables: {t: {key: [code]}}", "");
        s.run("produce", "--once", "--allow-deletes").expect(0);
        consume().expect(0);
        s.run("replay", "--rebuild").expect(0);

        s.expectTarget("SELECT code, v FROM t", "1|a", "2|b");
    }

    @Test
    void excludingAColumnThatTheTargetCannotHoldLetsTheTableGoOn() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (id int PRIMARY KEY, at timestamp)",
                "INSERT INTO t VALUES (1, now())");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, at timestamptz)");
        assertThat(sync().expect(2).err()).contains("`exclude`");

        s.configure("tables: {t: {exclude: [at]}}", "");
        s.sync();

        s.expectTarget("SELECT id, at FROM t", "1|NULL");
    }

    @Test
    void aRowThatClashedInAnOldShapeDoesNotComeBackOverItsNewerVersion() {
        given(Engine.POSTGRES, "drift: add", "CREATE TABLE t (id int PRIMARY KEY, code int)");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE)");
        sync("INSERT INTO t VALUES (1, 1)").expect(0);
        publish("INSERT INTO t VALUES (2, 1)");
        publish("ALTER TABLE t ADD note text", "UPDATE t SET code = code + id * 10");

        consume().expect(0);

        s.expectTarget("SELECT id, code FROM t", "1|11", "2|21");
    }

    private static List<String> paused(Result result) {
        return result.err()
                .lines()
                .filter(line -> line.contains("Run: "))
                .map(line -> line.replaceFirst("tideline: public.(\\w+):.*", "$1"))
                .toList();
    }

    private void runPrintedDdl(Result result) {
        Pattern.compile("Run: (.*);")
                .matcher(result.err())
                .results()
                .forEach(ddl -> s.target().execute(ddl.group(1).split("; ")));
    }
}
