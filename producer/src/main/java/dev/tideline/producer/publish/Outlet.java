package dev.tideline.producer.publish;

import dev.tideline.common.Threads;
import dev.tideline.common.format.Records;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.position.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One table's way to the publisher: gathers its records into batches, and accounts for its runs. For one thread. */
public final class Outlet {
    public static final String LOAD = "load";
    public static final String POLL = "poll";
    public static final int BATCH_ROWS = 20_000;
    public static final int BATCH_BYTES = 4 << 20;

    /** What the objects of one record add to its bytes while it waits. */
    private static final int RECORD_OVERHEAD = 150;

    private static final Duration LOOK_EVERY = Duration.ofMinutes(5);

    private final Publisher publisher;
    private final StateStore state;
    private final Ledger ledger;
    private final Consumer<Tally> onCommit;
    private final Runs runs;
    private final ForeignRecords foreign;
    private final List<Header> headers;
    private final String topic;
    private final int partitions;
    private final long[] next;
    private volatile List<Long> sentEnds;
    private List<ProducerRecord<byte[], byte[]>> rows = new ArrayList<>();
    private long bytes;
    private long deletes;
    private int[] counts;
    private @Nullable Instant lookAt;
    private CompletableFuture<Boolean> lastBatch = CompletableFuture.completedFuture(true);

    public Outlet(Publisher publisher, StateStore state, Ledger ledger, List<Long> ends, Consumer<Tally> onCommit) {
        this.publisher = publisher;
        this.state = state;
        this.ledger = ledger;
        this.onCommit = onCommit;
        List<Run> earlier = state.runs(ledger.table());
        this.runs = new Runs(
                ledger.table(),
                earlier.isEmpty() ? null : earlier.get(earlier.size() - 1),
                ledger.isLoaded() ? POLL : LOAD);
        this.headers = List.of(Records.header(ledger.schemaId()));
        this.topic = ledger.basis().topic().name();
        this.partitions = ledger.basis().partitions();
        this.next = ends.stream().mapToLong(end -> end).toArray();
        this.sentEnds = ends;
        this.counts = new int[ends.size()];
        this.foreign = new ForeignRecords(state, ledger.table(), ledger.basis().topic(), ends);
    }

    /** Starts or continues a pass; see {@link Run#kind}. */
    public void begin(String kind) {
        runs.begin(kind);
    }

    /** Adds an upsert or, with no value, a tombstone. */
    public void add(byte[] key, byte @Nullable [] value) {
        int partition = partitions == 1 ? 0 : Utils.toPositive(Utils.murmur2(key)) % partitions;
        rows.add(new ProducerRecord<>(topic, partition, key, value, headers));
        next[partition]++;
        counts[partition]++;
        bytes += key.length + (value == null ? 0 : value.length);
        deletes += value == null ? 1 : 0;
        ledger.published(key);
        if (rows.size() >= BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    /** By partition, an offset that no record that is added from now on will be below. */
    public List<Long> floor() {
        List<Long> sent = sentEnds;
        Arrays.setAll(next, partition -> Math.max(next[partition], sent.get(partition)));
        return Arrays.stream(next).boxed().toList();
    }

    /** Hands over the rows so far, with whatever has changed in the ledger. The pass goes on. */
    public void flush() {
        send(!rows.isEmpty(), false, null);
    }

    /** The same at the end of a pass. A first load is a run even with no rows. */
    public void end(boolean evenIfEmpty) {
        send(evenIfEmpty || !rows.isEmpty() || runs.isOpen(), true, null);
    }

    /** Records that the pass failed. A load's run stays open, since the load will go on. */
    public void fail(String error) {
        send(!rows.isEmpty() || !runs.isKnown(error), ledger.isLoaded(), error);
    }

    /** Asks for a sweep if someone else has written to the topic. It looks when first called, and then now and again. */
    public void watchForForeignRecords(TopicLog log, Runnable sweep) {
        Instant now = Instant.now();
        if (lookAt != null && lookAt.isAfter(now)) {
            return;
        }
        if (lookAt != null || !foreign.addsUpTo(sentEnds)) {
            drain();
            foreign.look(log, () -> {
                sweep.run();
                flush();
                drain();
            });
        }
        lookAt = now.plus(LOOK_EVERY);
    }

    /** Waits until all that was handed over is committed. */
    public void drain() {
        Threads.await(lastBatch);
    }

    private void send(boolean inRun, boolean ended, @Nullable String error) {
        List<ProducerRecord<byte[], byte[]>> entries = ledger.changes();
        if (!inRun && entries.isEmpty()) {
            return;
        }
        Tally tally = new Tally(rows.size() - deletes, deletes);
        Run run = inRun ? runs.advance(tally, ended, error) : null;
        int[] sent = counts;
        Batch batch = new Batch(
                rows,
                bytes + (long) RECORD_OVERHEAD * rows.size(),
                (transaction, ends) ->
                        run == null ? entries : with(entries, run, ends, foreign.written(transaction, sent, ends)),
                new CompletableFuture<>());
        rows = new ArrayList<>();
        bytes = 0;
        deletes = 0;
        counts = new int[sent.length];
        lastBatch = batch.committed().whenComplete((done, failure) -> {
            if (failure == null) {
                onCommit.accept(tally);
            }
        });
        publisher.submit(batch);
    }

    /** Runs in the publisher's thread, where offsets become known. */
    private List<ProducerRecord<byte[], byte[]>> with(
            List<ProducerRecord<byte[], byte[]>> entries,
            Run run,
            Map<Integer, Long> moved,
            ProducerRecord<byte[], byte[]> accounted) {
        List<Long> ends = new ArrayList<>(sentEnds);
        moved.forEach(ends::set);
        sentEnds = ends;
        List<ProducerRecord<byte[], byte[]>> all = new ArrayList<>(entries);
        all.add(accounted);
        all.add(state.record(Key.run(run), Runs.endingAt(run, ends)));
        return all;
    }
}
