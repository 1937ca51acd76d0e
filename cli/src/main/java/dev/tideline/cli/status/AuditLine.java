package dev.tideline.cli.status;

import dev.tideline.consumer.audit.AuditResult;
import dev.tideline.consumer.audit.Differences;
import dev.tideline.consumer.audit.Finding;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the audit last found in one table of one target.
 *
 * @param at when its rows were last compared; null if they never were
 * @param problem why the last attempt could not run
 * @param skipped why a table with its settings cannot be compared
 */
public record AuditLine(
        @Nullable Instant at,
        long missing,
        long changed,
        long extra,
        long repeated,
        List<String> unfed,
        @Nullable String problem,
        @Nullable String skipped) {

    static AuditLine of(AuditResult result) {
        Differences found = result.found();
        Finding failure = result.failure();
        return new AuditLine(
                result.compared() == null ? null : result.since().truncatedTo(ChronoUnit.SECONDS),
                found.missing(),
                found.changed(),
                found.extra(),
                found.repeated(),
                result.unfed(),
                failure == null ? null : failure.reason(),
                result.skipped());
    }
}
