package dev.tideline.engines;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import org.junit.jupiter.api.Test;

/** Columns that {@code SELECT *} leaves out are columns like any other. */
class InvisibleColumnsTest {
    @Test
    void theyAreReadAndWrittenOnMariaDb() {
        try (Scenario scenario = Scenario.between(Engine.MARIADB, Engine.MARIADB)) {
            String table = "CREATE TABLE t (id int PRIMARY KEY, secret int INVISIBLE)";
            scenario.source().execute(table, "INSERT INTO t (id, secret) VALUES (1, 7)");
            scenario.target().execute(table);
            scenario.configure("tables: t", "");
            scenario.sync();
            scenario.expectTarget("SELECT id, secret FROM t", "1|7");
        }
    }
}
