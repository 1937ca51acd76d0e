package dev.tideline.consumer.write;

import dev.tideline.common.db.Database;
import dev.tideline.common.model.Misfit;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

/**
 * Runs steps that leave no trace if they fail, and leave the transaction usable.
 *
 * @param check runs after each step, and can fail it
 */
record Savepoints(Database database, Database.Step check) {
    Savepoints(Database database) {
        this(database, connection -> {});
    }

    /** A {@link Misfit} is passed on as the cause of an SQLException. */
    void attempt(Connection connection, Database.Step step) throws SQLException {
        Savepoint savepoint = connection.setSavepoint();
        try {
            step.run(connection);
            check.run(connection);
        } catch (SQLException | Misfit e) {
            SQLException error = e instanceof SQLException sql ? sql : new SQLException(e.getMessage(), e);
            try {
                database.dialect().rollBack(connection, savepoint);
            } catch (SQLException gone) {
                SQLException cause = error instanceof Blame blame && blame.error != null ? blame.error : error;
                throw database.classify(cause).isTheRows() ? new TransactionLost(cause) : cause;
            }
            release(connection, savepoint);
            throw error;
        }
        release(connection, savepoint);
    }

    /** PostgreSQL holds a lock for each savepoint until it is released. Oracle and SQL Server have no such step. */
    private void release(Connection connection, Savepoint savepoint) throws SQLException {
        if (database.dialect().name().equals("postgres")) {
            connection.releaseSavepoint(savepoint);
        }
    }
}
