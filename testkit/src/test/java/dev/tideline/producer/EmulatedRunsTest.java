package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.cdc.EmulatedChangeTables;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Separate runs over emulated change tables, under default settings. */
class EmulatedRunsTest {
    private final EmulatedChangeTables source = new EmulatedChangeTables();
    private final Publishing test = new Publishing(new Scenario(source.database(), Engine.H2_ORACLE.create()));

    @AfterEach
    void close() {
        test.close();
    }

    @Test
    void onlyATableWithAColumnThatTheLogLacksIsSwept() {
        load("id int PRIMARY KEY, n int, twice int AS (n * 2)", "id int PRIMARY KEY, n int");
        // H2 stores computed values, so a change with no trace is made by removing its trace.
        source.stopJob();
        test.sql("UPDATE t SET n = 2", "UPDATE u SET n = 2", "DELETE FROM cdc.dbo_t_CT", "DELETE FROM cdc.dbo_u_CT");
        source.startJob();
        test.scenario().spawn(source.jvmOptions(), "produce");
        test.awaitRows("t", 3, "1|2|4");
        assertThat(test.log("u", 2)).containsExactly("1|1");
    }

    @Test
    void aRunThatCannotSeeTheCaptureJobMissesNothingAndWarnsOnceWithTheGrant() {
        assertThat(load("id int PRIMARY KEY, n int", "id int PRIMARY KEY, n int")
                        .err())
                .doesNotContain("GRANT");
        source.hideJob();
        source.pauseJob();
        test.sql("UPDATE t SET n = 2");
        assertThat(sync().err()).containsOnlyOnce("GRANT VIEW DATABASE STATE TO [dbo];");
        assertThat(test.rows("t", 2)).containsExactly("1|2");
    }

    @Test
    void checkWarnsThatLargeWritesWouldFail() {
        test.sql("CREATE TABLE t (id int PRIMARY KEY, body nvarchar(max))");
        source.enable("t");
        test.configure(source.settings() + "capture: cdc\ntables: [dbo.t]");
        assertThat(test.scenario().run("check").out()).contains("EXEC sys.sp_configure 'max text repl size', -1;");
        test.sql("UPDATE sys.configurations SET value_in_use = -1");
        assertThat(test.scenario().run("check").expect(0).out()).doesNotContain("sp_configure");
    }

    private Result load(String columnsOfT, String columnsOfU) {
        create("t", columnsOfT);
        create("u", columnsOfU);
        test.configure(source.settings() + "capture: cdc\ntables: [dbo.t, dbo.u]");
        return sync();
    }

    private void create(String table, String columns) {
        test.sql(
                "CREATE TABLE %s (%s)".formatted(table, columns),
                "INSERT INTO %s (id, n) VALUES (1, 1)".formatted(table));
        source.enable(table);
    }

    private Result sync() {
        return test.scenario()
                .spawn(source.jvmOptions(), "produce", "--once")
                .awaitExit()
                .expect(0);
    }
}
