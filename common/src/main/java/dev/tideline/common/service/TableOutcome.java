package dev.tideline.common.service;

import dev.tideline.common.model.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one worker did for one table.
 *
 * @param rejects rows that are still refused, from this run or earlier ones
 * @param problem why the table did not catch up, with the next step
 * @param exitCode 0 clean; 1 rejects or a stopped table; 2 wrong configuration; 3 a passing error that did not pass
 * @param unsweptSince the table's last sweep, if this run left its sweep for later, and with that its deletes
 */
public record TableOutcome(
        TableName table,
        long upserts,
        long deletes,
        long rejects,
        @Nullable String problem,
        int exitCode,
        @Nullable Instant unsweptSince) {
    public TableOutcome(
            TableName table, long upserts, long deletes, long rejects, @Nullable String problem, int exitCode) {
        this(table, upserts, deletes, rejects, problem, exitCode, null);
    }
}
