package dev.tideline.producer.cdc.stream;

import dev.tideline.common.Threads;
import dev.tideline.producer.cdc.log.Connect;
import io.debezium.embedded.async.ConvertingAsyncEngineBuilderFactory;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.debezium.engine.format.KeyValueHeaderChangeEventFormat;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of Debezium's embedded engine, over a fixed set of inboxes. */
final class Engine implements AutoCloseable {
    static final String HEARTBEATS = "__heartbeat";

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration CLOSE_WITHIN = Duration.ofSeconds(10);

    private final Connect connect;
    private final Router router;
    private final DebeziumEngine<SourceRecord> engine;
    private final CompletableFuture<Optional<Throwable>> ended = new CompletableFuture<>();
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final AtomicReference<@Nullable BigInteger> toConfirm = new AtomicReference<>();
    private volatile boolean closing;
    private volatile boolean streaming;

    Engine(Connect connect, Properties settings, List<Inbox> inboxes) {
        this.connect = connect;
        this.router = new Router(connect, inboxes, () -> closing);
        this.engine = builder()
                .using(settings)
                .using((success, message, error) -> end(error))
                .using(new DebeziumEngine.ConnectorCallback() {
                    @Override
                    public void pollingStarted() {
                        started.complete(true);
                    }
                })
                .notifying(this::take)
                .build();
        Threads.named("debezium").newThread(engine).start();
    }

    /** With no format, the engine hands over its records as they are. */
    @SuppressWarnings("NullAway")
    private static DebeziumEngine.Builder<SourceRecord> builder() {
        DebeziumEngine.Builder<?> builder = new ConvertingAsyncEngineBuilderFactory()
                .builder((KeyValueHeaderChangeEventFormat<Json, Json, Json>) null);
        @SuppressWarnings("unchecked")
        DebeziumEngine.Builder<SourceRecord> plain = (DebeziumEngine.Builder<SourceRecord>) builder;
        return plain;
    }

    /** Tells the database, with the next heartbeat, that the log before this position is no longer needed. */
    void confirm(BigInteger at) {
        toConfirm.set(at);
    }

    /** Whether the connector has come as far as reading the log. */
    boolean isStreaming() {
        return streaming;
    }

    /** What has ended the engine, if anything has. */
    Optional<Throwable> failure() {
        return ended.isDone()
                ? ended.join().or(() -> Optional.of(new IllegalStateException("the connector has stopped")))
                : Optional.empty();
    }

    private void end(@Nullable Throwable error) {
        ended.complete(Optional.ofNullable(error));
        router.close();
    }

    /** No event is ever marked as processed, or the engine would confirm it before Kafka has committed its row. */
    private void take(List<SourceRecord> events, DebeziumEngine.RecordCommitter<SourceRecord> committer)
            throws InterruptedException {
        if (events.isEmpty() || closing) {
            return;
        }
        streaming = true;
        try {
            router.route(events);
        } catch (CancellationException e) {
            return;
        }
        BigInteger safe = toConfirm.getAndSet(null);
        if (safe != null) {
            committer.markProcessed(
                    new SourceRecord(events.get(0).sourcePartition(), connect.offset(safe), HEARTBEATS, null, null));
            committer.markBatchFinished();
        }
    }

    /** An engine refuses to be closed while it starts, so one that is slow about it is closed when it has. */
    @Override
    public void close() {
        closing = true;
        var unused = started.thenRunAsync(
                this::stop,
                task -> Threads.named("debezium-stop").newThread(task).start());
        Threads.await(ended.copy().completeOnTimeout(Optional.empty(), CLOSE_WITHIN.toSeconds(), TimeUnit.SECONDS));
    }

    private void stop() {
        try {
            engine.close();
        } catch (IOException | IllegalStateException e) {
            LOG.debug("The engine has ended by itself", e);
        }
    }
}
