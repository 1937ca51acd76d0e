package dev.tideline.cli.status;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.Durations;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.audit.AuditResult;
import dev.tideline.consumer.audit.Finding;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state with its reason and next step. Its rules decide what a table's two services add up to. */
record Diagnosis(
        Standing state,
        @Nullable String side,
        @Nullable String reason,
        @Nullable String next) {
    /** A record that has waited less than this is simply on its way. */
    private static final Duration BEHIND_AFTER = Duration.ofSeconds(10);

    static final Diagnosis IDLE = new Diagnosis(Standing.IDLE, null, null, null);

    /** A producer withdraws the status of a table that it no longer lists, and has yet to give one for a new table. */
    static Diagnosis ofSource(Presence producer, @Nullable TableStatus status, boolean loaded) {
        if (status == null && loaded) {
            return new Diagnosis(
                    Standing.RETIRED,
                    "source",
                    "The producer no longer lists this table. Its topic and its copies are kept.",
                    null);
        }
        if (status != null && status.state() == TableStatus.State.IDLE && status.behindSince() != null) {
            return of(
                    producer,
                    new Diagnosis(
                            Standing.BEHIND,
                            "source",
                            requireNonNullElse(
                                    status.reason(),
                                    "The producer is working through a backlog in the database's log."),
                            requireNonNullElse(
                                    status.next(),
                                    "If the lag keeps growing, split the tables among producers with source.name.")));
        }
        return of(
                producer,
                status == null
                        ? new Diagnosis(Standing.LOADING, "source", "Its first load is under way.", null)
                        : reported("source", status));
    }

    static Diagnosis ofTarget(Presence consumer, TableStatus status, Duration lag) {
        Diagnosis behind = new Diagnosis(
                Standing.BEHIND,
                "target",
                "The target has yet to apply records from %s ago."
                        .formatted(Durations.format(lag.truncatedTo(ChronoUnit.SECONDS))),
                "If the lag keeps growing, look for locks in the target, raise target.connections or start another consumer.");
        return of(consumer, reported("target", status).orWorse(lag.compareTo(BEHIND_AFTER) > 0 ? behind : IDLE));
    }

    /** What an audit found stands until the next one, whether or not the consumer runs. */
    static Diagnosis ofAudit(AuditResult audit) {
        List<Finding> findings = audit.findings();
        if (findings.isEmpty()) {
            return IDLE;
        }
        return new Diagnosis(
                audit.rows().or(audit::columns).isPresent() ? Standing.DIFFERS : Standing.UNAUDITED,
                "target",
                findings.stream().map(Finding::reason).collect(joining(" ")),
                findings.stream().map(Finding::next).collect(joining(" ")));
    }

    /** The source's side speaks for both when they are level, since it comes first. A first load explains a backlog. */
    Diagnosis orWorse(Diagnosis other) {
        boolean explained =
                other.state == Standing.IDLE || (state == Standing.LOADING && other.state == Standing.BEHIND);
        return explained || state.compareTo(other.state) >= 0 ? this : other;
    }

    private static Diagnosis reported(String side, TableStatus status) {
        return status.state() == TableStatus.State.IDLE
                ? IDLE
                : new Diagnosis(Standing.of(status.state()), side, status.reason(), status.next());
    }

    /** A fault that a service met before it ended still stands, and says more than its absence does. */
    private static Diagnosis of(Presence service, Diagnosis last) {
        if (service.active() > 0) {
            return last;
        }
        String start = "Start it with %s.".formatted(service.command());
        if (last.state.isStuck()) {
            return new Diagnosis(
                    last.state,
                    last.side,
                    "The %s is not running, and this is its last report. %s".formatted(service.title(), last.reason),
                    last.next);
        }
        if (service.standby() > 0) {
            return new Diagnosis(
                    Standing.NOT_RUNNING,
                    service.section(),
                    "The %s has a process, but none is at work.".formatted(service.title()),
                    "A standby takes over within seconds. If it does not, its log says why.");
        }
        return new Diagnosis(
                Standing.NOT_RUNNING,
                service.section(),
                (service.died() ? "The %s went silent without stopping." : "The %s is not running.")
                        .formatted(service.title()),
                service.died() ? "Read the end of its log. " + start : start);
    }
}
