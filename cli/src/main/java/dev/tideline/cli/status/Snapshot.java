package dev.tideline.cli.status;

import dev.tideline.common.state.Service;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline at one moment. This is also what {@code status --json} prints. */
public record Snapshot(String pipeline, Instant at, List<Presence> services, List<Line> tables, List<Gap> gaps) {
    /**
     * One table on its way to one target.
     *
     * @param target null if no target takes the table
     * @param side {@code source} or {@code target}: where the state arises; null while all is well
     * @param captureLagSeconds how old a change in the source may be and still not be in the topic
     * @param applyLagSeconds the age of the oldest record that the target has yet to apply
     * @param published the topic's offsets, which count records and Kafka's commit markers
     * @param applied how many of them the target is past
     * @param audit null if the target has not looked at the table yet
     */
    public record Line(
            String table,
            String source,
            @Nullable String target,
            Standing state,
            @Nullable String side,
            @Nullable String reason,
            @Nullable String next,
            @Nullable String watermark,
            long captureLagSeconds,
            long applyLagSeconds,
            long published,
            long applied,
            @Nullable Instant lastSweep,
            int rejects,
            @Nullable AuditLine audit) {

        public @Nullable Instant lastAudit() {
            return audit == null ? null : audit.at();
        }

        public long lagSeconds() {
            return Math.max(captureLagSeconds, applyLagSeconds);
        }

        /** The service in which the state arises. */
        public Optional<Service> culprit() {
            return Optional.ofNullable(side)
                    .map(section -> new Service(section, section.equals("source") ? source : String.valueOf(target)));
        }
    }
}
