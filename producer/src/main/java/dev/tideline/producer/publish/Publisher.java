package dev.tideline.producer.publish;

import dev.tideline.common.Threads;
import dev.tideline.common.kafka.TransactionalProducer;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Commits all the batches that are waiting in one Kafka transaction, in their order, while readers prepare the next.
 * The first failure ends it for good: what was committed is then known only to the state topic.
 */
public final class Publisher implements AutoCloseable {
    private static final long MOST_WAITING_BYTES = 8 << 20;
    private static final Duration CLOSE_WITHIN = Duration.ofSeconds(2);

    private final Pipeline pipeline;
    private final TransactionalProducer producer;
    private final Thread thread = Threads.named("publish").newThread(this::run);
    private final List<Batch> waiting = new ArrayList<>();
    private long waitingBytes;
    private long transactions;
    private volatile @Nullable RuntimeException failure;

    public Publisher(Pipeline pipeline, String transactionalId) {
        this.pipeline = pipeline;
        producer = new TransactionalProducer(pipeline.cluster(), pipeline.topics(), transactionalId);
    }

    /** Fences every earlier publisher of this id, and reads what they committed. Only then can positions be trusted. */
    public void start(Service source) {
        producer.initTransactions();
        new Recovery(pipeline, source, producer).run();
        thread.start();
    }

    /** Throws what ended the publisher, if anything has. */
    public void check() {
        RuntimeException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    public boolean hasEnded() {
        return failure != null;
    }

    /** Waits while too much is waiting already. */
    synchronized void submit(Batch batch) {
        waitUntil(() -> waitingBytes < MOST_WAITING_BYTES);
        check();
        waiting.add(batch);
        waitingBytes += batch.bytes();
        notifyAll();
    }

    private void run() {
        for (List<Batch> batches = take(); !batches.isEmpty(); batches = take()) {
            try {
                commit(batches);
                batches.forEach(batch -> batch.committed().complete(true));
                batches.clear();
            } catch (RuntimeException | Error e) {
                end(e instanceof RuntimeException known ? known : new CompletionException(e));
                batches.forEach(batch -> batch.committed().completeExceptionally(e));
            }
        }
    }

    private synchronized List<Batch> take() {
        waitUntil(() -> !waiting.isEmpty());
        List<Batch> batches = new ArrayList<>(waiting);
        waiting.clear();
        waitingBytes = 0;
        notifyAll();
        return batches;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes the commit fail.
    private void commit(List<Batch> batches) {
        producer.beginTransaction();
        transactions++;
        List<Map<Integer, Future<RecordMetadata>>> lastSent =
                batches.stream().map(this::sendRows).toList();
        producer.flush();
        for (int i = 0; i < batches.size(); i++) {
            Map<Integer, Long> ends = new HashMap<>();
            lastSent.get(i)
                    .forEach((partition, sent) ->
                            ends.put(partition, Threads.await(sent).offset() + 1));
            for (ProducerRecord<byte[], byte[]> entry : batches.get(i).state().apply(transactions, ends)) {
                producer.send(entry);
            }
        }
        // The client can miss a record that is sent just before the commit, and would commit the rows without it.
        producer.flush();
        producer.commitTransaction();
    }

    private Map<Integer, Future<RecordMetadata>> sendRows(Batch batch) {
        Map<Integer, Future<RecordMetadata>> last = new HashMap<>();
        for (ProducerRecord<byte[], byte[]> row : batch.rows()) {
            last.put(row.partition(), producer.send(row));
        }
        return last;
    }

    private synchronized void end(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        waiting.forEach(batch -> batch.committed().completeExceptionally(cause));
        waiting.clear();
        notifyAll();
    }

    private synchronized void waitUntil(BooleanSupplier ready) {
        try {
            while (failure == null && !ready.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Threads.interrupted(e);
        }
    }

    /** Lets a transaction that is under way end, so that it does not hold readers back. */
    @Override
    public void close() {
        end(new CancellationException());
        try {
            thread.join(CLOSE_WITHIN.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        producer.close(thread.isAlive() ? Duration.ZERO : CLOSE_WITHIN);
    }
}
