package dev.tideline.streams.view;

import dev.tideline.common.Threads;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs views. Each is a Kafka Streams application of its own, so one that fails never stops another. */
public final class Views implements Worker {
    /** The {@code source} of every view's table. No configured source can have this name. */
    public static final String SOURCE = "_views";

    private final Pipeline pipeline;
    private final LocalState local;
    private final Reporter reporter;
    private final List<ViewRunner> runners;
    private volatile @Nullable Instant goal;
    private volatile boolean stopped;

    /** @param stateDir for local copies of rows, which can be rebuilt from Kafka */
    public Views(Pipeline pipeline, List<ViewSpec> views, Path stateDir) {
        local = LocalState.open(stateDir);
        this.pipeline = pipeline;
        reporter = new Reporter(pipeline.state(), Service.source(SOURCE), Heartbeat.ACTIVE, List.of());
        runners = views.stream()
                .map(view -> new ViewRunner(pipeline, view, local, reporter))
                .toList();
    }

    @Override
    public List<TableOutcome> run() {
        pipeline.state().catchUp();
        boolean finishing = false;
        while (!stopped) {
            Instant until = goal;
            if (until != null && !finishing) {
                finishing = true;
                runners.forEach(runner -> runner.tally().tryAgain());
            }
            List<ViewRunner> open = runners.stream()
                    .filter(runner -> until == null || !isDone(runner, until))
                    .toList();
            if (open.isEmpty()) {
                break;
            }
            open.forEach(ViewRunner::tick);
            Threads.pause(Duration.ofMillis(until == null ? 500 : 100));
        }
        return runners.stream().map(runner -> runner.tally().outcome()).toList();
    }

    private static boolean isDone(ViewRunner runner, Instant until) {
        return runner.hasCaughtUpWith(until) || runner.isHopeless();
    }

    @Override
    public void finish() {
        goal = Instant.now();
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        runners.forEach(ViewRunner::close);
        reporter.close();
        local.close();
    }
}
