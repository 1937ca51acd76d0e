package dev.tideline.common.db;

import dev.tideline.common.db.TableReader.Precondition;
import dev.tideline.common.db.TableReader.Sink;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.format.Json;
import dev.tideline.common.model.Misfit;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table in which the server fails on some value, which ends any statement that selects it. It lists the keys
 * first, reads the rows by key, and halves a batch that fails until the row and its column are found. That row goes to
 * {@link Sink#unreadable}. Each failure rolls the connection's transaction back.
 */
public final class IsolatingReader implements RowReader {
    private record Unreadable(Field field, SQLException error) {}

    private final TableReader reader;
    private final Precondition precondition;

    public IsolatingReader(TableReader reader) {
        this.reader = reader.requiring(Precondition.NONE);
        this.precondition = reader.precondition();
    }

    /** Whether the error of a plain read may be that of a value, whose row this could find. It rolls back. */
    public boolean canIsolate(Connection connection, SQLException error) throws SQLException {
        if (reader.key().isEmpty()
                || !reader.keyFields().stream().allMatch(key -> reader.dialect().sortsAsItCompares(key.type()))
                || !mayBeAValues(error)) {
            return false;
        }
        connection.rollback();
        try {
            reader.scan(connection, Condition.written("1 = 0"), row -> {});
            return true;
        } catch (SQLException withNoRow) {
            return false;
        }
    }

    /** The keys wait in a differ, which keeps them on disk if need be and gives each back once. */
    @Override
    public long scan(Connection connection, Condition condition, Sink sink) throws SQLException {
        Pass pass = new Pass(connection, condition, false, sink);
        try (RowDiffer keys = new RowDiffer()) {
            long count = narrowedTo(List.of())
                    .scan(connection, condition, key -> keys.expected(Json.write(key), 0, RowDiffer.NO_PAYLOAD));
            keys.pairs(pair -> {
                try {
                    pass.add(Arrays.asList(Json.read(pair.key(), String[].class)));
                } catch (SQLException e) {
                    throw new CompletionException(e);
                }
            });
            pass.end(condition.equals(Condition.ALWAYS));
            return count;
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException cause) {
                throw cause;
            }
            throw e;
        }
    }

    @Override
    public long page(Connection connection, Condition condition, int rows, Sink sink) throws SQLException {
        Pass pass = new Pass(connection, condition, true, sink);
        List<List<@Nullable String>> keys = new ArrayList<>();
        narrowedTo(List.of()).page(connection, condition, rows, key -> keys.add(Arrays.asList(key)));
        for (List<@Nullable String> key : keys) {
            pass.add(key);
        }
        pass.end(keys.size() < rows);
        return keys.size();
    }

    @Override
    public void lookUp(Connection connection, List<@Nullable String[]> rows, Sink sink) throws SQLException {
        Pass pass = new Pass(connection, Condition.ALWAYS, false, sink);
        for (@Nullable String[] row : rows) {
            pass.add(keyOf(row));
        }
        pass.end(false);
    }

    /** Reads the key's columns, and after them these. */
    private TableReader narrowedTo(List<Integer> columns) {
        return new TableReader(
                reader.dialect(),
                reader.from(),
                Stream.concat(reader.key().stream(), columns.stream())
                        .map(reader.fields()::get)
                        .toList(),
                IntStream.range(0, reader.key().size()).boxed().toList(),
                reader.filter());
    }

    private List<@Nullable String> keyOf(@Nullable String[] row) {
        List<@Nullable String> key = new ArrayList<>();
        reader.key().forEach(column -> key.add(row[column]));
        return key;
    }

    private boolean mayBeAValues(SQLException error) {
        Failure failure = reader.dialect().classify(error);
        return failure == Failure.ROW || failure == Failure.OPERATOR;
    }

    /** One read, a batch of keys at a time. */
    private final class Pass {
        private final Connection connection;
        private final Condition condition;
        private final boolean ordered;
        private final Sink sink;
        private final List<List<@Nullable String>> batch = new ArrayList<>();

        Pass(Connection connection, Condition condition, boolean ordered, Sink sink) throws SQLException {
            this.connection = connection;
            this.condition = condition;
            this.ordered = ordered;
            this.sink = sink;
            precondition.require(connection, false);
        }

        void add(List<@Nullable String> key) throws SQLException {
            batch.add(key);
            if (batch.size() == reader.keysPerLookup()) {
                read(batch);
                batch.clear();
            }
        }

        void end(boolean ofTable) throws SQLException {
            read(batch);
            precondition.require(connection, ofTable);
        }

        private void read(List<List<@Nullable String>> keys) throws SQLException {
            if (keys.isEmpty()) {
                return;
            }
            Matches matches = new Matches(keys, sink);
            try {
                if (ordered) {
                    reader.page(connection, among(keys), keys.size(), matches);
                } else {
                    reader.scan(connection, among(keys), matches);
                }
            } catch (SQLException e) {
                recoverFrom(e);
                List<List<@Nullable String>> rest =
                        keys.stream().filter(key -> !matches.seen.contains(key)).toList();
                if (keys.size() == 1) {
                    readByColumn(keys, e);
                } else {
                    read(rest.subList(0, rest.size() / 2));
                    read(rest.subList(rest.size() / 2, rest.size()));
                }
            }
        }

        /** The row's other values are wanted too, such as its watermark. */
        private void readByColumn(List<List<@Nullable String>> key, SQLException error) throws SQLException {
            @Nullable String[] row = new String[reader.fields().size()];
            List<Integer> all = IntStream.range(0, row.length).boxed().toList();
            Unreadable found = fill(row, all, among(key)).orElseThrow(() -> error);
            if (reader.keyFields().contains(found.field())) {
                throw error;
            }
            sink.unreadable(row, found.field(), new Misfit("the server cannot send it: " + Sql.message(found.error())));
        }

        private Optional<Unreadable> fill(@Nullable String[] row, List<Integer> columns, Condition where)
                throws SQLException {
            try {
                narrowedTo(columns).scan(connection, where, new Sink() {
                    @Override
                    public void accept(@Nullable String[] part) {
                        for (int i = 0; i < columns.size(); i++) {
                            row[columns.get(i)] = part[reader.key().size() + i];
                        }
                    }

                    @Override
                    public void unreadable(@Nullable String[] part, Field field, Misfit reason) {
                        accept(part);
                    }
                });
                return Optional.empty();
            } catch (SQLException e) {
                recoverFrom(e);
                if (columns.size() == 1) {
                    return Optional.of(new Unreadable(reader.fields().get(columns.get(0)), e));
                }
                Optional<Unreadable> left = fill(row, columns.subList(0, columns.size() / 2), where);
                Optional<Unreadable> right = fill(row, columns.subList(columns.size() / 2, columns.size()), where);
                return left.or(() -> right);
            }
        }

        private Condition among(List<List<@Nullable String>> keys) {
            return condition.and(Condition.among(reader.dialect(), reader.keyFields(), keys));
        }

        private void recoverFrom(SQLException error) throws SQLException {
            if (!mayBeAValues(error)) {
                throw error;
            }
            connection.rollback();
            precondition.require(connection, false);
        }
    }

    /** Passes on the rows with exactly these keys, since another spelling belongs to another batch. */
    private final class Matches implements Sink {
        private final Set<List<@Nullable String>> wanted;
        private final Set<List<@Nullable String>> seen = new HashSet<>();
        private final Sink sink;

        Matches(List<List<@Nullable String>> keys, Sink sink) {
            this.wanted = new HashSet<>(keys);
            this.sink = sink;
        }

        @Override
        public void columns(ResultSetMetaData columns) throws SQLException {
            sink.columns(columns);
        }

        @Override
        public void accept(@Nullable String[] row) throws SQLException {
            if (isWanted(row)) {
                sink.accept(row);
            }
        }

        @Override
        public void unreadable(@Nullable String[] row, Field field, Misfit reason) throws SQLException {
            if (isWanted(row)) {
                sink.unreadable(row, field, reason);
            }
        }

        private boolean isWanted(@Nullable String[] row) {
            List<@Nullable String> key = keyOf(row);
            seen.add(key);
            return wanted.contains(key);
        }
    }
}
