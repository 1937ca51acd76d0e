package dev.tideline.consumer.audit;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows in which a destination differs from its topic.
 *
 * @param extra rows that the topic has deleted
 * @param repeated versions that an {@code append} or {@code history} table holds more often than they were published
 */
public record Differences(long missing, long changed, long extra, long repeated) {
    public static final Differences NONE = new Differences(0, 0, 0, 0);

    /** Those that writing the topic's records again repairs. */
    long repairable() {
        return missing + changed + extra;
    }

    Differences withRepeated(long rows) {
        return new Differences(missing, changed, extra, rows);
    }

    /** Such as "2 rows are missing, 1 row is changed". */
    String describe() {
        return Stream.of(
                        rows(missing, "missing"),
                        rows(changed, "changed"),
                        rows(extra, "deleted in the topic but still there"),
                        rows(repeated, "repeated since its offsets were reset"))
                .flatMap(Optional::stream)
                .collect(joining(", "));
    }

    private static Optional<String> rows(long count, String how) {
        return count == 0
                ? Optional.empty()
                : Optional.of(String.format(Locale.ROOT, "%,d %s %s", count, count == 1 ? "row is" : "rows are", how));
    }
}
