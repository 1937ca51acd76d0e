package dev.tideline.consumer.reload;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.reject.OpenRejects;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.ChunkWriter.Clashes;
import dev.tideline.consumer.write.Refusal;
import dev.tideline.consumer.write.Row;
import dev.tideline.consumer.write.Written;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes any number of rows in one transaction, a bounded batch at a time. In a dry run it only counts them. */
public final class Batches {
    private static final int ROWS = 20_000;
    private static final int BYTES = 8 << 20;

    /** Carries an SQLException out of a callback that may not throw one. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final SQLException error;

        Failed(SQLException error) {
            super(error);
            this.error = error;
        }
    }

    private final Destination destination;
    private final ChunkWriter writer;
    private final boolean dryRun;
    private final List<Change> changes = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    private long bytes;
    private long clashBytes;
    private Written written = Written.NOTHING;

    /** The writer takes the rows that no record asked for. */
    public Batches(Destination destination, ChunkWriter writer, boolean dryRun) {
        this.destination = destination;
        this.writer = writer;
        this.dryRun = dryRun;
    }

    /** Runs work that adds rows, and throws any error that writing them met. */
    public static void unchecked(Runnable work) throws SQLException {
        try {
            work.run();
        } catch (Failed e) {
            throw e.error;
        }
    }

    /** Runs a step inside {@link #unchecked}. */
    public static void checked(Connection connection, Database.Step step) {
        try {
            step.run(connection);
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    /** Deletes every row of the destination. */
    public void empty(Connection connection, Dialect dialect) throws SQLException {
        String table = dialect.quote(writer.layout().destination());
        long removed = dryRun
                ? Sql.query(connection, "SELECT COUNT(*) FROM " + table, row -> row.getLong(1))
                        .get(0)
                : writer.empty(connection);
        written = written.plus(new Written(0, removed, List.of()));
    }

    void add(Connection connection, Change change) {
        changes.add(change);
        grow(connection, change.weight());
    }

    /** Takes the key's values. */
    public void remove(Connection connection, @Nullable String[] key) {
        rows.add(new Row(key, true, null));
        grow(connection, 100);
    }

    /** Takes a fitted row. */
    public void put(Connection connection, @Nullable String[] row) {
        rows.add(new Row(row, false, null));
        grow(
                connection,
                Arrays.stream(row)
                        .mapToInt(value -> value == null ? 8 : 48 + value.length())
                        .sum());
    }

    private void grow(Connection connection, int weight) {
        bytes += weight;
        if (changes.size() + rows.size() >= ROWS || bytes >= BYTES) {
            checked(connection, this::flush);
        }
    }

    void flush(Connection connection) throws SQLException {
        if (dryRun) {
            long deletes = rows.stream().filter(Row::delete).count()
                    + changes.stream().filter(Change::isDelete).count();
            written = written.plus(new Written(rows.size() + changes.size() - deletes, deletes, List.of()));
        } else {
            Written batch =
                    writer.repair(connection, rows).plus(destination.write(connection, changes, Clashes.UNTANGLE));
            written = written.plus(new Written(
                    batch.upserts(),
                    batch.deletes(),
                    batch.refusals().stream().map(this::kept).toList()));
        }
        rows.clear();
        changes.clear();
        bytes = 0;
        if (written.refusals().size() > OpenRejects.LIMIT) {
            throw Pause.because(
                    "The target refuses too many rows. "
                            + written.refusals().get(0).describe(),
                    "Mend the cause, and try again.");
        }
    }

    /** Only a clash is tried again here, and only so many of those are worth their memory. The rest become rejects. */
    private Refusal kept(Refusal refusal) {
        Change change = refusal.change();
        if (!refusal.failure().isClash() || (change != null && clashBytes >= OpenRejects.RETRIED_BYTES)) {
            return refusal.withoutValues();
        }
        clashBytes += change == null ? 0 : change.weight();
        return change == null
                ? refusal
                : new Refusal(change, null, refusal.column(), refusal.reason(), refusal.failure());
    }

    /** Writes what is left, then tries together the rows that clashed with rows of later batches. */
    public Written finish(Connection connection) throws SQLException {
        flush(connection);
        List<Refusal> lasting = new ArrayList<>();
        for (Refusal refusal : written.refusals()) {
            if (refusal.failure().isClash()
                    && refusal.isWhole()
                    && !destination.route().keepsVersions()) {
                changes.add(requireNonNull(refusal.change()));
            } else if (refusal.failure().isClash() && refusal.change() == null && refusal.row() != null) {
                rows.add(refusal.row());
            } else {
                lasting.add(refusal);
            }
        }
        written = new Written(written.upserts(), written.deletes(), lasting);
        flush(connection);
        return written;
    }
}
