package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Oracle documents that its driver commits when a connection is closed, and not when one is aborted. */
class CommitOnCloseTest extends TargetScenario {
    @ParameterizedTest
    @CsvSource({"0A000, true", "08006, true", "08006, false", "72000, false"})
    void aChunkThatFailsNeverCommitsItsCheckpoint(String state, boolean rollbackWorks) throws SQLException {
        given(Engine.H2_ORACLE, "", "CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        s.sync();
        publish("INSERT INTO t VALUES (2), (3)");
        AtomicBoolean failed = new AtomicBoolean();
        Set<Connection> broken = ConcurrentHashMap.newKeySet();

        try (WrappedDriver driver = new WrappedDriver((real, method, arguments) -> {
            if (method.equals("Statement.execute")
                    && arguments[0].toString().startsWith("MERGE")
                    && failed.compareAndSet(false, true)) {
                broken.add(real);
                throw new SQLException("The statement failed", state);
            }
            if (method.equals("rollback") && !rollbackWorks && broken.contains(real)) {
                throw new SQLException("The rollback failed", state);
            }
            if (method.equals("abort")) {
                real.close();
            }
            if (method.equals("close") && !real.isClosed()) {
                real.commit();
            }
            return true;
        })) {
            s.write("tideline.yaml", Scenario.section("target", driver.over(s.target()), ""));
            consume().expect(0);
        }

        assertThat(failed).isTrue();
        s.expectTarget("SELECT id FROM t", "1", "2", "3");
    }
}
