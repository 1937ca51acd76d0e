package dev.tideline.producer.cdc.sqlserver;

import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far SQL Server's capture job has read, by the server's own clock.
 *
 * @param readTo what was committed before this time is in the change tables; null if the job has left no sign
 * @param watched the login can see the job's scans. Without that, an idle job leaves a sign only every five minutes
 * @param user the login's name in the database, quoted
 */
record CaptureJob(LocalDateTime now, @Nullable LocalDateTime readTo, boolean watched, String user) {
    private static final Logger LOG = LoggerFactory.getLogger(CaptureJob.class);

    /** Every table waits for the same job, and one warning speaks for them all. */
    private static final AtomicReference<String> LAST_WARNING = new AtomicReference<>("");

    private static final Duration SILENT_WATCHED = Duration.ofMinutes(1);
    private static final Duration SILENT_UNWATCHED = Duration.ofMinutes(11);
    /** Three times the job's usual pause. */
    private static final Duration BLIND_WAIT = Duration.ofSeconds(15);

    static CaptureJob read(Connection connection) throws SQLException {
        CaptureJob job = Sql.query(
                        connection,
                        """
                SELECT GETDATE(), (SELECT TOP 1 tran_end_time FROM cdc.lsn_time_mapping ORDER BY start_lsn DESC),
                  HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DATABASE STATE'), QUOTENAME(USER_NAME())""",
                        row -> new CaptureJob(
                                row.getObject(1, LocalDateTime.class),
                                row.getObject(2, LocalDateTime.class),
                                row.getBoolean(3),
                                row.getString(4)))
                .get(0);
        if (!job.watched) {
            return job;
        }
        // Only a scan that found nothing is sure to have reached the log's end.
        return Sql.query(connection, """
                SELECT TOP 1 end_time FROM sys.dm_cdc_log_scan_sessions
                WHERE session_id > 0 AND tran_count = 0 AND error_count = 0 AND end_time IS NOT NULL ORDER BY end_time DESC""", row -> row.getObject(1, LocalDateTime.class)).stream()
                .filter(scanned -> !job.hasRead(scanned))
                .map(scanned -> new CaptureJob(job.now, scanned, true, job.user))
                .findFirst()
                .orElse(job);
    }

    /** Whether the job has read what was committed at that time, or waiting any longer would not tell, which it warns of. */
    boolean isDoneWith(LocalDateTime time) {
        if (isKnownAt(time)) {
            return true;
        }
        boolean clockWentBack = now.isBefore(time);
        boolean givenUp = clockWentBack || (!watched && time.plus(BLIND_WAIT).isBefore(now));
        if (givenUp) {
            warn();
        }
        return givenUp;
    }

    /** Whether the job is known to have read what was committed at that time, or to have stopped. */
    boolean isKnownAt(LocalDateTime time) {
        return hasRead(time) || stalled() != null;
    }

    private void warn() {
        String warning =
                "Cannot tell whether SQL Server's capture job is idle or has stopped: it has %s. So a run that must catch up also reads each table in full.%s"
                        .formatted(
                                progress(),
                                watched
                                        ? ""
                                        : " To let Tideline tell, run: GRANT VIEW DATABASE STATE TO " + user + ";");
        if (!warning.equals(LAST_WARNING.getAndSet(warning))) {
            LOG.warn("{}", warning);
        }
    }

    @Nullable
    String stalled() {
        if (readTo != null
                && readTo.plus(watched ? SILENT_WATCHED : SILENT_UNWATCHED).isAfter(now)) {
            return null;
        }
        return "SQL Server's capture job has %s. Check that SQL Server Agent is running, and start the job with EXEC sys.sp_cdc_start_job."
                .formatted(progress());
    }

    private String progress() {
        return readTo == null
                ? "not read the log yet"
                : "read the log only up to " + readTo.truncatedTo(ChronoUnit.SECONDS) + ", server time";
    }

    private boolean hasRead(LocalDateTime time) {
        return readTo != null && readTo.isAfter(time);
    }
}
