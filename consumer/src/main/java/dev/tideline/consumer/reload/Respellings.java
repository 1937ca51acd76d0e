package dev.tideline.consumer.reload;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.TableReader;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.write.Change;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the keys that a destination lacks from those that it holds under a newer spelling. When a case-insensitive
 * source changes {@code abc} to {@code ABC}, the topic has both until the next sweep. A case-insensitive destination
 * has one row for the two, and writing the older record again would undo the change.
 */
public final class Respellings {
    private static final int KEYS_PER_LOOKUP = 500;

    /** Runs a step on a connection to the target. */
    @FunctionalInterface
    public interface Session {
        void run(Database.Step step) throws SQLException;

        /** On a connection that the caller holds. */
        static Session on(Connection connection) {
            return step -> step.run(connection);
        }

        /** On a connection that is held for just that step. */
        static Session of(Database database) {
            return step -> database.read(connection -> {
                step.run(connection);
                return true;
            });
        }
    }

    /** A key, and where its record is. */
    private record Missing(ByteBuffer key, int partition, long offset) {}

    private record Last(int partition, long offset, long timestamp, boolean delete) {
        /** Two spellings may be in different partitions, where only the time orders them. */
        boolean replaces(Last other) {
            return !delete && (partition == other.partition ? offset > other.offset : timestamp >= other.timestamp);
        }
    }

    private final boolean caseless;
    private final TableReader keys;
    private final Prints prints;
    private final Session session;
    private final BiConsumer<Integer, Long> lacking;
    private final List<Missing> pending = new ArrayList<>();

    /** The spelling under which the destination has each of these keys. */
    private final Map<Missing, ByteBuffer> stored = new HashMap<>();

    /** @param lacking takes the partition and offset of each record whose row is really missing */
    public Respellings(Dialect dialect, Layout layout, Session session, BiConsumer<Integer, Long> lacking) {
        TableReader rows = layout.reader(dialect);
        this.caseless = !layout.caselessKey().isEmpty();
        this.keys = new TableReader(
                dialect,
                rows.from(),
                rows.keyFields(),
                IntStream.range(0, rows.key().size()).boxed().toList(),
                rows.filter());
        this.prints = new Prints(layout);
        this.session = session;
        this.lacking = lacking;
    }

    /** Takes an upsert whose key no row has exactly. Call it inside {@link Batches#unchecked}. */
    public void add(byte[] key, long hash, int partition, long offset) {
        if (!caseless || hash == TopicPrints.MISFIT) {
            lacking.accept(partition, offset);
            return;
        }
        pending.add(new Missing(ByteBuffer.wrap(key), partition, offset));
        if (pending.size() == KEYS_PER_LOOKUP) {
            try {
                flush();
            } catch (SQLException e) {
                throw new Batches.Failed(e);
            }
        }
    }

    /** @param topic hands over each record with the key of its print. It is read only if another spelling was found */
    public void finish(Consumer<BiConsumer<Change, byte[]>> topic) throws SQLException {
        flush();
        if (stored.isEmpty()) {
            return;
        }
        Set<ByteBuffer> spellings = new HashSet<>(stored.values());
        stored.keySet().forEach(missing -> spellings.add(missing.key()));
        Map<ByteBuffer, Last> last = new HashMap<>();
        topic.accept((change, key) -> {
            if (spellings.contains(ByteBuffer.wrap(key))) {
                last.put(
                        ByteBuffer.wrap(key),
                        new Last(change.partition(), change.offset(), change.timestamp(), change.isDelete()));
            }
        });
        stored.forEach((missing, spelling) -> {
            Last own = last.get(missing.key());
            Last other = last.get(spelling);
            // A key that has been deleted meanwhile is rightly absent.
            if (own != null && !own.delete() && (other == null || !other.replaces(own))) {
                lacking.accept(missing.partition(), missing.offset());
            }
        });
    }

    private void flush() throws SQLException {
        if (!pending.isEmpty()) {
            session.run(connection -> lookUp(connection, pending));
            pending.clear();
        }
    }

    /** Only the database knows which row answers to which key, so a group that finds any is halved. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private void lookUp(Connection connection, List<Missing> group) throws SQLException {
        List<@Nullable String[]> wanted = new ArrayList<>();
        group.forEach(missing -> wanted.add(Prints.unpack(missing.key().array())));
        List<byte[]> found = new ArrayList<>();
        keys.lookUp(connection, wanted, key -> found.add(prints.keyOf(key)));
        if (found.isEmpty()) {
            group.forEach(missing -> lacking.accept(missing.partition(), missing.offset()));
        } else if (group.size() == 1) {
            stored.put(group.get(0), ByteBuffer.wrap(found.get(0)));
        } else {
            lookUp(connection, group.subList(0, group.size() / 2));
            lookUp(connection, group.subList(group.size() / 2, group.size()));
        }
    }
}
