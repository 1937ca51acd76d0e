package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest extends TargetScenario {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))";
    private static final String ROWS = "INSERT INTO t VALUES (1, 'a'), (2, 'a'), (3, 'a')";
    private static final String ALL = "SELECT id, v FROM t";

    @ParameterizedTest
    @EnumSource
    void reloadsWithoutTheSourceAndRemovesOthersRowsOnlyWhenAsked(Engine target) {
        given(target, "", TABLE, ROWS);
        s.sync();
        sync("DELETE FROM t WHERE id = 3", "UPDATE t SET v = 'b' WHERE id = 2").expect(0);
        s.write("tideline.yaml", Scenario.section("target", s.target(), ""));
        s.target()
                .execute(
                        "DELETE FROM t WHERE id = 1",
                        "UPDATE t SET v = 'x'",
                        "INSERT INTO t VALUES (3, 'ghost'), (9, 'own')");

        s.run("replay").expect(0);
        s.expectTarget(ALL, "1|a", "2|b", "9|own");

        assertThat(s.run("replay", "--rebuild", "--dry-run", "--json")
                        .expect(0)
                        .json()
                        .at("/tables/0/deletes")
                        .asInt())
                .isOne();
        s.expectTarget(ALL, "1|a", "2|b", "9|own");

        s.run("replay", "--rebuild").expect(0);
        s.expectTarget(ALL, "1|a", "2|b");
    }

    @Test
    void fromTakesOnlyWhatWasPublishedSinceAndSkipsNothingUnapplied() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        String since = Instant.now().toString();
        sync("UPDATE t SET v = 'b' WHERE id = 2").expect(0);
        s.target().execute("UPDATE t SET v = 'x'");
        s.run("replay", "--from", since).expect(0);
        s.expectTarget(ALL, "1|x", "2|b", "3|x");

        publish("UPDATE t SET v = 'c' WHERE id = 3");
        s.run("replay", "--from", "2099-01-01").expect(0);
        s.expectTarget(ALL, "1|x", "2|b", "3|c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void worksBesideARunningServiceAndKeepsGrantsIndexesAndChildren(boolean checkpoint) {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target()
                .execute(
                        TABLE,
                        "CREATE INDEX by_v ON t (v)",
                        "CREATE TABLE child (id int REFERENCES t ON DELETE CASCADE)");
        String target = checkpoint
                ? Scenario.section("target", s.target(), "")
                : limitedTarget("", "GRANT ALL ON t TO %s", "GRANT SELECT ON child TO %s");
        s.write("tideline.yaml", Scenario.section("source", s.source(), "tables: {t: {partitions: 3}}") + target);
        s.start("run");
        s.awaitTarget(ALL, "1|a", "2|a", "3|a");
        s.target().execute("INSERT INTO child VALUES (1)", "UPDATE t SET v = 'x'", "INSERT INTO t VALUES (9, 'own')");

        s.run("replay", "--rebuild").expect(0);
        s.source().execute("UPDATE t SET v = 'b' WHERE id > 1");

        s.awaitTarget(ALL, "1|a", "2|b", "3|b");
        s.expectTarget("SELECT id, to_regclass('by_v') FROM child", "1|by_v");
    }

    @Test
    @Timeout(120)
    void endsWhenARowOfATableWithNoKeyKeepsClashing() {
        given(
                Engine.POSTGRES,
                "tables: {t: {mode: overwrite}}",
                "CREATE TABLE t (id int, v varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'a')");
        s.target().execute("CREATE TABLE t (id int, v varchar(9) UNIQUE)");
        s.run("produce", "--once").expect(0);

        assertThat(s.run("replay", "--rebuild").expect(1).err()).contains("1 refused");
        assertThat(s.run("verify", "--repair").expect(1).err()).contains("1 refused");
        s.expectTarget("SELECT v FROM t", "a");
    }

    @Test
    void stillReportsARowThatDoesNotFitOnceTheClashesHaveLanded() {
        String parent = "CREATE TABLE z (id int PRIMARY KEY)";
        given(
                Engine.POSTGRES,
                "",
                parent,
                TABLE,
                "INSERT INTO z VALUES (1), (2)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'too long')");
        s.target().execute(parent, "CREATE TABLE t (id int PRIMARY KEY REFERENCES z, v varchar(3))");
        s.run("produce", "--once").expect(0);

        assertThat(s.run("replay").expect(1).err()).contains("1 refused");
        s.expectTarget(ALL, "1|a");
    }

    @Test
    void rebuildRefusesATopicThatIsNotComplete() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE t (id int PRIMARY KEY, ts timestamp)",
                "INSERT INTO t VALUES (1, '2001-01-01'), (2, now())");
        s.configure("tables: {t: {watermark: ts, start: 2020-01-01}}", "");
        s.sync();
        s.target().execute("INSERT INTO t VALUES (1, '2001-01-01')");

        assertThat(s.run("replay", "--rebuild").expect(1).err()).contains("may not hold every row");
        s.expectTarget("SELECT id FROM t", "1", "2");
    }
}
