package dev.tideline.producer;

import dev.tideline.common.Problem;
import dev.tideline.common.Progress;
import dev.tideline.common.Threads;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Binding;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.flow.Goal;
import dev.tideline.producer.flow.Shift;
import dev.tideline.producer.flow.Source;
import dev.tideline.producer.position.Position;
import dev.tideline.producer.publish.Leadership;
import dev.tideline.producer.publish.Tally;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One process's producer of a source: stands by until it leads, then publishes, and starts over after any failure. */
public final class Producer implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Producer.class);
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration STOP_WITHIN = Duration.ofSeconds(5);
    private static final Duration TICK = Duration.ofMillis(20);

    private final Source source;
    private final Pipeline pipeline;
    private final Progress progress;
    private final boolean rebind;
    private final Map<TableName, Tally> published = new ConcurrentHashMap<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CompletableFuture<List<TableOutcome>> result = new CompletableFuture<>();
    private Goal.Asked asked;
    private volatile boolean finishing;

    public Producer(Source source, Pipeline pipeline, Progress progress, Goal.Asked asked, boolean rebind) {
        this.source = source;
        this.pipeline = pipeline;
        this.progress = progress;
        this.asked = asked;
        this.rebind = rebind;
    }

    /** Works in another thread, so that a server that does not answer cannot delay a stop. */
    @Override
    public List<TableOutcome> run() {
        return Threads.await(result.completeAsync(
                this::persevere,
                task -> Threads.named("produce").newThread(task).start()));
    }

    private List<TableOutcome> persevere() {
        Instant giveUp = Instant.MAX;
        try (Reporter reporter = new Reporter(
                pipeline.state(),
                source.service(),
                Heartbeat.STANDBY,
                source.filter().patterns())) {
            do {
                Map<TableName, Tally> before = Map.copyOf(published);
                try {
                    return attempt(reporter);
                } catch (SQLException | KafkaException | Problem | Deposed e) {
                    Problem problem = explain(e);
                    boolean fresh = giveUp.equals(Instant.MAX) || !finishing || !before.equals(published);
                    giveUp = fresh ? Instant.now().plus(PATIENCE) : giveUp;
                    if (problem.isUsage() || (finishing && e instanceof Problem) || giveUp.isBefore(Instant.now())) {
                        throw problem;
                    }
                    LOG.warn("The producer starts over from what Kafka has committed. {}", problem.getMessage());
                    reporter.role(Heartbeat.STANDBY);
                }
            } while (sleep(Duration.ofSeconds(2)));
            return List.of();
        }
    }

    private List<TableOutcome> attempt(Reporter reporter) throws SQLException {
        String id = Shift.id(pipeline.names(), source.service().name());
        try (Leadership leadership =
                new Leadership(pipeline.cluster(), id, pipeline.names().state())) {
            if (!rebind) {
                bind();
            }
            Optional<List<TableOutcome>> ended =
                    new Standby(source, pipeline.state(), leadership, this::sleep).await(() -> finishing, asked);
            if (ended.isPresent()) {
                return ended.get();
            }
            try (Shift shift = new Shift(source, pipeline, reporter, progress, published, rebind)) {
                shift.takeOver();
                // Also without --rebind: the name may have been bound elsewhere while this process stood by.
                bind();
                reporter.role(Heartbeat.ACTIVE);
                return lead(shift, leadership);
            }
        }
    }

    private List<TableOutcome> lead(Shift shift, Leadership leadership) throws SQLException {
        shift.list();
        CompletableFuture<List<TableOutcome>> last = null;
        if (!finishing) {
            if (asked.sweeps()) {
                // Once only: a service must not keep its leave to delete for later.
                var unused = shift.pursue(new Goal(asked, false), TableFilter.ALL, Map.of());
                asked = Goal.Asked.NOTHING;
            }
            shift.keepUp();
        }
        do {
            if (last == null && finishing) {
                last = shift.pursue(new Goal(asked, true), TableFilter.ALL, Map.of());
            }
            if (last != null && last.isDone()) {
                return last.join();
            }
            if (leadership.role() != Leadership.Role.LEADER) {
                throw new Deposed();
            }
            shift.attend();
        } while (sleep(last == null ? TICK.multipliedBy(10) : TICK));
        return List.of();
    }

    private void bind() throws SQLException {
        StateStore state = pipeline.state();
        Key<Position> positions = Position.all(source.service());
        String identity = source.database().read(source.database().catalog()::identity);
        Binding.require(
                state,
                source.service(),
                identity,
                rebind,
                () -> state.write(state.all(positions).stream()
                        .map(position -> state.record(positions.of(position.table()), null))
                        .toList()));
    }

    private Problem explain(Exception error) {
        if (error instanceof Problem problem) {
            return problem;
        }
        if (error instanceof KafkaException kafka) {
            return Cluster.explain(kafka);
        }
        if (error instanceof SQLException sql) {
            String message = "The source failed: %s. `tideline check` looks for the cause.".formatted(Sql.message(sql));
            return source.database().classify(sql).isPassing() || !finishing
                    ? Problem.failed(message, sql)
                    : Problem.usage(message);
        }
        return Problem.failed(
                "Kafka no longer counts this process as the source's producer. Check the brokers and the network.");
    }

    /** Returns false once the producer has been told to stop. */
    private boolean sleep(Duration time) {
        try {
            return !stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw Threads.interrupted(e);
        }
    }

    @Override
    public void finish() {
        finishing = true;
    }

    @Override
    public void stop() {
        stopped.countDown();
        var unused = result.completeOnTimeout(List.of(), STOP_WITHIN.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        stop();
    }

    private static final class Deposed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
