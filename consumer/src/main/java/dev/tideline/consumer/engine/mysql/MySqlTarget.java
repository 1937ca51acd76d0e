package dev.tideline.consumer.engine.mysql;

import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.db.mysql.MySqlDialect;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.BaseTarget;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** ON DUPLICATE KEY would overwrite a row that clashes in any unique index, so rows are matched by key instead. */
public final class MySqlTarget extends BaseTarget {
    private static final int TRANSACTION_UNDER_WAY = 1568;

    private final MySqlDialect server;

    public MySqlTarget(MySqlDialect dialect) {
        super(dialect, new MySqlDdl(dialect));
        this.server = dialect;
    }

    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        String table = dialect.quote(destination.sibling(stagingName(destination, columns)));
        return new Staging(
                table,
                null,
                List.of("CREATE TEMPORARY TABLE IF NOT EXISTS " + table + " (" + definitions(columns, " NULL") + ")"
                        + MySqlDdl.TRANSACTIONAL),
                "DELETE FROM " + table);
    }

    /** LOCK TABLES would commit. This keeps inserts out only under REPEATABLE READ, which {@link #lock(Connection, TableName)} sets. */
    @Override
    public String lock(TableName table) {
        return "SELECT COUNT(*) FROM " + dialect.quote(table) + " FOR UPDATE";
    }

    @Override
    public void lock(Connection connection, TableName table) throws SQLException {
        try {
            Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        } catch (SQLException e) {
            // A transaction that is under way already holds this lock or the checkpoint's.
            if (e.getErrorCode() != TRANSACTION_UNDER_WAY) {
                throw e;
            }
        }
        Sql.execute(connection, lock(table));
    }

    @Override
    public List<String> merge(Merge merge) {
        String assignments = assignments(merge, "d.");
        String update = "UPDATE %s s STRAIGHT_JOIN %s d ON %s\nSET %s"
                .formatted(merge.staging(), dialect.quote(merge.destination()), on(merge, "d"), assignments);
        // As NOT EXISTS, the match would be planned as a copy of every key in the destination.
        String insert =
                "INSERT INTO %1$s (%2$s) SELECT %3$s FROM %4$s s\nWHERE (SELECT 1 FROM %1$s d WHERE %5$s LIMIT 1) IS NULL"
                        .formatted(
                                dialect.quote(merge.destination()),
                                names(merge.columns()),
                                staged(merge.columns()),
                                merge.staging(),
                                on(merge, "d"));
        return assignments.isEmpty() ? List.of(insert) : List.of(update, insert);
    }

    @Override
    public String sameValue(Field field, String column, String value) {
        if (field.type().kind() != Kind.TEXT) {
            return column + " = " + value;
        }
        String bytes =
                "CAST(CONVERT(" + (field.type().has(Trait.PADDED) ? "RTRIM(%s)" : "%s") + " USING utf8mb4) AS BINARY)";
        return column + " = " + (field.type().has(Trait.PADDED) ? "RTRIM(" + value + ")" : value) + " AND "
                + bytes.replace("%s", column) + " = " + bytes.replace("%s", value);
    }

    @Override
    protected boolean respelled(Merge merge, Field key) {
        return merge.caseless().contains(key.name()) && key.type().kind() == Kind.TEXT;
    }

    @Override
    public void beginWriting(Connection connection) throws SQLException {
        endIdleWriter(connection, Timeouts.IDLE_WRITER);
    }

    @Override
    public void allowLongTransaction(Connection connection) throws SQLException {
        super.allowLongTransaction(connection);
        endIdleWriter(connection, Duration.ZERO);
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        return Trigger.read(
                connection,
                "SELECT trigger_name, action_statement FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?",
                Objects.toString(table.schema(), ""),
                table.name());
    }

    /** MySQL shows them only to a login with the TRIGGER privilege. */
    @Override
    public boolean listsAllTriggers(Connection connection, TableName table) {
        return server.isMariaDb();
    }

    @Override
    public Optional<String> toRollBack(Connection connection, TableName table) throws SQLException {
        String query = """
                SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
                WHERE t.table_schema = ? AND t.table_name = ? AND 'NO' IN (e.transactions, e.savepoints)""";
        return Sql.query(connection, query, row -> true, Objects.toString(table.schema(), ""), table.name()).stream()
                .findFirst()
                .map(found -> "ALTER TABLE " + dialect.quote(table) + MySqlDdl.TRANSACTIONAL);
    }

    @Override
    public boolean rowLocksKeepOutChildren() {
        return true;
    }

    @Override
    public String readingNewest(String select) {
        return select + " LOCK IN SHARE MODE";
    }

    private void endIdleWriter(Connection connection, Duration after) throws SQLException {
        if (server.isMariaDb()) {
            Sql.execute(connection, "SET idle_write_transaction_timeout = " + after.toSeconds());
        }
    }
}
