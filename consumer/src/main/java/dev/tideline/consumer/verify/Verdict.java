package dev.tideline.consumer.verify;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * How one table compares.
 *
 * @param rows in the source
 * @param unproven busy rows that could be shown neither equal nor different
 * @param unreadable rows with a value that cannot be read from the source
 * @param repeated versions that the target holds more often than they were published
 * @param unfed the target's columns that the source no longer feeds
 * @param samples a few of the rows that differ
 */
public record Verdict(
        long rows,
        long missing,
        long extra,
        long changed,
        long unproven,
        long unreadable,
        long repeated,
        List<String> unfed,
        List<Sample> samples) {
    static final int SAMPLES = 10;

    /** How a row differs. */
    public enum Difference {
        MISSING,
        EXTRA,
        CHANGED,
        UNPROVEN,
        UNREADABLE
    }

    /**
     * One row that differs.
     *
     * @param key as in a record; for a table that is compared by content, a hash of that
     * @param columns those that differ, or that the target cannot hold
     */
    public record Sample(Difference difference, String key, List<String> columns) {}

    /** Those that a repair can put right. */
    public long differences() {
        return missing + extra + changed;
    }

    /** Whether the table has been shown to be equal. */
    public boolean isEqual() {
        return differences() + unproven + unreadable + repeated == 0 && unfed.isEmpty();
    }

    Verdict with(long repeats, List<String> unfedColumns) {
        return new Verdict(rows, missing, extra, changed, unproven, unreadable, repeats, unfedColumns, samples);
    }

    /** Counts differences as they are found. */
    static final class Builder {
        private final long[] counts = new long[Difference.values().length];
        private final List<Sample> samples = new ArrayList<>();

        @SuppressWarnings("EnumOrdinal")
        void add(Difference difference, long rows, Supplier<Sample> sample) {
            counts[difference.ordinal()] += rows;
            if (rows > 0 && samples.size() < SAMPLES) {
                samples.add(sample.get());
            }
        }

        Verdict build(long rows) {
            samples.sort(Comparator.comparing(Sample::difference)
                    .thenComparingInt(sample -> sample.key().length())
                    .thenComparing(Sample::key));
            return new Verdict(rows, counts[0], counts[1], counts[2], counts[3], counts[4], 0, List.of(), samples);
        }
    }
}
