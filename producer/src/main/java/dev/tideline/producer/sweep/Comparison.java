package dev.tideline.producer.sweep;

import dev.tideline.common.Progress;
import dev.tideline.common.db.Condition;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.Spill;
import dev.tideline.common.format.Records;
import dev.tideline.producer.position.Ledger;
import dev.tideline.producer.publish.TopicLog;
import dev.tideline.producer.read.KeySet;
import dev.tideline.producer.read.ReadAgain;
import dev.tideline.producer.read.RecordSink;
import dev.tideline.producer.read.RecordSource;
import dev.tideline.producer.read.StartFilter;
import dev.tideline.producer.read.TableStopped;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The first half of a sweep: reads a table and its topic, and keeps the keys that differ. Polls may go on meanwhile. */
public final class Comparison implements AutoCloseable {
    private static final byte[] BEFORE_START = {1};
    private static final byte[] SKIPPED = {2};
    private static final int ROWS_PER_REPORT = 4096;

    private final Suspects suspects = new Suspects();
    private final Map<String, String> skipped = new TreeMap<>();

    /** The keys whose newest record or tombstone Tideline did not write. Compaction will keep that one, and drop ours. */
    private final KeySet overwritten = new KeySet();

    private final RecordSource source;
    private final StartFilter start;
    private final Progress.Task progress;
    private long sourceRows;
    private long topicRows;
    private long digest;
    private byte @Nullable [] repeated;
    private List<Long> ends = List.of();
    private Duration sourceTime = Duration.ZERO;
    private Duration time = Duration.ZERO;

    private Comparison(RecordSource source, StartFilter start, Progress.Task progress) {
        this.source = source;
        this.start = start;
        this.progress = progress;
    }

    /**
     * @param log null for a table that has no topic yet
     * @param clean an earlier {@link #fingerprint}. If it still holds, the topic need not be read
     */
    public static Comparison of(
            RecordSource source,
            StartFilter start,
            @Nullable TopicLog log,
            @Nullable String clean,
            Progress.Task progress)
            throws SQLException {
        Comparison comparison = new Comparison(source, start, progress);
        try (RowDiffer differ = new RowDiffer()) {
            comparison.run(differ, log, clean);
            return comparison;
        } catch (ReadAgain e) {
            comparison.close();
            return of(source, start, log, clean, progress);
        } catch (SQLException | RuntimeException e) {
            comparison.close();
            throw e;
        }
    }

    private void run(RowDiffer differ, @Nullable TopicLog log, @Nullable String clean) throws SQLException {
        long began = System.nanoTime();
        source.scan(Condition.ALWAYS, new RecordSink() {
            @Override
            public void accept(byte[] key, byte[] value, @Nullable String[] row) {
                expect(
                        differ,
                        key,
                        Records.hash(value),
                        start.excludes().test(row) ? BEFORE_START : RowDiffer.NO_PAYLOAD);
            }

            @Override
            public void skip(byte[] key, String reason, @Nullable String[] row) {
                expect(differ, key, Records.hash(key), SKIPPED);
                // One more than the ledger names, so that it knows of the rest.
                if (skipped.size() <= Ledger.MOST_SKIPPED && !start.excludes().test(row)) {
                    skipped.put(TableStopped.shown(key), reason);
                }
            }
        });
        progress.advance(sourceRows % ROWS_PER_REPORT);
        sourceTime = Duration.ofNanos(System.nanoTime() - began);
        ends = log == null ? ends : log.ends();
        if (!fingerprint().equals(clean)) {
            if (log != null) {
                feed(differ, log, ends, (key, ours) -> overwritten.set(key, !ours));
            }
            differ.pairs(this::judge);
        }
        time = Duration.ofNanos(System.nanoTime() - began);
    }

    /** Gives the differ a topic as its actual side. {@code seen} hears of each key, and whether its record is ours. */
    static void feed(RowDiffer differ, TopicLog log, List<Long> ends, BiConsumer<byte[], Boolean> seen) {
        log.read(log.starts(), ends, record -> {
            boolean ours = Records.schemaId(record) != null;
            seen.accept(record.key(), ours);
            // No target applies a record that Tideline did not write, and a tombstone for it could delete a row.
            if (!ours) {
                return;
            }
            if (record.value() == null) {
                differ.removed(record.key());
            } else {
                differ.actual(record.key(), Records.hash(record.value()), RowDiffer.NO_PAYLOAD);
            }
        });
    }

    private void expect(RowDiffer differ, byte[] key, long hash, byte[] note) {
        differ.expected(key, hash, note);
        digest += hash;
        if (++sourceRows % ROWS_PER_REPORT == 0) {
            progress.advance(ROWS_PER_REPORT);
        }
    }

    private void judge(RowDiffer.Pair pair) {
        Spill.Entry expected = pair.expected();
        topicRows += pair.actual() == null ? 0 : 1;
        // A scan that takes locks can meet a moving row twice, which a unique index shows to be no repeated key.
        if (pair.expectedCount() > 1 && !source.table().uniqueKey()) {
            repeated = pair.key();
        }
        byte[] note = expected == null ? RowDiffer.NO_PAYLOAD : expected.payload();
        boolean leftOut = Arrays.equals(note, SKIPPED) || (pair.actual() == null && Arrays.equals(note, BEFORE_START));
        boolean atRisk = pair.actual() != null && overwritten.contains(pair.key());
        if (!leftOut && (pair.differs() || atRisk)) {
            suspects.add(pair, atRisk);
        }
    }

    /** Stands for the table's content and the topic's, as they were read. */
    public String fingerprint() {
        return Long.toHexString(digest) + " " + sourceRows + " " + ends;
    }

    public long upserts() {
        return suspects.changed().count();
    }

    public long deletes() {
        return suspects.gone().count();
    }

    /** Stops the table if two rows have one key, since either would overwrite the other. */
    public void requireUniqueKeys() {
        if (repeated != null) {
            throw new TableStopped(
                    "More than one row has the key %s. Remove the repeat, or name a 'key' that is unique."
                            .formatted(TableStopped.shown(repeated)));
        }
    }

    Suspects suspects() {
        return suspects;
    }

    Map<String, String> skipped() {
        return skipped;
    }

    long sourceRows() {
        return sourceRows;
    }

    long topicRows() {
        return topicRows;
    }

    List<Long> ends() {
        return ends;
    }

    /** For how long it held a connection. */
    Duration sourceTime() {
        return sourceTime;
    }

    Duration time() {
        return time;
    }

    @Override
    public void close() {
        suspects.close();
    }
}
