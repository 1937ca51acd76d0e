package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tideline.common.Threads;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Binding;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableStatus;
import dev.tideline.testkit.scenario.Child;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Mistakes, locks, large rows, second producers and kills. */
class ProducerFaultTest {
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, v text, ts timestamp DEFAULT localtimestamp)";

    private final Publishing test = Publishing.from(Engine.POSTGRES);

    @AfterEach
    void close() {
        test.close();
    }

    @Test
    void eachMistakeIsNamedAndTheOtherTablesRun() {
        test.sql(TABLE, "INSERT INTO t VALUES (1, 'a')");
        Stream.of("contacts", "orders", "notes", "people")
                .forEach(name -> test.sql(TABLE.replace(" t ", " " + name + " ")));
        test.tables("""
                T: {columns: V}
                contact: {}
                orders: {watermark: tss}
                notes: {where: nothing = 1}
                people: {exclude: salary}
                """);
        assertThat(test.once().expect(2).err())
                .contains("contact: The source has no such table", ".contacts?")
                .contains("orders: It has no column tss. Did you mean ts?")
                .contains("notes: The source refused to read it")
                .contains("people: It has no column salary");
        assertThat(test.log("t", 9)).containsExactly("1|a");
        assertThat(test.once("--table", "nothing").expect(2).err()).contains("matches no table");
    }

    @Test
    void newTablesAreFoundWhileOneIsLocked() throws SQLException {
        test.sql(
                TABLE,
                "CREATE TABLE list (name text, watermark text)",
                "INSERT INTO list VALUES ('t', 'ts')",
                "INSERT INTO t VALUES (1)");
        test.configure("tables-from: SELECT * FROM list\nconnections: 2");
        test.serve();
        test.awaitRows("t", 1, "1");
        try (Connection lock = test.begin("LOCK TABLE t", "INSERT INTO t VALUES (2)")) {
            test.sql(TABLE.replace(" t ", " u1 "), "INSERT INTO u1 VALUES (7)", "INSERT INTO list VALUES ('u*', NULL)");
            test.awaitRows("u1", 1, "7");
            Scenario.eventually(() -> assertThat(test.status("t").state()).isEqualTo(TableStatus.State.BLOCKED));
            lock.commit();
        }
        test.awaitRows("t", 1, "1", "2");
    }

    @Test
    void lostConnectionsAndFailingReadsAreOutlastedAndDeleteNothing() {
        test.sql(TABLE, "INSERT INTO t VALUES (1)");
        test.tables("t: {watermark: ts, where: 9 / id > 0}");
        test.serve();
        test.awaitRows("t", 1, "1");
        test.sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database()"
                        + " AND usename = current_user AND pid <> pg_backend_pid()",
                "INSERT INTO t VALUES (2)");
        test.awaitRows("t", 1, "1", "2");
        test.sql("INSERT INTO t VALUES (0)");
        Scenario.eventually(() ->
                assertThat(test.runs()).last().extracting(Run::error).asString().contains("division by zero"));
        test.sql("UPDATE t SET id = 3 WHERE id = 0");
        test.awaitRows("t", 1, "1", "2", "3");
        Scenario.eventually(() -> assertThat(test.status("t").state()).isEqualTo(TableStatus.State.IDLE));
        assertThat(test.log("t", 1)).containsExactly("1", "2", "3");
    }

    @Test
    void aFailureThatNoRowCausesIsReported() {
        test.sql(TABLE, "INSERT INTO t VALUES (1), (2)", """
                CREATE FUNCTION costly(id int) RETURNS int STABLE LANGUAGE plpgsql AS $$ BEGIN
                  IF current_query() !~ 'WHERE' THEN RAISE 'exceeds temp_file_limit' USING ERRCODE = '53400'; END IF;
                  RETURN id;
                END $$""", "CREATE VIEW report AS SELECT id, costly(id) FROM t");
        test.tables("report: {key: id}");
        assertThat(test.scenario()
                        .start("produce", "--once")
                        .awaitExit()
                        .expect(1)
                        .err())
                .contains("temp_file_limit");
    }

    @Test
    void largeRowsPassAndOnePastTheLimitIsNamedWhileTheRestGoOn() {
        test.sql(
                TABLE,
                "INSERT INTO t SELECT n, repeat('x', 20000) FROM generate_series(1, 500) n",
                "INSERT INTO t VALUES (0, repeat('x', 6000000)), (-7, repeat('x', 34000000))");
        test.tables("t: {watermark: ts}");
        assertThat(test.once().expect(1).err()).contains("{\"id\":-7}", "33554432 bytes that a record may have");
        assertThat(test.log("t", 1)).hasSize(501).startsWith("0");
        test.sql("UPDATE t SET v = 'short' WHERE id = -7");
        test.sync();
        assertThat(test.log("t", 1)).hasSize(502).endsWith("-7");
    }

    @Test
    void aStandbyTakesOverFromAFrozenProducerWhichThenStandsBy() {
        test.sql(TABLE, "INSERT INTO t VALUES (1, 'a')");
        test.tables("t: {watermark: ts}");
        Child first = test.scenario().spawn(List.of(), "produce");
        test.awaitRows("t", 2, "1|a");
        assertThat(test.once().expect(3).err()).contains("Another producer");
        Running second = test.serve();
        first.signal("STOP");
        test.sql("UPDATE t SET v = 'b', ts = localtimestamp");
        test.awaitRows("t", 2, "1|b");
        first.signal("CONT");
        Scenario.eventually(() -> assertThat(first.err()).contains("starts over"));
        second.stop().expect(0);
        test.sql("UPDATE t SET v = 'c', ts = localtimestamp");
        test.awaitRows("t", 2, "1|c");
        assertThat(test.log("t", 2)).containsExactly("1|a", "1|b", "1|c");
    }

    @Test
    void aSweepThatTheRunningProducerCannotDoIsNotCalledDone() {
        test.sql(TABLE, "INSERT INTO t VALUES (1, 'a', localtimestamp)", "CREATE TABLE other (id int PRIMARY KEY)");
        test.tables("t: {}\nother: {}");
        test.scenario().start("produce", "--table", "t");
        test.awaitRows("t", 2, "1|a");

        assertThat(test.once("--full").expect(3).err()).contains("other: The running producer does not have");
    }

    @Test
    void aStandbyDoesNotTakeOverANameThatWasBoundElsewhereMeanwhile() {
        test.sql(TABLE, "INSERT INTO t VALUES (1, 'a', localtimestamp)");
        test.tables("t: {}");
        Running leader = test.serve();
        test.awaitRows("t", 2, "1|a");
        Running standby = test.serve();
        Scenario.eventually(() -> assertThat(Threads.await(PipelineTopics.cluster()
                                .admin()
                                .describeConsumerGroups(List.of(test.scenario().pipeline() + "._source-main"))
                                .all())
                        .values())
                .singleElement()
                .satisfies(group -> assertThat(group.members()).hasSize(2)));
        test.state(state -> {
            Binding.require(state, Service.source("main"), "another", true, () -> {});
            return true;
        });

        leader.stop();

        assertThat(standby.awaitExit().expect(2).err()).contains("belongs to another database");
    }

    @Test
    void aKilledLoadGoesOnWhereItWasInASmallHeap() {
        int rows = 400_000;
        test.sql(
                TABLE,
                "INSERT INTO t SELECT n, repeat('x', 200), '2020-01-01' FROM generate_series(1, " + rows + ") n");
        test.tables("t: {watermark: ts, sweep: never}");
        Child killed = test.scenario().spawn(List.of("-Xmx96m"), "produce", "--once");
        Scenario.eventually(() -> assertThat(test.scenario()
                        .topics()
                        .topics()
                        .offsets(test.scenario().topics().of("t"), Topics.Edge.STABLE)
                        .get(0))
                .isGreaterThan(20_000));
        killed.kill();
        test.sql("UPDATE t SET v = 'changed', ts = localtimestamp WHERE id IN (1, " + rows + ")");
        Result resumed = test.scenario()
                .spawn(List.of("-Xmx96m"), "produce", "--once", "--json")
                .awaitExit()
                .expect(0);
        assertThat(resumed.json().at("/tables/0/upserts").asInt()).isBetween(2, rows - 19_000);
        assertThat(test.runs())
                .extracting(Run::kind, Run::upserts)
                .containsExactly(tuple("load", (long) rows), tuple("poll", 1L));
        assertThat(test.sync("--full").out()).contains("nothing had changed");
    }

    @Test
    void aNameBelongsToOneDatabaseAndATableToOneName() {
        test.sql(TABLE, "INSERT INTO t VALUES (1, 'a', NULL), (2, 'a', NULL)");
        test.tables("t: {watermark: ts}");
        test.sync();
        test.configure("name: other\ntables: {t: {}}");
        assertThat(test.once().expect(2).err()).contains("\"main\" publishes this table");
        try (TestDatabase restored = Engine.POSTGRES.create()) {
            restored.execute(TABLE, "INSERT INTO t VALUES (1, 'a', NULL), (3, 'a', NULL)");
            test.scenario()
                    .write("tideline.yaml", Scenario.section("source", restored, "tables: {t: {watermark: ts}}"));
            assertThat(test.once().expect(2).err()).contains("--rebind");
            test.sync("--rebind");
        }
        assertThat(test.log("t", 1)).containsExactly("1", "2", "-2", "3");
    }
}
