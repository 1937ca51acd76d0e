package dev.tideline.producer.cdc;

import dev.tideline.common.config.HiddenRows;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.format.RecordWriter;
import dev.tideline.common.format.Records;
import dev.tideline.producer.cdc.log.Point;
import dev.tideline.producer.cdc.log.Standing;
import dev.tideline.producer.cdc.stream.Change;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.publish.TopicLog;
import dev.tideline.producer.read.KeySet;
import dev.tideline.producer.read.RecordSink;
import dev.tideline.producer.track.Channel;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one table's changes into records, and reads by key whatever the log could not give exactly. */
@SuppressWarnings("NullAway") // Java 17 does not read the annotations of array elements from the classes of common.
final class ChangeWriter {
    /** Under the outlet's own limits, so that rows are never handed over without the position that they lead to. */
    private static final int MOST_ROWS = Outlet.BATCH_ROWS - 2;

    private static final int MOST_BYTES = Outlet.BATCH_BYTES * 3 / 4;
    private static final int MOST_LOOKUPS = 2_000;

    private record Entry(byte[] key, byte @Nullable [] value) {}

    private final Channel channel;
    private final Consumer<Point> passed;
    private final Runnable sweep;
    private final RecordWriter records;
    private final List<Entry> direct = new ArrayList<>();
    private final Map<ByteBuffer, @Nullable String[]> wanted = new LinkedHashMap<>();

    /** The wanted keys whose last change wrote a row. */
    private final Set<ByteBuffer> written = new HashSet<>();

    /** The keys that a filtered table's topic holds, so that a row outside the filter is never deleted from a target. */
    private @Nullable KeySet keys;

    private boolean alwaysByKey;
    private long bytes;

    /**
     * @param passed hears of the point that the outlet's rows lead to, before they are handed over
     * @param sweep hears of a change that only a sweep can publish
     */
    ChangeWriter(Channel channel, Consumer<Point> passed, Runnable sweep) {
        this.channel = channel;
        this.passed = passed;
        this.sweep = sweep;
        this.records = new RecordWriter(channel.table().rows().schema());
    }

    /** Only the database can apply a filter, or tell who has a key that two rows may hold in the course of a statement. */
    void prepare(Standing standing) {
        boolean filtered = isFiltered();
        alwaysByKey = filtered
                || !standing.primaryKey()
                        .equals(Set.copyOf(channel.table().rows().schema().key()));
        if (filtered && keys == null) {
            keys = keysIn(channel.log());
        }
    }

    /** The log also holds the rows and values that row security and masking hide from the login. */
    boolean isFiltered() {
        SourceTable settings = channel.table().settings();
        return settings.where() != null || settings.hiddenRows() == HiddenRows.ACCEPT;
    }

    private static KeySet keysIn(TopicLog topic) {
        KeySet keys = new KeySet();
        topic.read(topic.starts(), topic.ends(), record -> {
            if (Records.schemaId(record) != null) {
                keys.set(record.key(), record.value() != null);
            }
        });
        return keys;
    }

    /** Leaves the last rows in the outlet, for the caller to end the pass with. */
    void write(List<Change> changes) throws SQLException {
        try {
            for (int i = 0; i < changes.size(); i++) {
                Change change = changes.get(i);
                take(change);
                boolean last = i == changes.size() - 1;
                if (last
                        || direct.size() >= MOST_ROWS
                        || wanted.size() >= MOST_LOOKUPS
                        || bytes + changes.get(i + 1).bytes() >= MOST_BYTES) {
                    hand();
                    passed.accept(change.point());
                    if (!last) {
                        channel.outlet().flush();
                    }
                }
            }
        } finally {
            reset();
        }
    }

    void published(byte[] key, boolean exists) {
        if (keys != null) {
            keys.set(key, exists);
        }
    }

    private void take(Change change) {
        @Nullable String[] before = change.before();
        @Nullable String[] after = change.after();
        if (before == null && after == null) {
            sweep.run();
            return;
        }
        byte[] key = after == null ? null : records.key(after);
        if (before != null) {
            byte[] old = records.key(before);
            if (!written.isEmpty()) {
                written.remove(ByteBuffer.wrap(old));
            }
            if (alwaysByKey) {
                wanted.put(ByteBuffer.wrap(old), before);
            } else if (!Arrays.equals(old, key)) {
                keep(old, null);
            }
        }
        if (after != null && key != null) {
            byte[] value = change.whole() && !alwaysByKey ? records.value(after) : null;
            if (value != null && key.length + value.length <= channel.source().maxBytes()) {
                keep(key, value);
            } else {
                wanted.put(ByteBuffer.wrap(key), after);
            }
            if (!wanted.isEmpty() && wanted.containsKey(ByteBuffer.wrap(key))) {
                written.add(ByteBuffer.wrap(key));
            }
        }
    }

    private void keep(byte[] key, byte @Nullable [] value) {
        direct.add(new Entry(key, value));
        bytes += key.length + (value == null ? 0 : value.length);
    }

    /** Lookups go first, since they can fail. What they find is newer than any of these changes to the same key. */
    private void hand() throws SQLException {
        if (!wanted.isEmpty()) {
            lookUp();
            if (!direct.isEmpty()) {
                channel.outlet().flush();
            }
        }
        for (Entry entry : direct) {
            if (wanted.isEmpty() || !wanted.containsKey(ByteBuffer.wrap(entry.key()))) {
                add(entry.key(), entry.value());
            }
        }
        reset();
    }

    private void lookUp() throws SQLException {
        Map<ByteBuffer, Long> found = new HashMap<>();
        channel.source().lookUp(new ArrayList<>(wanted.values()), new RecordSink() {
            @Override
            public void accept(byte[] key, byte[] value, @Nullable String[] row) {
                if (!wanted.containsKey(ByteBuffer.wrap(key))) {
                    return;
                }
                long hash = Records.hash(value);
                Long earlier = found.putIfAbsent(ByteBuffer.wrap(key), hash);
                if (earlier == null) {
                    add(key, value);
                } else if (earlier != hash) {
                    // Two rows may have this key. A sweep finds out, and stops the table if they do.
                    sweep.run();
                }
            }

            @Override
            public void skip(byte[] key, String reason, @Nullable String[] row) {
                found.put(ByteBuffer.wrap(key), 0L);
                channel.ledger().skip(key, reason);
            }
        });
        for (ByteBuffer key : wanted.keySet()) {
            if (!found.containsKey(key) && needsTombstone(key)) {
                add(bytesOf(key), null);
            }
        }
    }

    /** With no filter, a written row that is not found is either hidden, or has a delete of its own later in the log. */
    private boolean needsTombstone(ByteBuffer missing) {
        return keys == null ? !written.contains(missing) : keys.contains(bytesOf(missing));
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    private static byte[] bytesOf(ByteBuffer key) {
        return key.array();
    }

    private void add(byte[] key, byte @Nullable [] value) {
        published(key, value != null);
        channel.outlet().add(key, value);
    }

    private void reset() {
        direct.clear();
        wanted.clear();
        written.clear();
        bytes = 0;
    }
}
