package dev.tideline.producer.read;

import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.IsolatingReader;
import dev.tideline.common.db.RowReader;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.format.RecordWriter;
import dev.tideline.common.format.Records;
import dev.tideline.common.model.Misfit;
import dev.tideline.producer.select.Selection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table as records, each call on a connection of its own. Any thread may call it. A read that
 * throws {@link ReadAgain} is to be repeated.
 */
@SuppressWarnings("NullAway") // Java 17 does not read the annotations of array elements from the classes of common.
public final class RecordSource {
    private final Selection table;
    private final TableReader reader;
    private final int maxBytes;
    private final BooleanSupplier cancelled;
    private final Set<List<Integer>> shapes = ConcurrentHashMap.newKeySet();
    private volatile @Nullable List<Integer> doubtedShape;
    private volatile boolean slow;
    private volatile boolean idle;

    /** From when the server fails on a value until a scan of the whole table meets none. */
    private volatile boolean isolating;

    /** Reading by key found no bad value, and no plain scan has succeeded since, so the failure may be no value's. */
    private volatile boolean isolatedNothing;

    /** @param maxBytes the largest record that the table's topic takes */
    public RecordSource(Selection table, int maxBytes, BooleanSupplier cancelled) {
        this.table = table;
        this.reader = table.rows().reader();
        this.maxBytes = maxBytes;
        this.cancelled = cancelled;
    }

    /** The largest record that the table's topic takes. */
    public int maxBytes() {
        return maxBytes;
    }

    public Selection table() {
        return table;
    }

    /** Returns how many rows there were. A table with no key must be read whole, or by conditions on its content. */
    public long scan(Condition condition, RecordSink sink) throws SQLException {
        boolean filtered = table.settings().where() != null || table.settings().query() != null;
        boolean whole = condition.equals(Condition.ALWAYS);
        Encoder encoder = new Encoder(sink);
        long rows = read(filtered && whole, connection -> using(reader).scan(connection, condition, encoder));
        if (whole && !encoder.metUnreadable) {
            isolatedNothing = isolating;
            isolating = false;
        }
        return rows;
    }

    /**
     * A scan that seldom finds anything, and whose misses a sweep makes up for. The reader's precondition is checked
     * only before rows are published, so that an idle table costs the source one statement.
     */
    public void poll(Condition condition, RecordSink sink) throws SQLException {
        TableReader unchecked = reader.requiring(TableReader.Precondition.NONE);
        boolean checked = !reader.precondition().equals(TableReader.Precondition.NONE);
        idle = read(false, connection -> {
            if (idle && checked && !reader.finds(connection, condition)) {
                return true;
            }
            reader.precondition().require(connection, false);
            return using(unchecked).scan(connection, condition, new Encoder(sink)) == 0;
        });
    }

    /** Reads no row, but fails as any read would if the columns have changed or the precondition does not hold. */
    public void requireUnchanged() throws SQLException {
        read(false, connection -> {
            reader.precondition().require(connection, false);
            return reader.requiring(TableReader.Precondition.NONE)
                    .scan(connection, Condition.written("1 = 0"), new Encoder((key, value, row) -> {}));
        });
    }

    /** The first rows in key order. */
    public long page(Condition condition, int rows, RecordSink sink) throws SQLException {
        return read(false, connection -> using(reader).page(connection, condition, rows, new Encoder(sink)));
    }

    /** See {@link RowReader#lookUp}. */
    public void lookUp(List<@Nullable String[]> keys, RecordSink sink) throws SQLException {
        read(false, connection -> {
            using(reader).lookUp(connection, keys, new Encoder(sink));
            return true;
        });
    }

    private RowReader using(TableReader plain) {
        return isolating ? new IsolatingReader(plain) : plain;
    }

    /** The catalog says that the table is unchanged, so what caused a {@link Reshaped} was only the driver's view. */
    public void confirmColumns() {
        List<Integer> shape = doubtedShape;
        if (shape != null) {
            shapes.add(shape);
        }
    }

    /** Negative if unknown. */
    public long estimateRows() throws SQLException {
        return table.settings().query() != null
                ? -1
                : database().read(connection -> database().catalog().estimateRows(connection, table.name()));
    }

    /** A silent server is taken for hung, unless it must search a whole table or the last read was that slow too. */
    private <T> T read(boolean whole, Database.Work<T> work) throws SQLException {
        return database().read(connection -> {
            if (whole || slow) {
                Timeouts.allowLongStatements(connection);
            }
            long began = System.nanoTime();
            boolean plain = !isolating;
            try {
                return work.run(connection);
            } catch (SQLException e) {
                if (plain && isolatedNothing) {
                    isolatedNothing = false;
                } else if (plain && new IsolatingReader(reader).canIsolate(connection, e)) {
                    isolating = true;
                    throw new ReadAgain();
                }
                throw e;
            } finally {
                if (!whole) {
                    slow = System.nanoTime() - began > Timeouts.SILENCE.toNanos() / 2;
                }
            }
        });
    }

    private Database database() {
        return table.rows().database();
    }

    private final class Encoder implements TableReader.Sink {
        private final RecordSink sink;
        private final @Nullable HashIndex occurrences = reader.key().isEmpty() ? new HashIndex(1) : null;
        private @Nullable RecordWriter writer;
        private boolean metUnreadable;

        Encoder(RecordSink sink) {
            this.sink = sink;
        }

        /** A value of a widened column must never be published under the schema from before. */
        @Override
        public void columns(ResultSetMetaData columns) throws SQLException {
            List<Integer> found = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                found.addAll(List.of(columns.getColumnType(i), columns.getPrecision(i), columns.getScale(i)));
            }
            if (shapes.isEmpty()) {
                shapes.add(found);
            } else if (!shapes.contains(found)) {
                doubtedShape = found;
                throw new Reshaped();
            }
        }

        @Override
        public void accept(@Nullable String[] row) {
            if (cancelled.getAsBoolean()) {
                throw new CancellationException();
            }
            byte[] value = writer().value(row);
            byte[] key = key(row, value);
            if (key.length + value.length > maxBytes) {
                sink.skip(
                        key,
                        "it has %d bytes, and a record may have %d".formatted(key.length + value.length, maxBytes),
                        row);
            } else {
                sink.accept(key, value, row);
            }
        }

        @Override
        public void unreadable(@Nullable String[] row, Field field, Misfit misfit) {
            if (reader.keyFields().contains(field)) {
                throw new TableStopped(
                        "A value of its key column %s cannot be read: %s. Correct that row, or name another 'key'."
                                .formatted(field.name(), misfit.getMessage()));
            }
            metUnreadable = true;
            sink.skip(key(row, writer().value(row)), "column " + field.name() + ": " + misfit.getMessage(), row);
        }

        private byte[] key(@Nullable String[] row, byte[] value) {
            if (occurrences == null) {
                return writer().key(row);
            }
            int slot = occurrences.add(Records.hash(value));
            occurrences.set(slot, 0, occurrences.get(slot, 0) + 1);
            return Records.contentKey(Records.contentId(value), occurrences.get(slot, 0));
        }

        /** Made on demand, since most polls find no row. */
        private RecordWriter writer() {
            if (writer == null) {
                writer = new RecordWriter(table.rows().schema());
            }
            return writer;
        }
    }
}
