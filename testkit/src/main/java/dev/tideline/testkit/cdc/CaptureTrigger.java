package dev.tideline.testkit.cdc;

import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes as SQL Server does: computed columns as NULL, and a statement that changes a column of any unique index
 * as all its deletes, then all its inserts.
 */
public final class CaptureTrigger implements Trigger {
    private static final int DELETE = 1;
    private static final int INSERT = 2;
    private static final int BEFORE_UPDATE = 3;
    private static final int AFTER_UPDATE = 4;
    private static final AtomicLong SEQUENCE = new AtomicLong();
    private static final ThreadLocal<Long> COMMAND = ThreadLocal.withInitial(() -> 0L);

    private record Captured(int index, boolean computed, boolean unique) {}

    private String instance = "";
    private List<Captured> columns = List.of();

    @Override
    public void init(Connection connection, String schema, String trigger, String table, boolean before, int type) {
        instance = trigger.substring(trigger.lastIndexOf('$') + 1);
    }

    @Override
    public void fire(Connection connection, Object @Nullable [] old, Object @Nullable [] now) throws SQLException {
        if (old == null && now == null) {
            COMMAND.set(SEQUENCE.addAndGet(2));
            return;
        }
        if (columns.isEmpty()) {
            columns = Sql.query(
                    connection,
                    """
                    SELECT c.column_id, c.is_computed, EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.index_columns k
                      WHERE k.table_schema = 'dbo' AND k.table_name = s.name AND k.column_name = c.name AND k.is_unique)
                    FROM cdc.change_tables t JOIN sys.tables s ON s.object_id = t.source_object_id
                    JOIN cdc.captured_columns n ON n.object_id = t.object_id
                    JOIN sys.columns c ON c.object_id = t.source_object_id AND c.column_id = n.column_id
                    WHERE t.capture_instance = ? ORDER BY 1""",
                    row -> new Captured(row.getInt(1) - 1, row.getBoolean(2), row.getBoolean(3)),
                    instance);
        }
        byte[] change = EmulatedChangeTables.lsn(SEQUENCE.incrementAndGet());
        boolean inPlace = old != null
                && now != null
                && columns.stream()
                        .filter(Captured::unique)
                        .allMatch(column -> Objects.deepEquals(old[column.index()], now[column.index()]));
        if (old != null) {
            write(connection, change, inPlace ? BEFORE_UPDATE : DELETE, old);
        }
        if (now != null) {
            write(connection, change, inPlace ? AFTER_UPDATE : INSERT, now);
        }
    }

    private void write(Connection connection, byte[] change, int operation, Object[] row) throws SQLException {
        String sql = "INSERT INTO cdc.[%s_CT] VALUES (NULL, ?, ?, X'FF', ?%s)"
                .formatted(instance, ", ?".repeat(columns.size()));
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setBytes(1, change);
            statement.setInt(2, operation);
            statement.setLong(3, COMMAND.get() + (operation == INSERT ? 1 : 0));
            int parameter = 4;
            for (Captured column : columns) {
                statement.setObject(parameter++, column.computed() ? null : row[column.index()]);
            }
            statement.executeUpdate();
        }
    }
}
