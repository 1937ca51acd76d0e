package dev.tideline.common.db;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.format.Records;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Misfit;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a table or query as canonical text.
 *
 * @param from a quoted table name, or a SELECT in brackets; it gets the alias {@code t}
 * @param key the positions of the key's columns among the fields
 * @param filter holds for every row that is read
 * @param precondition is checked before each read and after it, in the read's own transaction
 */
public record TableReader(
        Dialect dialect,
        String from,
        List<Field> fields,
        List<Integer> key,
        Condition filter,
        Precondition precondition)
        implements RowReader {
    /** Below SQL Server's 2,100 parameters and Oracle's 1,000 list entries. */
    private static final int VALUES_PER_LOOKUP = 500;

    private static final int FETCH_BYTES = 4 << 20;

    /** Takes one row, which it may keep. */
    @FunctionalInterface
    public interface Sink {
        void accept(@Nullable String[] row) throws SQLException;

        /** Takes a row in place of {@link #accept} when a value cannot be read exactly. That value is null in it. */
        default void unreadable(@Nullable String[] row, Field field, Misfit reason) throws SQLException {
            throw new Misfit("column " + field.name() + ": " + reason.getMessage());
        }

        /** Sees the columns as this very statement found them, before any row. */
        default void columns(ResultSetMetaData columns) throws SQLException {}
    }

    /** What must hold for a read to mean anything, such as that no policy hides rows from it. */
    @FunctionalInterface
    public interface Precondition {
        Precondition NONE = (connection, atEnd) -> {};

        /** @param atEnd the whole table has just been read, so a check may take as long as that did */
        void require(Connection connection, boolean atEnd) throws SQLException;
    }

    public TableReader(Dialect dialect, String from, List<Field> fields, List<Integer> key, Condition filter) {
        this(dialect, from, fields, key, filter, Precondition.NONE);
    }

    public TableReader requiring(Precondition other) {
        return new TableReader(dialect, from, fields, key, filter, other);
    }

    public List<Field> keyFields() {
        return key.stream().map(fields::get).toList();
    }

    /** By one statement. */
    @Override
    public long scan(Connection connection, Condition condition, Sink sink) throws SQLException {
        precondition.require(connection, false);
        Condition where = filter.and(condition);
        long count = read(connection, select(where), where, sink);
        precondition.require(connection, condition.equals(Condition.ALWAYS));
        return count;
    }

    /** Whether any row meets the condition. With a limit, a planner might search the table rather than an index. */
    public boolean finds(Connection connection, Condition condition) throws SQLException {
        Condition where = filter.and(condition);
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT 1 FROM " + from + " t" + where.clause())) {
            where.bind(statement);
            statement.setFetchSize(1);
            try (ResultSet result = statement.executeQuery()) {
                return result.next();
            }
        }
    }

    @Override
    public long page(Connection connection, Condition condition, int rows, Sink sink) throws SQLException {
        Condition where = filter.and(condition);
        // Positions would sort by the selected expressions, and bare names could too, so the alias is spelled out.
        String order = keyFields().stream()
                .map(field -> "t." + dialect.quote(field.name()))
                .collect(joining(", "));
        precondition.require(connection, false);
        long count = read(connection, dialect.limit(select(where) + " ORDER BY " + order, rows), where, sink);
        precondition.require(connection, count < rows);
        return count;
    }

    @Override
    public void lookUp(Connection connection, List<@Nullable String[]> rows, Sink sink) throws SQLException {
        int step = keysPerLookup();
        precondition.require(connection, false);
        for (int start = 0; start < rows.size(); start += step) {
            List<List<@Nullable String>> keys = new ArrayList<>();
            for (@Nullable String[] row : rows.subList(start, Math.min(rows.size(), start + step))) {
                List<@Nullable String> values = new ArrayList<>();
                key.forEach(column -> values.add(row[column]));
                keys.add(values);
            }
            Condition where = filter.and(Condition.among(dialect, keyFields(), keys));
            read(connection, select(where), where, sink);
        }
        precondition.require(connection, false);
    }

    int keysPerLookup() {
        return Math.max(1, VALUES_PER_LOOKUP / key.size());
    }

    /** The server leaves out a value that no record could hold, and a last column says which, so it fills no heap. */
    public String select(Condition where) {
        List<String> columns = new ArrayList<>();
        StringBuilder which = new StringBuilder();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            String name = dialect.quote(field.name());
            String value = field.mapping().select().replace("%s", name);
            String bytes = isOpen(field.type()) && !key.contains(i) ? dialect.bytesIn(field.type()) : null;
            if (bytes != null) {
                String tooLarge = " WHEN " + bytes.replace("%s", name) + " > " + Records.MAX_BYTES;
                value = dialect.keepingType("CASE" + tooLarge + " THEN NULL ELSE " + value + " END", field.type());
                which.append(tooLarge).append(" THEN ").append(i + 1);
            }
            columns.add(value);
        }
        if (!which.isEmpty()) {
            columns.add("CASE" + which + " END");
        }
        return "SELECT " + String.join(", ", columns) + " FROM " + from + " t" + where.clause();
    }

    private static boolean isOpen(ColumnType type) {
        return (type.kind() == Kind.TEXT || type.kind() == Kind.BINARY) && type.size() == ColumnType.OPEN;
    }

    private long read(Connection connection, String sql, Condition where, Sink sink) throws SQLException {
        Mapping.Reader[] readers =
                fields.stream().map(field -> field.mapping().reader()).toArray(Mapping.Reader[]::new);
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            where.bind(statement);
            int fetch = hasOpenSize() ? 2 : 500;
            statement.setFetchSize(fetch);
            long count = 0;
            long bytes = 0;
            int fetched = 0;
            try (ResultSet result = statement.executeQuery()) {
                sink.columns(result.getMetaData());
                boolean guarded = result.getMetaData().getColumnCount() > readers.length;
                while (result.next()) {
                    bytes += readRow(result, readers, guarded, sink);
                    count++;
                    if (++fetched == fetch) {
                        // Drivers hold a whole fetch in memory, so its size follows that of the rows just seen.
                        fetch = (int)
                                Math.max(1, Math.min(Math.min(10_000, fetch * 8L), FETCH_BYTES / (bytes / fetched)));
                        result.setFetchSize(fetch);
                        fetched = 0;
                        bytes = 0;
                    }
                }
            }
            return count;
        }
    }

    /** Returns about how many bytes the row had. */
    private long readRow(ResultSet result, Mapping.Reader[] readers, boolean guarded, Sink sink) throws SQLException {
        @Nullable String[] row = new String[readers.length];
        long bytes = 16L * readers.length;
        Misfit misfit = null;
        int unreadable = 0;
        for (int i = 0; i < readers.length; i++) {
            try {
                String value = readers[i].read(result, i + 1);
                row[i] = value;
                bytes += value == null ? 0 : value.length();
            } catch (Misfit e) {
                if (misfit == null || key.contains(i)) {
                    misfit = e;
                    unreadable = i;
                }
            }
        }
        int tooLarge = guarded && misfit == null ? result.getInt(readers.length + 1) : 0;
        if (tooLarge > 0) {
            misfit = new Misfit("it has more than the " + Records.MAX_BYTES + " bytes that a record may have");
            unreadable = tooLarge - 1;
        }
        if (misfit == null) {
            sink.accept(row);
        } else {
            sink.unreadable(row, fields.get(unreadable), misfit);
        }
        return bytes;
    }

    private boolean hasOpenSize() {
        return fields.stream()
                .map(Field::type)
                .anyMatch(type -> (type.kind() == Kind.TEXT || type.kind() == Kind.BINARY)
                        && (type.size() == ColumnType.OPEN || type.size() > 8000));
    }
}
