package dev.tideline.consumer.stream;

import dev.tideline.consumer.write.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** What passes between the polling thread and the thread that applies one partition: records one way, offsets the other. */
final class Feed {
    /**
     * Records to apply in one transaction.
     *
     * @param next the offset to go on from, which is past any transaction markers
     */
    record Chunk(List<Change> changes, long next) {}

    /** An offset to commit, and who waits to hear that Kafka took it. */
    record Outgoing(OffsetAndMetadata offset, CompletableFuture<Boolean> taken) {}

    private static final int CHUNK_BYTES = 8 << 20;

    /** More than a chunk, so that there is something to decode ahead when one has been taken. */
    private static final int BUFFER_BYTES = CHUNK_BYTES * 3 / 2;

    private static final int RATION = 100;

    private final Deque<Change> buffer = new ArrayDeque<>();
    private final AtomicLong allBytes;
    private long bytes;
    private long fetched;
    private long taken;
    private long seek = -1;
    private boolean open;
    private boolean rationed;
    private boolean abandoned;
    private @Nullable Outgoing outgoing;
    private @Nullable OffsetAndMetadata latest;

    /** Takes the count of bytes that all feeds share. */
    Feed(AtomicLong allBytes) {
        this.allBytes = allBytes;
    }

    /** Drops what is buffered, and fetches nothing until {@link #restart}. */
    synchronized void shut() {
        buffer.clear();
        account(-bytes);
        open = false;
        seek = -1;
        fetched = taken;
    }

    /** The partition has been taken away, so nothing more will be committed for it. */
    synchronized void abandon() {
        shut();
        abandoned = true;
        if (outgoing != null) {
            outgoing.taken().complete(false);
        }
    }

    synchronized void restart(long offset) {
        shut();
        seek = offset;
        fetched = offset;
        taken = offset;
    }

    /** Where the polling thread must seek before it polls again; negative if nowhere. Records flow from then on. */
    synchronized long takeSeek() {
        long offset = seek;
        open |= offset >= 0;
        seek = -1;
        return offset;
    }

    synchronized boolean wantsMore() {
        return open && bytes < BUFFER_BYTES;
    }

    synchronized boolean isEmpty() {
        return buffer.isEmpty();
    }

    /** While rationed, it takes only a few records after each restart, so that a locked table fills no buffer. */
    synchronized void ration(boolean on) {
        rationed = on;
    }

    synchronized void accept(List<Change> changes, long next) {
        if (open && rationed && changes.size() > RATION) {
            accept(changes.subList(0, RATION), changes.get(RATION).offset());
        } else if (open) {
            open = !rationed || changes.isEmpty();
            buffer.addAll(changes);
            account(changes.stream().mapToLong(Change::weight).sum());
            fetched = next;
        }
    }

    synchronized boolean hasNews() {
        return fetched > taken;
    }

    synchronized @Nullable Change peek() {
        return buffer.peek();
    }

    /** Whatever has arrived, within the bounds and before an offset. */
    synchronized Chunk take(int rows, long before) {
        List<Change> changes = new ArrayList<>(Math.min(rows, buffer.size()));
        long size = 0;
        while (changes.size() < rows
                && size < CHUNK_BYTES
                && !buffer.isEmpty()
                && buffer.element().offset() < before) {
            Change change = buffer.remove();
            changes.add(change);
            size += change.weight();
        }
        account(-size);
        taken = buffer.isEmpty() ? fetched : buffer.element().offset();
        return new Chunk(changes, taken);
    }

    /** What would be taken next. Nothing if its rows are huge, or if other partitions have as much to keep the cores busy. */
    synchronized List<Change> upcoming(int rows) {
        return 2 * bytes > allBytes.get() && bytes < 2 * BUFFER_BYTES
                ? buffer.stream().limit(rows).toList()
                : List.of();
    }

    /** Has an offset committed soon. The result says whether the group still counted this consumer as its member. */
    synchronized CompletableFuture<Boolean> commit(OffsetAndMetadata offset) {
        if (abandoned) {
            return CompletableFuture.completedFuture(false);
        }
        outgoing = new Outgoing(offset, outgoing == null ? new CompletableFuture<>() : outgoing.taken());
        latest = offset;
        return outgoing.taken();
    }

    /** Repeats the last commit, which failed. */
    synchronized void commitAgain() {
        if (outgoing == null && latest != null) {
            outgoing = new Outgoing(latest, new CompletableFuture<>());
        }
    }

    synchronized @Nullable Outgoing takeOutgoing() {
        Outgoing due = outgoing;
        outgoing = null;
        return due;
    }

    /** The last offset that was given to {@link #commit}. */
    synchronized @Nullable OffsetAndMetadata latest() {
        return latest;
    }

    private void account(long change) {
        bytes += change;
        allBytes.addAndGet(change);
    }
}
