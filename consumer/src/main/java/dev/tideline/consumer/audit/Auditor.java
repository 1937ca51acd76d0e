package dev.tideline.consumer.audit;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.diff.Budget;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Fenced;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Audits a running consumer's tables in the background, one at a time, within a share of one connection. */
public final class Auditor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);

    /** At most one table is looked at in this time. */
    private static final Duration TICK = Duration.ofMillis(200);

    private static final Duration SOONEST = Duration.ofSeconds(10);

    /** Hundreds of idle tables must stay cheap, so each one lengthens the round. */
    private static final Duration FOR_EACH_TABLE = Duration.ofMillis(500);

    private static final int GAP_FACTOR = 19;
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

    /** How long a transient error may last before it is reported. */
    private static final Duration TRANSIENT_FOR = Duration.ofMinutes(1);

    /** One table's turns. */
    private static final class Turns {
        final TableAudit audit;
        Instant next = Instant.now().plus(RETRY_AFTER);

        @Nullable
        Instant failingSince;

        Turns(TableAudit audit) {
            this.audit = audit;
        }
    }

    private final Target target;
    private final boolean full;
    private final Set<Route> repaired = new HashSet<>();
    private final Consumer<Error> fatal;
    private final Budget budget = new Budget();
    private final StreamFirst pace;
    private final Map<Route, Turns> turns = new HashMap<>();
    private final Thread thread = Threads.named("audit").newThread(this::work);
    private volatile Set<Route> routes = Set.of();

    /**
     * @param full begin by repairing each table
     * @param fatal hears of an error, such as a full heap, that ends the audits
     */
    public Auditor(Target target, boolean full, Consumer<Error> fatal) {
        this.full = full;
        this.fatal = fatal;
        this.target = target;
        this.pace = new StreamFirst(target.database().size() == 1);
    }

    /**
     * Tells it how the consumer stands. It starts with the first call.
     *
     * @param own the tables for this process to audit
     * @param backlog a load or a backlog is being applied
     * @param writing some table is being written
     */
    public void update(Set<Route> own, boolean backlog, boolean writing) {
        routes = own;
        pace.update(backlog, writing);
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    private void work() {
        try {
            while (true) {
                Threads.pause(TICK);
                pace.rest();
                follow(routes);
                turns.values().stream()
                        .filter(table -> table.next.isBefore(Instant.now()))
                        .min(Comparator.comparing(table -> table.next))
                        .ifPresent(this::take);
            }
        } catch (Postponed | Problem e) {
            LOG.debug("The audit has stopped", e);
        } catch (Error e) {
            fatal.accept(e);
        }
    }

    private void follow(Set<Route> own) {
        turns.keySet().stream().filter(route -> !own.contains(route)).forEach(route -> budget.release(route.source()));
        turns.keySet().retainAll(own);
        own.forEach(route -> turns.computeIfAbsent(route, added -> new Turns(new TableAudit(target, route))));
    }

    /** A table that is too large to compare in every round is probed in the others. */
    private void take(Turns table) {
        TableAudit audit = table.audit;
        Duration round = Collections.max(List.of(SOONEST, FOR_EACH_TABLE.multipliedBy(turns.size())));
        long began = System.nanoTime();
        Duration rested = pace.rested();
        try {
            pace.rest();
            AuditResult last = audit.lastOrFirst();
            pace.begin(last.since());
            TableAudit.Depth depth = depth(audit, last, round);
            AuditResult now = audit.run(depth, pace, false);
            tell(last, now);
            if (depth == TableAudit.Depth.REPAIR && !audit.isUnrepaired()) {
                repaired.add(audit.route());
            }
            table.failingSince = null;
            table.next = Instant.now().plus(round);
            if (now.compared() != null && due(now, round).isBefore(table.next)) {
                table.next = due(now, round);
            }
        } catch (Postponed | Fenced e) {
            LOG.debug("The audit of {} was postponed: {}", audit.route().source(), e.getMessage());
            table.next = Instant.now().plus(budget.interval(spent(began, rested), round));
        } catch (SQLException | RuntimeException e) {
            LOG.debug("The audit of {} failed", audit.route().source(), e);
            table.next = Instant.now()
                    .plus(budget.interval(spent(began, rested), table.failingSince == null ? RETRY_AFTER : round));
            failed(table, e);
        }
        // The budget spaces out each table's audits. This keeps those that fall due together apart too.
        Threads.pause(Collections.min(List.of(LONGEST_GAP, spent(began, rested).multipliedBy(GAP_FACTOR))));
    }

    private TableAudit.Depth depth(TableAudit audit, AuditResult last, Duration round) {
        boolean due =
                audit.isRewound() || last.failure() != null || !due(last, round).isAfter(Instant.now());
        if (full && !repaired.contains(audit.route()) && (due || !audit.isUnrepaired())) {
            return TableAudit.Depth.REPAIR;
        }
        if (due) {
            return TableAudit.Depth.COMPARE;
        }
        return last.compared() == null ? TableAudit.Depth.IF_QUICK : TableAudit.Depth.PROBE;
    }

    /** Logs a lasting finding once. */
    private static void tell(@Nullable AuditResult before, AuditResult now) {
        List<Finding> told = before == null ? List.of() : before.findings();
        now.findings().stream()
                .filter(finding -> !told.contains(finding))
                .forEach(finding -> LOG.warn("{}: {}", now.table(), finding.message()));
        if (!told.isEmpty() && now.findings().isEmpty()) {
            LOG.info("{} has passed its audit", now.table());
        }
    }

    private Duration spent(long began, Duration rested) {
        return Duration.ofNanos(System.nanoTime() - began).minus(pace.rested().minus(rested));
    }

    private Instant due(AuditResult last, Duration round) {
        Duration cost = Duration.ofMillis(last.millis());
        budget.claim(last.table(), cost, round);
        return last.since().plus(budget.interval(cost, round));
    }

    /** A first error may come from a table that is just being altered. */
    private void failed(Turns table, Exception error) {
        Instant since = table.failingSince;
        table.failingSince = since == null ? Instant.now() : since;
        boolean isTransient = error instanceof KafkaException
                || (error instanceof SQLException sql
                        && target.database().classify(sql).isPassing());
        if (since != null
                && !thread.isInterrupted()
                && (!isTransient || since.plus(TRANSIENT_FOR).isBefore(Instant.now()))) {
            try {
                tell(table.audit.last().orElse(null), table.audit.fail(error));
            } catch (RuntimeException e) {
                LOG.debug("Could not record that an audit failed", e);
            }
        }
    }

    @Override
    public void close() {
        pace.stop();
        thread.interrupt();
    }
}
