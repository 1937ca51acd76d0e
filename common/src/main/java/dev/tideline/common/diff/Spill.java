package dev.tideline.common.diff;

import dev.tideline.common.Problem;
import dev.tideline.common.format.Records;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts entries into groups by key, so that the keys of a group fit in memory. All entries with one key come back
 * in one group, in the order in which they were added. What does not fit goes to a private temporary file.
 */
public final class Spill implements AutoCloseable {
    /** A key, with a hash and any bytes that its owner wants back. */
    public record Entry(byte[] key, long hash, byte tag, byte[] payload) {}

    private static final int FAN_OUT = 256;
    private static final int BLOCK = 32 << 10;
    private static final int FRAME = 4 + 8 + 1 + 4;
    private static final int DEEPEST = 3;
    private static final byte[] NONE = {};

    /** Entries that are read back as they are visited, so that a key with any number of them takes no memory. */
    @FunctionalInterface
    public interface Group {
        void forEach(Consumer<Entry> action);
    }

    private record Block(long position, int length) {}

    private static final class Bucket {
        final List<Block> blocks = new ArrayList<>();
        ByteBuffer open = ByteBuffer.allocate(0);
        long weight;
        long lastKeyHash;
    }

    private final long groupBytes;
    private final int depth;
    private final Bucket[] buckets = new Bucket[FAN_OUT];
    private @Nullable FileChannel file;

    public Spill() {
        this(16 << 20, 0);
    }

    Spill(long groupBytes, int depth) {
        this.groupBytes = groupBytes;
        this.depth = depth;
        Arrays.setAll(buckets, i -> new Bucket());
    }

    public void add(byte[] key, long hash, byte tag, byte[] payload) {
        long keyHash = Records.hash(key);
        Bucket bucket = buckets[(int) (keyHash >>> (8 * depth)) & (FAN_OUT - 1)];
        int size = FRAME + key.length + payload.length;
        // A lock for each bucket, so that two threads seldom meet.
        synchronized (bucket) {
            if (bucket.open.remaining() < size) {
                makeRoom(bucket, size);
            }
            bucket.open
                    .putInt(key.length)
                    .put(key)
                    .putLong(hash)
                    .put(tag)
                    .putInt(payload.length)
                    .put(payload);
            // A run of entries with one key ends up as one, so it weighs as one.
            if (bucket.weight == 0 || keyHash != bucket.lastKeyHash) {
                bucket.weight += size + 96; // What the objects of one entry add when it is read back.
            }
            bucket.lastKeyHash = keyHash;
        }
    }

    /** Hands out every group. May be called more than once. */
    public void groups(Consumer<Group> action) {
        for (Bucket bucket : buckets) {
            if (bucket.weight > groupBytes && depth < DEEPEST) {
                try (Spill finer = new Spill(groupBytes, depth + 1)) {
                    read(bucket, entry -> finer.add(entry.key(), entry.hash(), entry.tag(), entry.payload()));
                    finer.groups(action);
                }
            } else if (bucket.weight > 0) {
                action.accept(visitor -> read(bucket, visitor));
            }
        }
    }

    private synchronized void makeRoom(Bucket bucket, int size) {
        ByteBuffer full = bucket.open.flip();
        int needed = full.limit() + size;
        if (needed <= BLOCK) {
            bucket.open = ByteBuffer.allocate(Math.min(BLOCK, needed * 2)).put(full);
            return;
        }
        try {
            FileChannel out = file();
            bucket.blocks.add(new Block(out.position(), full.limit()));
            while (full.hasRemaining()) {
                out.write(full);
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
        bucket.open =
                full.capacity() == BLOCK && size <= BLOCK ? full.clear() : ByteBuffer.allocate(Math.max(BLOCK, size));
    }

    private void read(Bucket bucket, Consumer<Entry> action) {
        for (Block block : bucket.blocks) {
            ByteBuffer bytes = ByteBuffer.allocate(block.length());
            try {
                while (bytes.hasRemaining()) {
                    file().read(bytes, block.position() + bytes.position());
                }
            } catch (IOException e) {
                throw noRoom(e);
            }
            entries(bytes.flip(), action);
        }
        entries(bucket.open.duplicate().flip(), action);
    }

    private static void entries(ByteBuffer bytes, Consumer<Entry> action) {
        while (bytes.hasRemaining()) {
            action.accept(new Entry(sized(bytes), bytes.getLong(), bytes.get(), sized(bytes)));
        }
    }

    private static byte[] sized(ByteBuffer bytes) {
        int length = bytes.getInt();
        if (length == 0) {
            return NONE;
        }
        byte[] field = new byte[length];
        bytes.get(field);
        return field;
    }

    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("tideline", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static Problem noRoom(IOException cause) {
        return Problem.failed(
                "Cannot use the temporary folder %s: %s. Make room there, or name another with -Djava.io.tmpdir in JAVA_OPTS."
                        .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
    }
}
