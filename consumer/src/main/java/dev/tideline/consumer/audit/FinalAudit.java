package dev.tideline.consumer.audit;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.diff.Budget;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.reload.RejectActions;
import dev.tideline.consumer.write.Written;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The audits of a command that has caught up. Like its sweeps, they cover the tables that are in doubt or due, and as
 * many others as fit in a little time. With {@code --full} they cover and repair every table.
 */
public final class FinalAudit {
    private static final Logger LOG = LoggerFactory.getLogger(FinalAudit.class);
    private static final Duration TO_SPARE = Duration.ofSeconds(3);

    /** A first load is not made to wait for a second reading, unless that takes no time to speak of. */
    private static final Duration TO_SPARE_AFTER_A_LOAD = Duration.ofMillis(300);

    private static final int SMALL_LOAD = 10_000;

    private static final Duration SOONEST_DUE = Duration.ofMinutes(10);

    private final Target target;
    private final boolean full;
    private final Pace pace;
    private final Budget budget = new Budget();
    private final long began = System.nanoTime();

    public FinalAudit(Target target, boolean full, BooleanSupplier stopping) {
        this.target = target;
        this.full = full;
        this.pace = () -> {
            if (stopping.getAsBoolean()) {
                throw new Postponed("the command is stopping");
            }
        };
    }

    /**
     * Returns the outcomes with what the audits have found and repaired.
     *
     * @param own the tables that no other consumer audits
     */
    public List<TableOutcome> run(List<TableOutcome> outcomes, Collection<Published> tables, Set<Route> own) {
        target.pipeline().state().refresh();
        Map<TableName, TableOutcome> caughtUp = outcomes.stream()
                .filter(outcome -> outcome.problem() == null)
                .collect(Collectors.toMap(TableOutcome::table, outcome -> outcome));
        Map<TableName, TableAudit> audits = new LinkedHashMap<>();
        tables.stream()
                .filter(table ->
                        caughtUp.containsKey(table.name()) && table.state().loaded())
                .map(table -> new TableAudit(target, table.route()))
                .map(audit -> Map.entry(audit.last().map(AuditResult::since).orElse(Instant.MIN), audit))
                .sorted(Map.Entry.comparingByKey())
                .forEach(oldest -> audits.put(oldest.getValue().route().source(), oldest.getValue()));
        audits.values().stream()
                .filter(audit -> full || own.contains(audit.route()))
                .forEach(audit ->
                        audit(audit, requireNonNull(caughtUp.get(audit.route().source()))));
        long leftForLater = audits.values().stream()
                .filter(audit -> own.contains(audit.route()) && audit.isPending())
                .count();
        if (leftForLater > 0) {
            LOG.info(
                    "The audit of {} of {} tables is left for a later run. --full audits them all.",
                    leftForLater,
                    audits.size());
        }
        Map<TableName, Written> retried = settle(tables, audits);
        return outcomes.stream()
                .map(outcome -> Optional.ofNullable(audits.get(outcome.table()))
                        .map(audit -> amend(outcome, audit, retried.getOrDefault(outcome.table(), Written.NOTHING)))
                        .orElse(outcome))
                .toList();
    }

    private void audit(TableAudit audit, TableOutcome applied) {
        Optional<AuditResult> known = audit.last();
        boolean justLoaded = known.isEmpty() && applied.upserts() > 0;
        Duration left = (justLoaded ? TO_SPARE_AFTER_A_LOAD : TO_SPARE).minusNanos(System.nanoTime() - began);
        if (full) {
            audit.attempt(TableAudit.Depth.REPAIR, pace);
        } else if (audit.isRewound() || known.filter(this::isOwed).isPresent()) {
            audit.attempt(TableAudit.Depth.COMPARE, pace);
        } else if (!left.isNegative()
                || known.filter(last -> !last.findings().isEmpty()).isPresent()) {
            audit.attempt(
                    justLoaded && applied.upserts() > SMALL_LOAD ? TableAudit.Depth.PROBE : TableAudit.Depth.IF_QUICK,
                    pace);
        }
    }

    private boolean isOwed(AuditResult last) {
        return last.failure() != null
                || last.since()
                        .plus(budget.interval(Duration.ofMillis(last.millis()), SOONEST_DUE))
                        .isBefore(Instant.now());
    }

    /** A repaired row may need one that the repair of a later table brings, or takes away. */
    private Map<TableName, Written> settle(Collection<Published> tables, Map<TableName, TableAudit> audits) {
        Map<TableName, Written> retried = new HashMap<>();
        for (long before = 0, rows = rows(audits, retried);
                rows > before;
                before = rows, rows = rows(audits, retried)) {
            target.rejects().catchUp();
            for (Published table : tables) {
                TableAudit audit = audits.get(table.name());
                if (audit != null && audit.isUnrepaired()) {
                    audit.attempt(TableAudit.Depth.REPAIR, pace);
                }
                if (audit != null && target.rejects().count(table.name()) > 0) {
                    retried.merge(table.name(), retry(table), Written::plus);
                }
            }
        }
        target.rejects().catchUp();
        return retried;
    }

    private Written retry(Published table) {
        try {
            Written written = new RejectActions(target).retry(table, Reject::waiting);
            return new Written(written.upserts(), written.deletes(), List.of());
        } catch (SQLException | Pause | Fenced e) {
            LOG.debug("The waiting rows of {} stay rejects", table.name(), e);
            return Written.NOTHING;
        }
    }

    private static long rows(Map<TableName, TableAudit> audits, Map<TableName, Written> retried) {
        return Stream.concat(audits.values().stream().map(TableAudit::written), retried.values().stream())
                .mapToLong(Written::rows)
                .sum();
    }

    /** A column that is no longer fed is told, but every row has still caught up. */
    private TableOutcome amend(TableOutcome outcome, TableAudit audit, Written retried) {
        Optional<AuditResult> result = audit.last();
        result.flatMap(AuditResult::columns)
                .ifPresent(finding -> LOG.warn("{}: {}", outcome.table(), finding.message()));
        String problem =
                result.flatMap(AuditResult::doubt).map(Finding::message).orElse(null);
        Written written = audit.written().plus(retried);
        int rejects = target.rejects().count(outcome.table());
        return new TableOutcome(
                outcome.table(),
                outcome.upserts() + written.upserts(),
                outcome.deletes() + written.deletes(),
                rejects,
                problem,
                problem != null || rejects > 0 ? 1 : 0);
    }
}
