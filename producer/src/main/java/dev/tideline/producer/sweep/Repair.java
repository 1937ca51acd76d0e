package dev.tideline.producer.sweep;

import dev.tideline.common.Progress;
import dev.tideline.common.db.Condition;
import dev.tideline.common.format.RecordReader;
import dev.tideline.common.format.Records;
import dev.tideline.common.model.Misfit;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.read.RecordSink;
import dev.tideline.producer.read.TableStopped;
import dev.tideline.producer.select.Selection;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a sweep, in the table's turn: reads the suspects again and publishes what it then finds, so that
 * a swept row never overtakes or repeats a polled one.
 */
final class Repair {
    private static final int UNGUARDED_ROWS = 1_000;
    private static final int KEYS_PER_LOOKUP = 500;

    /** Looking a row up costs about as much as scanning this many. */
    private static final int LOOKUP_COST = 20;

    private final Channel channel;
    private final Tracker tracker;
    private final Comparison comparison;
    private final Suspects suspects;
    private long published;

    Repair(Channel channel, Tracker tracker, Comparison comparison) {
        this.channel = channel;
        this.tracker = tracker;
        this.comparison = comparison;
        this.suspects = comparison.suspects();
    }

    /** Returns whether anything was published. */
    boolean run(boolean allowDeletes, Progress.Task progress) throws SQLException {
        channel.outlet().drain();
        channel.log().read(comparison.ends(), channel.log().ends(), record -> {
            if (Records.schemaId(record) != null) {
                suspects.publish(record.key(), record.value());
            }
        });
        readAgain(suspects.gone(), new RecordSink() {
            @Override
            public void accept(byte[] key, byte[] value, @Nullable String[] row) {
                suspects.exists(key);
            }

            @Override
            public void skip(byte[] key, String reason, @Nullable String[] row) {
                suspects.exists(key);
            }
        });
        if (!allowDeletes) {
            guardAgainstShrinking();
        }
        // First, so that a target never holds two spellings of one key, or one unique value twice.
        suspects.gone().forEach(key -> {
            if (suspects.needsTombstone(key)) {
                tracker.deleted(key);
                add(key, null, progress);
            }
        });
        readAgain(suspects.changed(), (key, value, row) -> {
            if ((!channel.start().excludes().test(row) || suspects.isPublished(key)) && suspects.publish(key, value)) {
                tracker.upserted(key, value, row);
                add(key, value, progress);
            }
        });
        return published > 0;
    }

    private void add(byte[] key, byte @Nullable [] value, Progress.Task progress) {
        channel.outlet().add(key, value);
        if (++published % Outlet.BATCH_ROWS == 0) {
            progress.advance(Outlet.BATCH_ROWS);
        }
    }

    private void guardAgainstShrinking() {
        long rows = comparison.topicRows();
        double limit = channel.table().settings().maxShrink() * (double) rows;
        if (rows <= UNGUARDED_ROWS || (double) (suspects.gone().count() - suspects.added()) <= limit) {
            return;
        }
        AtomicLong deletes = new AtomicLong();
        suspects.gone().forEach(key -> deletes.addAndGet(suspects.needsTombstone(key) ? 1 : 0));
        if ((double) (deletes.get() - suspects.added()) > limit) {
            throw new TableStopped(
                    ("A sweep would delete %d of its %d rows, which is more than 'max-shrink' allows, so it is held."
                                    + " If the source is right, run `tideline produce --once --allow-deletes --table %s`.")
                            .formatted(deletes.get(), rows, channel.table().name()));
        }
    }

    /** By key where that is cheaper than one more scan. The sink gets other rows too. */
    private void readAgain(Suspects.Keys keys, RecordSink sink) throws SQLException {
        Selection table = channel.table();
        long most = table.isPageable() ? comparison.sourceRows() / LOOKUP_COST : 0;
        if (keys.count() == 0) {
            return;
        }
        if (keys.count() > most) {
            channel.source().scan(Condition.ALWAYS, sink);
            return;
        }
        RecordReader reader = new RecordReader(table.rows().schema());
        List<@Nullable String[]> rows = new ArrayList<>();
        try {
            keys.forEach(key -> {
                rows.add(reader.key(key));
                if (rows.size() == KEYS_PER_LOOKUP) {
                    lookUp(rows, sink);
                }
            });
            lookUp(rows, sink);
        } catch (Misfit | LookupFailed e) {
            // The topic has a key that the table could not hold, or the table cannot be read; a scan tells which.
            channel.source().scan(Condition.ALWAYS, sink);
        }
    }

    private void lookUp(List<@Nullable String[]> rows, RecordSink sink) {
        try {
            channel.source().lookUp(rows, sink);
            rows.clear();
        } catch (SQLException e) {
            throw new LookupFailed(e);
        }
    }

    private static final class LookupFailed extends RuntimeException {
        private static final long serialVersionUID = 1;

        LookupFailed(SQLException cause) {
            super(cause);
        }
    }
}
