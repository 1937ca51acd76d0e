package dev.tideline.consumer.audit;

import dev.tideline.common.config.Audit;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Sql;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Commit;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.position.Position;
import dev.tideline.consumer.position.Rewind;
import dev.tideline.consumer.reload.Respellings;
import dev.tideline.consumer.write.Written;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Audits one table, and keeps the result in Kafka. For one thread at a time. */
public final class TableAudit {
    private static final Logger LOG = LoggerFactory.getLogger(TableAudit.class);

    /** A quick audit that finds nothing new is seldom recorded, so that an idle table leaves the state topic alone. */
    private static final Duration SAVE_EVERY = Duration.ofMinutes(5);

    private static final Duration QUICK = Duration.ofSeconds(1);
    private static final int GUESSED_RECORDS_PER_MILLI = 200;

    /** How much to do. */
    enum Depth {
        /** Check the columns, and compare the rows only if the table has been emptied. */
        PROBE,
        /** Compare the rows if that is likely to be quick, and else probe. */
        IF_QUICK,
        COMPARE,
        /** Compare, and repair whatever the table's {@code audit} says, short of {@code never}. */
        REPAIR
    }

    private final Target target;
    private final Route route;
    private final StateStore state;
    private final Key<AuditResult> key;
    private @Nullable AuditResult unsaved;
    private Written written = Written.NOTHING;
    private boolean unrepaired;
    private boolean hasCompared;

    TableAudit(Target target, Route route) {
        this.target = target;
        this.route = route;
        this.state = target.pipeline().state();
        this.key = AuditResult.of(target.name()).of(route.source());
    }

    /** Audits a table that a command has written, if it was in doubt, so that a repair shows at once. */
    public static void recheck(Target target, Route route) {
        TableAudit audit = new TableAudit(target, route);
        if (audit.stored().filter(known -> !known.findings().isEmpty()).isPresent()) {
            audit.attempt(Depth.COMPARE, Pace.FULL_SPEED);
        }
    }

    Route route() {
        return route;
    }

    /** What its repairs have written. */
    Written written() {
        return written;
    }

    /** The newest result, whoever found it; empty if the table has never been seen loaded. */
    Optional<AuditResult> last() {
        Optional<AuditResult> stored = stored();
        AuditResult own = unsaved;
        return own != null
                        && stored.filter(other -> other.since().isAfter(own.since()))
                                .isEmpty()
                ? Optional.of(own)
                : stored;
    }

    /** The same, or else the result that a table starts with: its load stands in for the first comparison. */
    AuditResult lastOrFirst() {
        return last().orElseGet(() -> {
            unsaved = new AuditResult(
                    route.source(),
                    route.identity(),
                    null,
                    Instant.now(),
                    records(published()) / GUESSED_RECORDS_PER_MILLI,
                    List.of(),
                    null,
                    null);
            return unsaved;
        });
    }

    /** Whether the table can be compared, and this audit has not done that yet. */
    boolean isPending() {
        return !hasCompared && route.settings().audit() != Audit.NEVER && whyNotComparable() == null;
    }

    /** Whether its last repair was rolled back. */
    boolean isUnrepaired() {
        return unrepaired;
    }

    /** Whether records have been applied twice, and no audit has counted them yet. */
    boolean isRewound() {
        return route.keepsVersions()
                && route.settings().audit() != Audit.NEVER
                && !route.isDated()
                && last().filter(known -> known.found().repeated() > 0).isEmpty()
                && !Rewind.of(state, target.name(), route).isEmpty();
    }

    /** Runs it for a command, where any failure is the result. Returns empty if it was postponed. */
    Optional<AuditResult> attempt(Depth depth, Pace pace) {
        try {
            return Optional.of(run(depth, pace, true));
        } catch (Postponed | Fenced e) {
            LOG.debug("The audit of {} was postponed: {}", route.source(), e.getMessage());
            return Optional.empty();
        } catch (SQLException | RuntimeException e) {
            LOG.debug("The audit of {} failed", route.source(), e);
            return Optional.of(fail(e));
        }
    }

    /** @param exact record even a quick comparison that finds nothing new */
    AuditResult run(Depth depth, Pace pace, boolean exact) throws SQLException {
        Published table = published();
        AuditResult known = lastOrFirst();
        String skipped = whyNotComparable();
        if (skipped != null || route.settings().audit() == Audit.NEVER) {
            boolean mayBeUnfed =
                    skipped == null && state.schemasOf(table.name()).size() > 1;
            return save(
                    known.notCompared(route.settings().audit() == Audit.NEVER ? null : skipped)
                            .withUnfed(mayBeUnfed && !route.isDated() ? unfed(open(table)) : List.of()),
                    false);
        }
        Optional<AuditResult> stored = stored();
        long began = System.nanoTime();
        Duration rested = pace.rested();
        Copy copy = open(table);
        known = known.withUnfed(unfed(copy));
        boolean probe = depth == Depth.PROBE || (depth == Depth.IF_QUICK && !isQuick(table, copy, known));
        if (probe && !isNewlyEmpty(copy, known)) {
            return save(known, false);
        }
        boolean repairs = depth == Depth.REPAIR || route.settings().audit() == Audit.REPAIR;
        AuditResult.Compared compared = compare(table, copy, pace, known.compared(), !repairs);
        Duration cost =
                Duration.ofNanos(System.nanoTime() - began).minus(pace.rested().minus(rested));
        if (depth != Depth.REPAIR && compared.finding() != null && isOvertaken(stored)) {
            throw new Postponed("a command has audited it meanwhile");
        }
        unrepaired = false;
        if (compared.found().repairable() > 0 && repairs) {
            compared = repair(table, copy, pace, compared);
        }
        hasCompared = true;
        return save(known.after(compared, cost), exact);
    }

    /** A long comparison may have read rows that a replay has since put right. */
    private boolean isOvertaken(Optional<AuditResult> before) {
        return before.flatMap(AuditResult::rows).isPresent()
                && stored().flatMap(AuditResult::rows).isEmpty();
    }

    /** Records that the audit cannot run. What it last found stands. */
    AuditResult fail(Exception error) {
        AuditResult known = last().orElseGet(() ->
                new AuditResult(route.source(), route.identity(), null, Instant.now(), 0, List.of(), null, null));
        return save(known.failed(Finding.failure(error)), false);
    }

    /** @param confirm look a second time at new differences, as a repair does by itself */
    private AuditResult.Compared compare(
            Published table, Copy copy, Pace pace, AuditResult.@Nullable Compared before, boolean confirm)
            throws SQLException {
        PublishedRows published = new PublishedRows(target.pipeline(), table.state(), copy);
        List<Rewind> rewinds = route.keepsVersions() ? Rewind.of(state, target.name(), route) : List.of();
        List<Long> applied = applied(table);
        Respellings.Session session = Respellings.Session.of(target.database());
        Comparison comparison = new Comparison(target, table, copy.layout(), published, applied);
        Differences found = comparison.run(copy.pages(pace), session, pace, before == null ? null : before.clean());
        if (confirm
                && found.repairable() > 0
                && (before == null || !found.equals(before.found().withRepeated(0)))) {
            // A scan that takes locks can miss a row that moves, and a command may have been writing the table.
            comparison = new Comparison(target, table, copy.layout(), published, applied(table));
            found = comparison.run(copy.pages(pace), session, pace, null);
        }
        if (!rewinds.isEmpty()) {
            found = found.withRepeated(Repeats.count(copy, published, pace));
            if (found.repeated() == 0) {
                rewinds.stream()
                        .filter(rewind -> rewind.partition() >= applied.size()
                                || applied.get(rewind.partition()) >= rewind.until())
                        .forEach(rewind -> rewind.forget(state, target.name(), route));
            }
        }
        return found.equals(Differences.NONE)
                ? new AuditResult.Compared(found, null, comparison.fingerprint(), comparison.wasEmpty())
                : new AuditResult.Compared(found, Finding.of(route, found), null, comparison.wasEmpty());
    }

    /** Returns what differs afterwards. */
    private AuditResult.Compared repair(Published table, Copy copy, Pace pace, AuditResult.Compared compared)
            throws SQLException {
        Finding finding = Finding.of(route, compared.found());
        unrepaired = true;
        try {
            Written repaired = new Refill(target, table, copy).run(pace);
            unrepaired = false;
            written = new Written(
                    written.upserts() + repaired.upserts(), written.deletes() + repaired.deletes(), List.of());
            if (repaired.rows() > 0) {
                LOG.warn("{}: {} The audit has written them again.", route.source(), finding.reason());
            }
        } catch (Pause e) {
            return compared.unrepaired(
                    new Finding(finding.reason() + " It could not be repaired. " + e.reason(), e.next()));
        } catch (SQLException e) {
            String cause = " It could not be repaired. The target says: " + Sql.message(e) + ".";
            return compared.unrepaired(new Finding(finding.reason() + cause, finding.next()));
        }
        return compare(table, copy, pace, null, true);
    }

    private AuditResult save(AuditResult result, boolean exact) {
        Optional<AuditResult> stored = stored();
        List<Finding> told = stored.map(AuditResult::findings).orElse(List.of());
        unsaved = result;
        if (stored.isEmpty()
                || !told.equals(result.findings())
                || !Objects.equals(stored.get().skipped(), result.skipped())
                || (stored.get().compared() == null) != (result.compared() == null)
                || (result.since().isAfter(stored.get().since())
                        && (exact
                                || result.millis() >= QUICK.toMillis()
                                || stored.get().since().plus(SAVE_EVERY).isBefore(result.since())))) {
            state.put(key, result);
        }

        return result;
    }

    private Optional<AuditResult> stored() {
        return state.get(key).filter(result -> result.destination().equals(route.identity()));
    }

    private @Nullable String whyNotComparable() {
        if (route.settings().upsertSql() != null) {
            return "Its `upsert-sql` decides what a row becomes.";
        }
        return route.isDated() && route.settings().mode() != Mode.OVERWRITE
                ? "Each run has a table of its own, and none of them holds the whole topic."
                : null;
    }

    private Published published() {
        return new Published(
                route,
                state.get(Key.TABLES.of(route.source()))
                        .filter(TableState::loaded)
                        .orElseThrow(() -> new Postponed("its first load has not ended")));
    }

    private Copy open(Published table) throws SQLException {
        Run run = route.isDated() ? state.newestRun(route.source()).orElse(null) : null;
        if (route.isDated()
                && (run == null
                        || run.ended() == null
                        || applied(table).get(0) < run.ends().get(0))) {
            throw new Postponed("its newest run has not been applied");
        }
        return Copy.of(
                target.database(), route, run, state.schemaOf(table.state()), () -> state.schemasOf(table.name()));
    }

    private List<String> unfed(Copy copy) {
        return copy.unfed(() -> state.schemasOf(route.source()));
    }

    /** Goes by the table's size, since the time of a small audit is mostly that of starting up. */
    private boolean isQuick(Published table, Copy copy, AuditResult known) throws SQLException {
        long rows = target.database()
                .read(connection -> target.database()
                        .catalog()
                        .estimateRows(connection, copy.layout().destination()));
        return Math.max(rows, records(table)) / GUESSED_RECORDS_PER_MILLI < QUICK.toMillis()
                && known.millis() < QUICK.toMillis() * 10;
    }

    private long records(Published table) {
        return applied(table).stream().mapToLong(offset -> offset).sum();
    }

    /** A truncated table shows without a scan. One that was empty when it was last compared has no news. */
    private boolean isNewlyEmpty(Copy copy, AuditResult known) throws SQLException {
        AuditResult.Compared compared = known.compared();
        return (compared == null || !compared.empty()) && !target.database().read(copy::hasRows);
    }

    /** The group's offsets, which the target has reached or passed whichever consumers hold the partitions. */
    private List<Long> applied(Published table) {
        List<TopicPartition> partitions = table.topic().allPartitions();
        Map<TopicPartition, Commit> commits = target.group().commits(partitions);
        return partitions.stream()
                .map(partition -> Optional.ofNullable(commits.get(partition))
                        .filter(commit -> !commit.isForAnother(route))
                        .map(Commit::position)
                        .filter(position ->
                                position.topicId().equals(table.topic().id()))
                        .map(Position::offset)
                        .orElse(0L))
                .toList();
    }
}
