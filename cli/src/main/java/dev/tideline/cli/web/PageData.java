package dev.tideline.cli.web;

import dev.tideline.cli.status.Gap;
import dev.tideline.cli.status.PastRun;
import dev.tideline.cli.status.Presence;
import dev.tideline.cli.status.Snapshot;
import dev.tideline.cli.status.Standing;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page is told. It has no watermarks, since those are values of rows, and its texts pass {@link SafeText}. */
record PageData(
        String pipeline,
        Instant at,
        List<Presence> services,
        List<Table> tables,
        List<Gap> gaps,
        List<History.Point> history,
        List<PastRun> runs) {
    private static final int RUNS = 8;
    private static final int FAILED_RUNS = 4;

    record Table(
            String table,
            @Nullable String target,
            Standing state,
            @Nullable String reason,
            @Nullable String next,
            long captureLag,
            long applyLag,
            long backlog,
            @Nullable Instant lastSweep,
            @Nullable Instant lastAudit,
            @Nullable String notAudited,
            int rejects) {}

    /** A few failures stay in view, however many runs have succeeded since. */
    static PageData of(Snapshot snapshot, List<History.Point> history, List<PastRun> runs) {
        List<PastRun> shown = Stream.concat(
                        runs.stream().limit(RUNS),
                        runs.stream().filter(run -> run.error() != null).limit(FAILED_RUNS))
                .distinct()
                .map(PageData::run)
                .toList();
        return new PageData(
                snapshot.pipeline(),
                snapshot.at(),
                snapshot.services(),
                snapshot.tables().stream().map(PageData::table).toList(),
                snapshot.gaps(),
                history,
                shown);
    }

    private static Table table(Snapshot.Line line) {
        return new Table(
                line.table(),
                line.target(),
                line.state(),
                line.reason() == null ? null : SafeText.reason(line.reason()),
                line.next() == null ? null : SafeText.next(Objects.toString(line.reason(), ""), line.next()),
                line.captureLagSeconds(),
                line.applyLagSeconds(),
                line.target() == null ? 0 : line.published() - line.applied(),
                line.lastSweep(),
                line.lastAudit(),
                line.audit() == null ? null : line.audit().skipped(),
                line.rejects());
    }

    private static PastRun run(PastRun run) {
        return new PastRun(
                run.table(),
                run.id(),
                run.kind(),
                run.started(),
                run.ended(),
                run.outcome(),
                run.upserts(),
                run.deletes(),
                run.error() == null ? null : SafeText.reason(run.error()));
    }
}
