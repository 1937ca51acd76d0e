package dev.tideline.streams.view;

import dev.tideline.common.Problem;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.service.Tally;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.TableState;
import dev.tideline.common.state.TableStatus;
import dev.tideline.streams.TidelineTables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one view running: starts it, starts it again when it fails or its plan changes, and reports on it. */
final class ViewRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ViewRunner.class);
    private static final Duration NOTE_PROGRESS_EVERY = Duration.ofMinutes(1);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(30);

    private final Pipeline pipeline;
    private final ViewSpec view;
    private final LocalState local;
    private final Tally tally;
    private final ViewTable table;
    private @Nullable ViewApplication running;
    private @Nullable String ranLast;
    private @Nullable Wave wave;
    private List<TableState> inputsAtWave = List.of();
    private Instant through = Instant.MIN;
    private Instant noted = Instant.MIN;
    private Instant checkAt = Instant.MIN;
    private boolean unchecked;

    ViewRunner(Pipeline pipeline, ViewSpec view, LocalState local, Reporter reporter) {
        this.pipeline = pipeline;
        this.view = view;
        this.local = local;
        tally = new Tally(view.name(), reporter);
        table = new ViewTable(pipeline, view.name());
    }

    Tally tally() {
        return tally;
    }

    /** Whether all that its tables held at that time is in its output. */
    boolean hasCaughtUpWith(Instant time) {
        return !through.isBefore(time);
    }

    /** A view that has started again since it failed may take long to fill, and is given that time. */
    boolean isHopeless() {
        return running == null && tally.isHopeless();
    }

    /** One round of supervision. */
    void tick() {
        try {
            if (running != null && !running.isCurrent()) {
                close();
            }
            if (running == null && !tally.isResting()) {
                running = start();
            }
            if (running != null) {
                watch(running);
            }
        } catch (Problem e) {
            fail(e);
        } catch (KafkaException e) {
            fail(Cluster.explain(e));
        }
    }

    private void fail(Problem problem) {
        LOG.debug("View {} has failed", view.name(), problem);
        close();
        tally.fail(problem.exitCode(), String.valueOf(problem.getMessage()), null);
    }

    private ViewApplication start() {
        pipeline.state().refresh();
        boolean superseded = ranLast != null
                && pipeline.state()
                        .get(Generation.key(view.name()))
                        .filter(known -> !known.application().equals(ranLast)
                                && !known.definition().equals(Generation.definitionOf(view)))
                        .isPresent();
        if (superseded) {
            throw Problem.usage(
                    "Another process has given the view a new definition. Restart this one with that configuration.");
        }
        ViewPlan plan = plan();
        Topic output = table.ensureTopic(plan.parts().get(0).topic().partitions());
        Generations generations = new Generations(pipeline, view, local, plan, output);
        Generation generation = generations.open();
        ranLast = generation.application();
        table.describe(plan.output());
        if (tally.outcome().problem() == null && !table.isLoaded()) {
            tally.succeed(TableStatus.State.LOADING);
        }
        return new ViewApplication(pipeline, plan, generation, this::plan, generations.transactions(), local.folder());
    }

    private void watch(ViewApplication application) {
        Throwable failure = application.failure();
        if (failure != null) {
            throw new KafkaException(failure);
        }
        if (wave == null) {
            wave = application.newWave();
            inputsAtWave = inputs();
        }
        boolean passed = wave.hasPassed();
        long upserts = application.takeUpserts();
        long deletes = application.takeDeletes();
        tally.count(upserts, deletes);
        table.count(upserts, deletes);
        unchecked |= upserts + deletes > 0;
        Instant now = Instant.now();
        // Also when idle: Kafka may abort a dead process's transaction, and miss a marker then.
        if (checkAt.isBefore(now)) {
            application.transactions().requireNoneIn(application.id());
            checkAt = now.plus(CHECK_EVERY);
        }
        if (passed && unchecked) {
            application.transactions().requireNoneInOutput();
            unchecked = false;
        }
        if (passed) {
            caughtUp(application.id(), wave.began());
            wave = null;
        }
    }

    private void caughtUp(String application, Instant time) {
        through = time;
        if (inputsAtWave.stream().allMatch(TableState::loaded)) {
            table.markLoaded(inputsAtWave.stream()
                    .allMatch(input -> input.isCompleteIn(
                            input.topic(), pipeline.topics().offsets(input.topic(), Topics.Edge.START))));
        }
        if (table.isLoaded()) {
            table.endRun();
        }
        if (noted.plus(NOTE_PROGRESS_EVERY).isBefore(time)) {
            pipeline.state().put(Generation.Progress.key(view.name()), new Generation.Progress(application, time));
            noted = time;
        }
        tally.succeed(table.isLoaded() ? TableStatus.State.IDLE : TableStatus.State.LOADING);
    }

    private List<TableState> inputs() {
        List<TableState> published = pipeline.state().all(Key.TABLES).stream()
                .filter(each -> !each.source().equals(Views.SOURCE))
                .toList();
        return Stream.concat(Stream.of(view.from()), view.joins().stream().map(ViewSpec.Join::table))
                .map(name -> TidelineTables.one(name, published))
                .toList();
    }

    private ViewPlan plan() {
        return Planner.plan(
                view,
                inputs().stream()
                        .map(input -> new Planner.Input(
                                input.topic(), pipeline.state().schemaOf(input)))
                        .toList());
    }

    @Override
    public void close() {
        if (running != null) {
            running.close();
        }
        running = null;
        wave = null;
        noted = Instant.MIN;
    }
}
