package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.common.Threads;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.consumer.audit.FinalAudit;
import dev.tideline.consumer.destination.Published;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command that catches up does about a target that someone else has changed. */
class AuditTest extends TargetScenario {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(20))";
    private static final String ROWS = "INSERT INTO t SELECT g, 'v' || g FROM generate_series(1, 5) g";
    private static final String ALL = "SELECT id, v FROM t";

    private JsonNode status(int exit) {
        return s.run("status", "--json").expect(exit).json().at("/tables/0");
    }

    private List<Integer> differences() {
        JsonNode audit = status(1).get("audit");
        return Stream.of("missing", "changed", "extra", "repeated")
                .map(name -> audit.get(name).asInt())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void findsEachKindOfDifferenceOverManyPagesAndFullRepairsThem(Engine target) {
        given(target, "", TABLE, ROWS.replace("5", "10500"));
        s.configure("tables: {t: {partitions: 2}}", "connections: 1");
        s.sync();
        sync("DELETE FROM t WHERE id = 3").expect(0);
        s.target()
                .execute(
                        "DELETE FROM t WHERE id IN (1, 10400)",
                        "UPDATE t SET v = 'other' WHERE id = 2",
                        "INSERT INTO t VALUES (3, 'back'), (-1, 'own')");
        assertThat(consume().expect(1).err())
                .contains(
                        "2 rows are missing, 1 row is changed, 1 row is deleted", "`tideline replay --table public.t`");
        assertThat(differences()).containsExactly(2, 1, 1, 0);
        s.run("run", "--once", "--full").expect(0);
        s.expectTarget(ALL + " WHERE id < 4 OR id = 10400", "-1|own", "1|v1", "2|v2", "10400|v10400");
        assertThat(status(0).at("/audit/at").asText()).isNotEmpty();
    }

    @Test
    void replayAndRepairEachClearTheAlarmAtOnceAndNeverSilencesIt() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        for (List<String> command : List.of(List.of("replay"), List.of("verify", "--repair"))) {
            s.target().execute("TRUNCATE t");
            consume().expect(1);
            assertThat(s.run("status").expect(1).out()).contains("differs", "5 rows are missing", "tideline replay");
            s.run(command.toArray(String[]::new)).expect(0);
            status(0);
        }
        s.target().execute("TRUNCATE t");
        consume().expect(1);
        configure("audit: never");
        s.run("consume", "--once", "--full").expect(0);
        s.expectTarget(ALL);
        status(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deletes: mark", "deletes: ignore", "mode: history", "mode: append", "mode: overwrite"})
    void eachModeIsQuietUntilARowChangesAndThenRepairsIt(String mode) {
        given(Engine.POSTGRES, mode + "\naudit: repair", TABLE, ROWS);
        s.sync();
        sync("UPDATE t SET v = 'new' WHERE id = 1", "DELETE FROM t WHERE id = 2")
                .expect(0);
        assertThat(consume().expect(0).out()).contains("nothing had changed");
        List<String> right = Scenario.rows(s.target(), ALL);
        s.target().execute("DELETE FROM t WHERE id = 3", "UPDATE t SET v = 'other' WHERE id = 4");
        assertThat(consume().expect(0).out()).containsPattern("applied +2 +0");
        s.expectTarget(ALL + " WHERE v <> 'other'", right.toArray(String[]::new));
        expectEqual();
    }

    @Test
    void anEmptiedLogGetsAllItsVersionsBackAndATableWithNoKeyItsTwins() {
        given(
                Engine.POSTGRES,
                "tables: {t: {mode: history}, u: {mode: overwrite}, w: {mode: append}}",
                TABLE,
                ROWS,
                "CREATE TABLE u AS VALUES (1), (1), (1), (2)",
                "CREATE TABLE w AS TABLE u");
        s.sync();
        sync("UPDATE t SET v = 'new' WHERE id = 1").expect(0);
        s.target()
                .execute("TRUNCATE t", "UPDATE u SET column1 = 9 WHERE column1 = 2", "DELETE FROM w WHERE column1 = 1");
        assertThat(consume().expect(1).err())
                .contains("consume --once --full --table public.t", "public.u", "public.w");
        s.run("consume", "--once", "--full").expect(0);
        s.expectTarget("SELECT v, valid_to IS NULL FROM t WHERE id = 1", "v1|f", "new|t");
        s.expectTarget("TABLE u", "1", "1", "1", "2");
        s.expectTarget("TABLE w", "1", "1", "1", "2");
    }

    @Test
    void fullRefillsChildrenThatComeBeforeTheirParents() {
        String[] tables = {"CREATE TABLE z (id int PRIMARY KEY)", "CREATE TABLE a (id int PRIMARY KEY REFERENCES z)"};
        given(Engine.POSTGRES, "", tables);
        s.target().execute(tables);
        sync("INSERT INTO z VALUES (1)", "INSERT INTO a VALUES (1)").expect(0);
        s.target().execute("TRUNCATE z CASCADE");
        s.run("run", "--once", "--full").expect(0);
        expectEqual();
    }

    @Test
    void openAndDroppedRejectsRaiseNoAlarmAndARepairLeavesThemAlone() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE, "ALTER TABLE t ADD CHECK (id <> 2 AND v <> 'bad')");
        sync().expect(1);
        assertThat(sync("UPDATE t SET v = 'bad' WHERE id = 3").expect(1).err()).doesNotContain("differs");
        s.run("rejects", "drop").expect(0);
        s.target().execute("DELETE FROM t WHERE id = 1");
        s.run("consume", "--once", "--full").expect(0);
        s.expectTarget(ALL, "1|v1", "3|v3", "4|v4", "5|v5");
    }

    @Test
    void recordsOfOlderSchemasAreComparedAndAColumnThatIsNoLongerFedIsNamed() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        s.target().execute("ALTER TABLE t ADD own text DEFAULT 'ours'");
        sync("ALTER TABLE t ALTER v TYPE varchar(40)", "INSERT INTO t VALUES (6, 'v6')")
                .expect(0);
        expectEqual();
        s.target().execute("UPDATE t SET v = 'other' WHERE id = 1");
        assertThat(consume().expect(1).err()).contains("1 row is changed");

        sync("ALTER TABLE t RENAME v TO w").expect(0);
        Result verified = s.run("verify").expect(1);
        assertThat(verified.out())
                .contains("no longer feeds the column v,", "`exclude`")
                .doesNotContain("Equal", "own");
        assertThat(status(1).at("/audit/unfed")).map(JsonNode::asText).containsExactly("v");
        configure("tables: {t: {exclude: [v]}}");
        s.sync();
        expectEqual();
        status(0);
    }

    @Test
    void anAuditThatCannotRunSaysSo() {
        given(Engine.POSTGRES, "", TABLE, ROWS, "CREATE TABLE u (LIKE t INCLUDING ALL)");
        s.target().execute(TABLE, "CREATE TABLE u (LIKE t)");
        publish();
        s.write(
                "tideline.yaml",
                limitedTarget(
                        "tables: {t: {mode: append}, u: {upsert-sql: 'INSERT INTO u VALUES ({{id}}, {{v}})'}}",
                        "GRANT CREATE ON SCHEMA public TO %s",
                        "GRANT INSERT, SELECT (id) ON t, u TO %s"));
        assertThat(s.run("consume", "--once", "--full").expect(1).err())
                .contains("public.t: The audit cannot compare", "permission denied");
        assertThat(s.run("status").expect(1).out())
                .contains("public.t: unaudited", "needs SELECT", "public.u: not audited", "upsert-sql");
        s.target().execute("GRANT SELECT ON t TO PUBLIC");
        consume().expect(0);
        status(0);
    }

    @Test
    void aTargetWithNoCheckpointNoticesARestore() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE);
        s.write(
                "tideline.yaml",
                Scenario.section("source", s.source(), "tables: [t]") + limitedTarget("", "GRANT ALL ON t TO %s"));
        s.sync();
        s.target().execute("CREATE TABLE backup AS TABLE t");
        sync("UPDATE t SET v = 'new' WHERE id = 1", "DELETE FROM t WHERE id = 2")
                .expect(0);
        s.target().execute("TRUNCATE t; INSERT INTO t TABLE backup");
        consume().expect(1);
        assertThat(differences()).containsExactly(0, 1, 1, 0);
        s.run("consume", "--once", "--full").expect(0);
        expectEqual();
    }

    @Test
    void aKeyThatSortsOtherwiseThanItComparesRaisesNoAlarm() {
        given(
                Engine.MARIADB,
                "",
                "CREATE TABLE t (quay varchar(5), slot int, PRIMARY KEY (quay, slot))",
                "INSERT INTO t SELECT unnest(ARRAY['west', 'east']), g FROM generate_series(1, 10001) g");
        s.target().execute("CREATE TABLE t (quay enum('west', 'east'), slot int, PRIMARY KEY (quay, slot))");
        s.sync();
        assertThat(s.run("consume", "--once", "--full").expect(0).out()).contains("nothing had changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"consume --once --full", "replay"})
    void theOldSpellingOfAKeyIsNeitherMissedNorWrittenAgain(String command) {
        String table = "CREATE TABLE t (k varchar(5) COLLATE utf8mb4_general_ci PRIMARY KEY, v int, ts datetime(6))";
        s = Scenario.between(Engine.MARIADB, Engine.MARIADB);
        s.source().execute(table, "INSERT INTO t VALUES ('abc', 1, now(6)), ('def', 1, now(6)), ('ghi', 1, now(6))");
        s.target().execute(table);
        s.configure("tables: {t: {watermark: ts, sweep: never}}", "connections: 1");
        s.sync();
        // Both spellings of this key then come in one chunk.
        publish("UPDATE t SET v = 9, ts = now(6) WHERE k = 'abc'");
        publish("UPDATE t SET k = upper(k), v = 2, ts = now(6) WHERE k <> 'ghi'");
        consume().expect(0);
        s.run(command.split(" ")).expect(0);
        s.expectTarget("SELECT k, v FROM t", "ABC|2", "DEF|2", "ghi|1");

        s.target().execute("UPDATE t SET k = 'def', v = 1 WHERE k = 'DEF'", "DELETE FROM t WHERE k = 'ghi'");
        assertThat(consume().expect(1).err()).contains("2 rows are missing");
        s.run(command.split(" ")).expect(0);
        s.expectTarget("SELECT k, v FROM t", "ABC|2", "DEF|2", "ghi|1");

        s.target().execute("TRUNCATE t");
        s.run(command.split(" ")).expect(0);
        s.expectTarget("SELECT k, v FROM t", "ABC|2", "DEF|2", "ghi|1");
        s.run("run", "--once", "--full").expect(0);
        expectEqual();
    }

    @Test
    void anAddedColumnIsNotComparedUntilARecordHasIt() throws SQLException {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        sync("DELETE FROM t").expect(0);
        publish("ALTER TABLE t ADD w int");
        assertThat(auditAlone()).isNull();
        s.target().execute("INSERT INTO t VALUES (1, 'back')");
        assertThat(auditAlone()).contains("1 row is deleted");

        sync("INSERT INTO t VALUES (1, 'v1', 1)").expect(0);
        s.target().execute("ALTER TABLE t DROP w");
        assertThat(auditAlone()).contains("has no column w");
    }

    /** What an audit finds when no consumer has just started, and so prepared the table. */
    private @Nullable String auditAlone() throws SQLException {
        return onTarget(target -> {
                    Published table = Published.all(target.pipeline().state(), target.routes())
                            .get(0);
                    return new FinalAudit(target, false, () -> false)
                            .run(
                                    List.of(new TableOutcome(table.name(), 0, 0, 0, null, 0)),
                                    List.of(table),
                                    Set.of(table.route()));
                })
                .get(0)
                .problem();
    }

    @Test
    void theNewestOfTheDatedTablesIsAudited() {
        given(Engine.POSTGRES, "mode: overwrite\ntable: 't_{run}'", TABLE, ROWS);
        s.sync();
        sync("DELETE FROM t WHERE id = 1").expect(0);
        s.target().execute("DROP TABLE t_1", "DELETE FROM t_2 WHERE id = 2");
        assertThat(consume().expect(1).err()).contains("1 row is missing");
        s.run("consume", "--once", "--full").expect(0);
        s.expectTarget("SELECT count(*) FROM t_2", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "history"})
    void aRewindIsReportedWithItsRepeatsUntilTheyAreGone(String mode) {
        given(Engine.POSTGRES, "mode: " + mode, TABLE, ROWS);
        s.sync();
        Threads.await(PipelineTopics.cluster()
                .admin()
                .alterConsumerGroupOffsets(
                        s.pipeline() + ".main", Map.of(s.topics().of("t").partition(0), new OffsetAndMetadata(0)))
                .all());
        assertThat(consume().expect(1).err())
                .contains("5 rows are repeated since its offsets were reset", "replay --rebuild");
        assertThat(differences()).containsExactly(0, 0, 0, 5);
        assertThat(s.run("verify").expect(1).out())
                .contains("5 rows are repeated")
                .doesNotContain("Equal");
        s.run("replay", "--rebuild").expect(0);
        status(0);
        expectEqual();
    }
}
