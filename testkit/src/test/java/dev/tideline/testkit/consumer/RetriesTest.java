package dev.tideline.testkit.consumer;

import dev.tideline.testkit.server.Engine;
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
