package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.Sql;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is held up goes on by itself, and holds up nothing else. */
class RetriesTest extends TargetScenario {
    private static final String SOURCE = "CREATE TABLE t (id int PRIMARY KEY, v text)";

    @Test
    void aRejectLandsOnceItsColumnHasBeenWidened() {
        given(Engine.POSTGRES, "", SOURCE, "INSERT INTO t VALUES (1, 'much too long'), (2, 'ok')");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(5))");
        s.start("run");
        s.awaitTarget("SELECT id FROM t", "2");

        s.target().execute("ALTER TABLE t ALTER v TYPE text");

        s.awaitTarget("SELECT id FROM t", "1", "2");
    }

    @Test
    void lockedTablesShareOneConnection() throws SQLException {
        List<String> locked = IntStream.range(0, 6).mapToObj(i -> "locked" + i).toList();
        given(Engine.POSTGRES, "audit: never", SOURCE);
        locked.forEach(table -> s.source().execute("CREATE TABLE %s (id int PRIMARY KEY)".formatted(table)));
        s.sync();
        try (Connection dba = s.target().connect()) {
            dba.setAutoCommit(false);
            Sql.execute(dba, "LOCK " + String.join(", ", locked) + " IN SHARE MODE");
            locked.forEach(
                    table -> s.source().execute("INSERT INTO %s SELECT generate_series(1, 500)".formatted(table)));
            s.start("run");
            Scenario.eventually(
                    () -> assertThat(s.run("status", "--json").json().findValuesAsText("state"))
                            .filteredOn("retrying"::equals)
                            .hasSize(locked.size()));

            for (int id = 1; id <= 5; id++) {
                s.source().execute("INSERT INTO t VALUES (%d, 'a')".formatted(id));
                s.awaitTarget("SELECT COUNT(*) FROM t", String.valueOf(id));
                s.expectTarget(
                        "SELECT COUNT(*) <= 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'",
                        "t");
            }
            dba.rollback();
        }
        locked.forEach(table -> s.awaitTarget("SELECT COUNT(*) FROM " + table, "500"));
    }

    @Test
    void aRejectWhoseRowIsLockedHoldsUpNoOtherRow() throws SQLException {
        given(Engine.POSTGRES, "", SOURCE, "INSERT INTO t VALUES (1, 'ok')");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, v text CHECK (v <> 'bad') UNIQUE)");
        sync("INSERT INTO t VALUES (2, 'other')").expect(0);
        sync("UPDATE t SET v = 'other' WHERE id = 1").expect(1);
        try (Connection user = s.target().connect()) {
            user.setAutoCommit(false);
            Sql.execute(user, "SELECT 1 FROM t WHERE id = 1 FOR UPDATE");
            s.start("run");
            s.awaitTarget(
                    "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
                    "1");

            s.source().execute("INSERT INTO t VALUES (3, 'new')");

            s.awaitTarget("SELECT id FROM t", "1", "2", "3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "append"})
    void eachRunTriesEarlierRejectsAgain(String mode) {
        given(Engine.POSTGRES, "mode: " + mode, SOURCE, "INSERT INTO t VALUES (1, 'bad'), (2, 'ok')");
        s.target().execute("CREATE TABLE t (id int, v text CONSTRAINT good CHECK (v <> 'bad'))");
        sync().expect(1);
        sync().expect(1);

        s.target().execute("ALTER TABLE t DROP CONSTRAINT good");
        s.sync();
        s.sync();

        s.expectTarget("SELECT id FROM t", "1", "2");
    }
}
