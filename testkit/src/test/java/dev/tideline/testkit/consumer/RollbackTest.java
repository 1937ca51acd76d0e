package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A failed attempt must leave no trace, and an error can come as late as the commit. */
class RollbackTest extends TargetScenario {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, n int)";
    private static final String ROWS = "INSERT INTO t SELECT g, g FROM generate_series(1, 10) g";

    @Test
    void aTableThatCannotRollBackIsRefusedWhereItWouldRepeatRows() {
        given(Engine.MARIADB, "mode: append", TABLE, ROWS);
        s.target().execute("CREATE TABLE t (id int, n int CHECK (n <> 7)) ENGINE=MyISAM");

        Result refused = sync();

        s.expectTarget("SELECT id FROM t");
        assertThat(refused.expect(2).err()).contains("cannot roll back", "ENGINE=InnoDB");
        assertThat(s.run("check").expect(1).out()).contains("cannot roll back");
    }

    @Test
    void aMergeIntoSuchATableLandsEachGoodRowOnce() {
        given(Engine.MARIADB, "", TABLE, ROWS);
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL UNIQUE CHECK (n <> 7)) ENGINE=MyISAM");
        sync().expect(1);

        sync("UPDATE t SET n = 3 WHERE id < 3").expect(1);

        s.expectTarget("SELECT COUNT(*), SUM(n) FROM t", "9|48");
    }

    @Test
    void ourOwnTablesRollBackWhateverTheServersDefault() {
        given(
                Engine.MARIADB,
                "mode: append\nproperties: {sessionVariables: default_storage_engine=MyISAM}",
                TABLE,
                ROWS);

        s.sync();

        s.expectTarget(
                "SELECT DISTINCT engine FROM information_schema.tables WHERE table_schema = DATABASE()", "InnoDB");
    }

    @Test
    void aDriverThatIgnoresSavepointsIsRefusedBeforeAnyRow() throws SQLException {
        given(Engine.H2_ORACLE, "", TABLE, ROWS);
        s.target().execute("CREATE TABLE t (id int, n int CHECK (n <> 7))");
        publish();

        try (WrappedDriver driver =
                new WrappedDriver((real, method, arguments) -> !method.equals("rollback") || arguments.length == 0)) {
            s.write(
                    "tideline.yaml",
                    Scenario.section("target", driver.over(s.target()), "dialect: generic\nmode: append"));
            Result refused = consume();

            s.expectTarget("SELECT id FROM t");
            assertThat(refused.expect(2).err()).contains("cannot roll back");
        }
    }

    @Test
    void updatesLandAfterALoadUnderADeferredPrimaryKey() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, n int)");
        s.start("run");
        s.awaitTarget("SELECT SUM(n) FROM t", "55");

        s.source().execute("UPDATE t SET n = 0");

        Scenario.eventually(() -> assertThat(rejects().size()
                        + Scenario.rows(s.target(), "SELECT id FROM t WHERE n = 0")
                                .size())
                .isEqualTo(10));
        assertThat(rejects()).isEmpty();
    }

    @Test
    void aReplayRejectsTheRowThatADeferredConstraintRefuses() {
        given(Engine.POSTGRES, "", TABLE, "INSERT INTO t VALUES (1, 1), (2, 1), (3, 3)");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, n int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        publish();

        s.run("replay").expect(1);

        s.expectTarget("SELECT id FROM t", "1", "3");
    }

    @Test
    void aScriptThatCommitsAndThenFailsLosesNoRow() {
        given(
                Engine.H2_ORACLE,
                "upsert-sql: \"COMMIT; MERGE INTO t KEY (id) VALUES ({{id}}, {{n}}); DELETE FROM gate\"",
                TABLE,
                ROWS);
        s.target().execute(TABLE);
        sync().expect(1);

        s.target().execute("CREATE TABLE gate (id int)");
        consume().expect(0);

        s.expectTarget("SELECT COUNT(*) FROM t", "10");
    }
}
