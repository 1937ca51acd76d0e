package dev.tideline.producer.cdc.stream;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.tideline.common.Problem;
import dev.tideline.common.format.Json;
import dev.tideline.producer.read.HashIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's changes from each table's first delete on, held until the transaction ends. Only then is it known
 * which deletes are real: SQL Server logs an update of a unique column as all its deletes, then all its inserts, and
 * on any engine one row can take the key that another has just left.
 *
 * <p>None of this is saved. A connector always starts at the beginning of a transaction, so a restart finds it again.
 */
final class HeldChanges implements AutoCloseable {
    /** @param key a hash of the key that the change deletes or writes */
    private record Held(int table, long key, Change change) {}

    private final long mostBytes;
    private final BitSet tables = new BitSet();
    private final List<Held> recent = new ArrayList<>();

    /** For each deleted key, the number of the last change that wrote it. */
    private final HashIndex rewritten = new HashIndex(1);

    private @Nullable FileChannel file;
    private long recentBytes;
    private long count;

    /** @param mostBytes what does not fit in this much memory goes to a private temporary file */
    HeldChanges(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    boolean holds(int table) {
        return tables.get(table);
    }

    void add(int table, long keyHash, Change change) {
        long key = keyHash + table;
        tables.set(table);
        count++;
        if (change.isDelete()) {
            rewritten.add(key);
        } else if (change.after() != null && rewritten.find(key) >= 0) {
            rewritten.set(rewritten.find(key), 0, count);
        }
        recent.add(new Held(table, key, change));
        recentBytes += change.bytes();
        if (recentBytes > mostBytes) {
            spill();
        }
    }

    /** Gives each change with its table, in their order, except for the deletes of keys that were written again. */
    void release(BiConsumer<Integer, Change> sink) {
        long number = 0;
        if (file != null) {
            try (MappingIterator<Held> spilled =
                    Json.MAPPER.readerFor(Held.class).readValues(Channels.newInputStream(file.position(0)))) {
                while (spilled.hasNextValue()) {
                    release(spilled.nextValue(), ++number, sink);
                }
            } catch (IOException e) {
                throw noRoom(e);
            }
        }
        for (Held held : recent) {
            release(held, ++number, sink);
        }
    }

    private void release(Held held, long number, BiConsumer<Integer, Change> sink) {
        if (!held.change().isDelete() || rewritten.get(rewritten.find(held.key()), 0) < number) {
            sink.accept(held.table(), held.change());
        }
    }

    private void spill() {
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("tideline", ".changes"), READ, WRITE, DELETE_ON_CLOSE);
            }
            try (SequenceWriter out = Json.MAPPER
                    .writer()
                    .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                    .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .writeValues(Channels.newOutputStream(file))) {
                out.writeAll(recent);
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
        recent.clear();
        recentBytes = 0;
    }

    /** With no cause, since only the innermost failure of an engine is shown. */
    private static Problem noRoom(IOException error) {
        return Problem.failed(
                "A large transaction cannot be held in the temporary folder %s: %s. Make room there, or name another with -Djava.io.tmpdir in JAVA_OPTS."
                        .formatted(System.getProperty("java.io.tmpdir"), error.getMessage()));
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
