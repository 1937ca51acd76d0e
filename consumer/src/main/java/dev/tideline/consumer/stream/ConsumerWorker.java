package dev.tideline.consumer.stream;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableStatus;
import dev.tideline.common.state.TableStatus.State;
import dev.tideline.consumer.audit.Auditing;
import dev.tideline.consumer.audit.Auditor;
import dev.tideline.consumer.audit.FinalAudit;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Handover;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a pipeline's topics to one target, sharing the partitions with any other consumer of the same name. */
public final class ConsumerWorker implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerWorker.class);
    private static final Duration REPORT_EVERY = Duration.ofMillis(250);

    private static final String UNPUBLISHED =
            "target.tables names it, but the pipeline has not published it. Check its name, and that the producer has run.";

    private final Target target;
    private final TableFilter filter;
    private final boolean alone;
    private final Auditing auditing;
    private final Auditor auditor;
    private final Roster roster;
    private final Tally tally = new Tally();
    private final Relatives relatives;
    private final ExecutorService appliers;

    /** Tables that wait for locks take turns at one connection, and leave the others free. */
    private final ExecutorService contended = Executors.newSingleThreadExecutor(Threads.named("contended"));

    private final AtomicBoolean handedOver = new AtomicBoolean();
    private final Set<TableName> reported = new HashSet<>();
    private Set<Lane> reportedLanes = Set.of();
    private Set<Route> audited = Set.of();
    private Instant reportedAt = Instant.MIN;
    private volatile boolean finishing;
    private volatile boolean stopping;
    private volatile boolean draining;
    private volatile @Nullable Error fatal;

    /** If it runs {@code alone}, no producer beside it checks the filter. */
    public ConsumerWorker(Target target, TableFilter filter, boolean alone, Auditing auditing) throws SQLException {
        this.target = target;
        this.filter = filter;
        this.alone = alone;
        this.auditing = auditing;
        this.auditor = new Auditor(target, auditing.full(), error -> fatal = error);
        this.roster = new Roster(target, filter);
        this.relatives = new Relatives(target, () -> roster.byTopic().values(), () -> finishing);
        this.appliers = Executors.newFixedThreadPool(target.database().size(), Threads.named("apply"));
    }

    @Override
    public List<TableOutcome> run() {
        List<TableOutcome> outcomes = consume();
        // By now the group has every offset, and waits for nothing from this process.
        return auditing.atEnd() && !stopping
                ? new FinalAudit(target, auditing.full(), () -> stopping)
                        .run(outcomes, roster.byTopic().values(), audited)
                : outcomes;
    }

    private List<TableOutcome> consume() {
        StateStore state = target.pipeline().state();
        Runnable unwatch = state.watch(Handover.of(target.name()), () -> handedOver.set(true));
        // A short wait, because a partition that resumes cannot be fetched until the fetch under way returns.
        Map<String, Object> settings = Map.of("group.id", target.group().name(), "fetch.max.wait.ms", 100);
        try (Reporter reporter = new Reporter(state, target.service(), Heartbeat.ACTIVE, filter.patterns());
                Lanes lanes = new Lanes(target.pipeline().cluster().newConsumer(settings), this::laneFor)) {
            try {
                return serve(lanes, reporter);
            } finally {
                auditor.close();
                drain(lanes);
                report(lanes, reporter);
            }
        } finally {
            unwatch.run();
        }
    }

    private List<TableOutcome> serve(Lanes lanes, Reporter reporter) {
        LOG.debug("Applying {} to target {}", target.pipeline().names().pipeline(), target.name());
        CatchUp catchUp = null;
        if (alone && !finishing) {
            roster.unpublished().forEach(name -> LOG.info("Waiting for a producer to publish {}", name));
        }
        while (!stopping) {
            if (fatal != null) {
                throw fatal;
            }
            if (finishing && catchUp == null) {
                target.pipeline().state().catchUp();
                tend(lanes);
                catchUp = new CatchUp(target, tally, roster.byTopic().values());
                lanes.all().values().forEach(Lane::tryAgain);
            }

            boolean busy = tend(lanes);
            if (catchUp != null && catchUp.isDone(lanes)) {
                audited = Workload.audited(lanes);
                return outcomes(catchUp);
            }
            if (reportedAt.plus(REPORT_EVERY).isBefore(Instant.now())) {
                target.requireBound();
                report(lanes, reporter);
                tellAuditor(lanes);
            }
            poll(lanes, Duration.ofMillis(busy || finishing ? 5 : 50));
        }
        return List.of();
    }

    private void tellAuditor(Lanes lanes) {
        if (auditing.inBackground()) {
            Workload workload =
                    new Workload(target, lanes.all().values(), roster.byTopic().values());
            auditor.update(Workload.audited(lanes), workload.hasBacklog(), workload.isWriting());
        }
    }

    private void poll(Lanes lanes, Duration timeout) {
        try {
            lanes.poll(timeout);
        } catch (KafkaException e) {
            Problem problem = Cluster.explain(e);
            if (finishing || problem.isUsage()) {
                throw problem;
            }
            LOG.warn("{} Trying again.", problem.getMessage());
            Threads.pause(Duration.ofSeconds(1));
        }
    }

    /** Gives each lane that has work to a thread. Returns whether any is being worked on. */
    private boolean tend(Lanes lanes) {
        if (roster.update(finishing)) {
            lanes.follow(roster.byTopic());
        }
        if (handedOver.getAndSet(false)) {
            lanes.all()
                    .forEach((partition, lane) -> target.pipeline()
                            .state()
                            .get(Handover.of(target.name()).of(partition))
                            .ifPresent(handover -> lane.distrust()));
        }
        boolean busy = false;
        for (Lane lane : lanes.all().values()) {
            dispatch(lane);
            busy |= lane.isBusy();
        }
        return busy;
    }

    private void dispatch(Lane lane) {
        if (!stopping && !draining && lane.acquire()) {
            (lane.isContended() ? contended : appliers).execute(() -> {
                try {
                    lane.work(stopping || draining);
                    dispatch(lane);
                } catch (Error e) {
                    fatal = e;
                }
            });
        }
    }

    private Optional<Lane> laneFor(TopicPartition partition, Feed feed) {
        return Optional.ofNullable(roster.byTopic().get(partition.topic()))
                .filter(table -> partition.partition() < table.topic().partitions())
                .map(table -> new Lane(target, table, partition, feed, tally, relatives));
    }

    /** A table is as troubled as the most troubled of its partitions. */
    private void report(Lanes lanes, Reporter reporter) {
        reportedAt = Instant.now();
        Map<TableName, TableStatus> statuses = new HashMap<>();
        roster.refused()
                .forEach((table, pause) ->
                        statuses.put(table, TableStatus.of(table, State.PAUSED, pause.reason(), pause.next())));
        for (Lane lane : lanes.all().values()) {
            TableName table = lane.table().name();
            Trouble trouble = lane.trouble();
            TableStatus status = trouble == null
                    ? TableStatus.of(table, State.IDLE, null, null)
                    : TableStatus.of(table, trouble.state(), trouble.reason(), trouble.next());
            statuses.merge(table, status, (one, other) -> one.state().compareTo(other.state()) >= 0 ? one : other);
        }
        statuses.values().forEach(reporter::report);
        // A partition's last owner may have left a status that no longer holds.
        lanes.all().values().stream()
                .filter(lane -> !reportedLanes.contains(lane))
                .forEach(lane -> reporter.repeat(lane.table().name()));
        reportedLanes = Set.copyOf(lanes.all().values());
        reported.stream().filter(table -> !statuses.containsKey(table)).forEach(reporter::release);
        reported.clear();
        reported.addAll(statuses.keySet());
    }

    private List<TableOutcome> outcomes(CatchUp catchUp) {
        List<TableOutcome> outcomes = new ArrayList<>(catchUp.outcomes());
        roster.refused()
                .forEach((table, pause) ->
                        outcomes.add(new TableOutcome(table, 0, 0, 0, pause.getMessage(), pause.exitCode())));
        if (alone) {
            filter.select(outcomes, TableOutcome::table);
        }
        roster.unpublished().forEach(name -> outcomes.add(new TableOutcome(name.literal(), 0, 0, 0, UNPUBLISHED, 2)));
        return outcomes;
    }

    /** Gives transactions that are under way a moment to commit, so that their offsets are committed too. */
    private void drain(Lanes lanes) {
        draining = true;
        Instant deadline = Instant.now().plusSeconds(5);
        while (lanes.all().values().stream().anyMatch(Lane::isBusy)
                && Instant.now().isBefore(deadline)) {
            lanes.poll(Duration.ofMillis(10));
        }
    }

    @Override
    public void finish() {
        finishing = true;
    }

    @Override
    public void stop() {
        stopping = true;
    }

    @Override
    public void close() {
        appliers.shutdownNow();
        contended.shutdownNow();
        roster.close();
    }
}
