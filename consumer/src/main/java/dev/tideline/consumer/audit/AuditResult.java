package dev.tideline.consumer.audit;

import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one destination, as the state topic keeps it.
 *
 * @param destination the identity of the route that it is about
 * @param compared the last comparison; null if there has been none
 * @param since when that ended or, before the first, when the table was first seen loaded
 * @param millis what the next comparison is expected to take
 * @param unfed the destination's columns that the source no longer feeds
 * @param failure why the last attempt could not run
 * @param skipped why a table with these settings cannot be compared at all
 */
public record AuditResult(
        TableName table,
        String destination,
        @Nullable Compared compared,
        Instant since,
        long millis,
        List<String> unfed,
        @Nullable Finding failure,
        @Nullable String skipped) {

    /**
     * The outcome of one comparison.
     *
     * @param finding null if nothing differs
     * @param clean if nothing differs, stands for the table's content and its position in the topic
     * @param empty the table had no current rows
     */
    public record Compared(
            Differences found,
            @Nullable Finding finding,
            @Nullable String clean,
            boolean empty) {
        Compared unrepaired(Finding why) {
            return new Compared(found, why, null, empty);
        }
    }

    /** One for each table of a target. */
    public static Key<AuditResult> of(String target) {
        return new Key<>("audit/", AuditResult.class).under(target);
    }

    public Differences found() {
        return compared == null ? Differences.NONE : compared.found();
    }

    /** The rows that differ, if any do. */
    public Optional<Finding> rows() {
        return Optional.ofNullable(compared).map(Compared::finding);
    }

    public Optional<Finding> columns() {
        return unfed.isEmpty() ? Optional.empty() : Optional.of(Finding.unfed(unfed));
    }

    /** Why the rows are not known to be right. */
    Optional<Finding> doubt() {
        return rows().or(() -> Optional.ofNullable(failure));
    }

    /** Everything that it has to tell. */
    public List<Finding> findings() {
        return Stream.of(rows(), columns(), Optional.ofNullable(failure))
                .flatMap(Optional::stream)
                .toList();
    }

    /** One slow moment, such as a process's first, must not put a small table's next audit off for long. */
    AuditResult after(Compared comparison, Duration cost) {
        long charged = cost.toSeconds() < 10 ? Math.min(cost.toMillis(), Math.max(500, 4 * millis)) : cost.toMillis();
        return new AuditResult(table, destination, comparison, Instant.now(), charged, unfed, null, null);
    }

    /** A table that is no longer compared loses its last comparison. */
    AuditResult notCompared(@Nullable String why) {
        return new AuditResult(table, destination, null, since, millis, unfed, null, why);
    }

    AuditResult withUnfed(List<String> columns) {
        return new AuditResult(table, destination, compared, since, millis, columns, failure, skipped);
    }

    AuditResult failed(Finding cause) {
        return new AuditResult(table, destination, compared, since, millis, unfed, cause, skipped);
    }
}
