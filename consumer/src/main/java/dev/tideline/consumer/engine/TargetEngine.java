package dev.tideline.consumer.engine;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One engine's way of writing rows. */
public interface TargetEngine {
    Dialect dialect();

    Ddl ddl();

    /**
     * Our own staging table for these columns: the same names and types, all nullable, with no identity or constraint.
     * Its name changes with the columns, so that it never has to be altered. Sessions do not see each other's rows.
     */
    Staging staging(TableName destination, List<Field> columns);

    /** Keeps other writers, but not readers, out of a table until the transaction ends. Needs only the right to write it. */
    String lock(TableName table);

    /** Takes that lock, before the transaction has read or written any table. */
    default void lock(Connection connection, TableName table) throws SQLException {
        Sql.execute(connection, lock(table));
    }

    /**
     * Adds rows in the engine's fastest way that acts as INSERT does: constraints are checked, triggers fire, NULL stays
     * NULL and an identity column takes the given value. Round trips do not grow with the rows. Never commits.
     *
     * @param table quoted
     * @param identity one of the columns is an identity of that table
     * @throws RowRefused if the engine says which row it refused
     */
    void insert(
            Connection connection, String table, List<Field> columns, boolean identity, List<@Nullable String[]> rows)
            throws SQLException;

    /** What {@link #insert} sends, for {@code plan}. */
    String insertSql(String table, List<Field> columns);

    /** The statements that update or insert the destination's rows from staging, which holds each key at most once. */
    List<String> merge(Merge merge);

    /** Runs the statements of {@link #merge}, leaving the session as it was even if one fails. */
    default void run(Connection connection, Merge merge) throws SQLException {
        Sql.execute(connection, merge(merge));
    }

    /**
     * A predicate that can use the column's index, and holds only if the column has exactly this value: no other letter
     * case or accent, and no other trailing spaces unless the column pads. Neither side is NULL.
     *
     * @param column the quoted column
     * @param value an expression, which may be repeated
     */
    String sameValue(Field field, String column, String value);

    /** Deletes the rows whose key is exactly one of these; NULL equals NULL. Each array holds just the key's values. */
    default void delete(Connection connection, TableName table, List<Field> key, List<@Nullable String[]> keys)
            throws SQLException {
        deleteSql(table, key).run(connection, keys);
    }

    default RowStatement deleteSql(TableName table, List<Field> key) {
        return RowStatement.of("DELETE FROM " + dialect().only(table) + " WHERE " + matching(key), key);
    }

    /** A template for {@link RowStatement} that holds for the row whose key is the first values of the bound row. */
    default String matching(List<Field> key) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            String column = dialect().quote(key.get(i).name());
            String value = RowStatement.slot(i);
            String same = sameValue(key.get(i), column, value);
            parts.add(
                    key.get(i).nullable()
                            ? "(%s OR (%s IS NULL AND %s IS NULL))".formatted(same, column, value)
                            : same);
        }
        return String.join(" AND ", parts);
    }

    /** The table's enabled triggers, as far as the login can see them. */
    List<Trigger> triggers(Connection connection, TableName table) throws SQLException;

    /** Whether this login sees all of the table's triggers. */
    default boolean listsAllTriggers(Connection connection, TableName table) throws SQLException {
        return true;
    }

    /** Empty where a session cannot write without a table's triggers. */
    default Optional<TriggerSwitch> triggerSwitch(TableName table, List<Trigger> triggers) {
        return Optional.empty();
    }

    /** Whether a constraint that a write to this table can break may be checked as late as the commit. */
    default boolean hasDeferrable(Connection connection, TableName table) throws SQLException {
        return false;
    }

    /** Checks the deferred constraints now, where a savepoint can still undo what broke one. */
    default List<String> checkDeferred() {
        return List.of("SET CONSTRAINTS ALL IMMEDIATE", "SET CONSTRAINTS ALL DEFERRED");
    }

    /** What would make the table take part in transactions; empty if it does. */
    default Optional<String> toRollBack(Connection connection, TableName table) throws SQLException {
        return Optional.empty();
    }

    /** Whether locking a row FOR UPDATE keeps other sessions from making any row refer to it. */
    default boolean rowLocksKeepOutChildren() {
        return false;
    }

    /** Makes a subquery see the newest committed rows, whatever the transaction has read before. */
    default String readingNewest(String select) {
        return select;
    }

    /** Lets the current transaction idle for long, where sessions are otherwise ended for that. */
    default void allowLongTransaction(Connection connection) throws SQLException {
        Timeouts.allowLongStatements(connection);
    }

    /** Comes first in each transaction that writes. Where it can, the server then ends a session that stays frozen in it. */
    default void beginWriting(Connection connection) throws SQLException {}

    /** Ends sessions of Tideline that have kept their locks in silence for longer than {@link Timeouts#IDLE_WRITER}. */
    default void endStalledWriters(Connection connection) throws SQLException {}
}
