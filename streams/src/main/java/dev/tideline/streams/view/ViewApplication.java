package dev.tideline.streams.view;

import dev.tideline.common.Problem;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Pipeline;
import dev.tideline.streams.TidelineTables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** The running Kafka Streams application of one generation and one plan. */
final class ViewApplication implements ViewTopology.Surroundings, AutoCloseable {
    private static final Map<String, Object> TUNING = Map.of(
            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
            250,
            StreamsConfig.POLL_MS_CONFIG,
            50,
            StreamsConfig.ENABLE_METRICS_PUSH_CONFIG,
            false,
            "session.timeout.ms",
            8_000,
            "heartbeat.interval.ms",
            500,
            "fetch.max.bytes",
            4 << 20,
            "fetch.max.wait.ms",
            100,
            "batch.size",
            128 << 10,
            "transaction.timeout.ms",
            30_000,
            "retry.backoff.ms",
            20);

    private final Pipeline pipeline;
    private final ViewPlan plan;
    private final Generation generation;
    private final Supplier<ViewPlan> planner;
    private final ViewTransactions transactions;
    private final Set<String> topics;
    private final KafkaStreams streams;
    private final AtomicLong upserts = new AtomicLong();
    private final AtomicLong deletes = new AtomicLong();
    private volatile @Nullable Throwable failure;

    ViewApplication(
            Pipeline pipeline,
            ViewPlan plan,
            Generation generation,
            Supplier<ViewPlan> planner,
            ViewTransactions transactions,
            Path stateDir) {
        this.pipeline = pipeline;
        this.plan = plan;
        this.generation = generation;
        this.planner = planner;
        this.transactions = transactions;
        Topology topology = ViewTopology.of(plan, transactions.output().name(), this);
        topics = Wave.topicsRead(topology, plan, generation.application());
        Properties settings = TidelineTables.settings(
                pipeline.cluster().properties(), pipeline.topics().replication(), generation.application());
        TUNING.forEach(settings::putIfAbsent);
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        streams = new KafkaStreams(topology, settings, transactions.clients(id()));
        streams.setUncaughtExceptionHandler(error -> {
            failure = error;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
    }

    String id() {
        return generation.application();
    }

    Wave newWave() {
        return new Wave(pipeline, id(), topics, ViewTopology.depth(plan));
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    ViewTransactions transactions() {
        return transactions;
    }

    boolean isCurrent() {
        return pipeline.state()
                        .get(Generation.key(plan.output().table()))
                        .filter(known -> known.application().equals(id()))
                        .isPresent()
                && plan.writesTheSameAs(planner.get());
    }

    /** Rows that were written since the last call. Those of an aborted transaction count too. */
    long takeUpserts() {
        return upserts.getAndSet(0);
    }

    long takeDeletes() {
        return deletes.getAndSet(0);
    }

    @Override
    public Optional<TableSchema> schema(String id) {
        return pipeline.state().schema(id);
    }

    @Override
    public void requireCurrent() {
        pipeline.state().refresh();
        if (!isCurrent()) {
            throw Problem.failed("The view or one of its tables has changed.");
        }
    }

    @Override
    public void count(boolean isDelete) {
        (isDelete ? deletes : upserts).incrementAndGet();
    }

    @Override
    public void close() {
        streams.close(CloseOptions.timeout(Duration.ofSeconds(15))
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
}
