package dev.tideline.common.diff;

import dev.tideline.common.diff.Spill.Entry;
import dev.tideline.common.format.Records;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares the rows that should be with the rows that are. Each side is given as keys with a hash of their content, in
 * any order, from any thread. A key that is given again replaces its earlier entry, so a side may be a log of changes.
 */
public final class RowDiffer implements AutoCloseable {
    public static final byte[] NO_PAYLOAD = {};

    /** In place of an expected hash: any content will do. */
    public static final long ANY = Long.MIN_VALUE;

    private static final byte EXPECTED = 0;
    private static final byte ACTUAL = 1;
    private static final byte REMOVED = 2;
    private static final byte ACCEPTABLE = 3;

    /**
     * All that is known of one key.
     *
     * @param expectedCount how often the key was given on that side; more than once means that it is no key of a table
     */
    public record Pair(
            byte[] key, @Nullable Entry expected, @Nullable Entry actual, int expectedCount, int actualCount) {
        public boolean differs() {
            if (expected == null || actual == null) {
                return expected != null || actual != null;
            }
            return expected.hash() != actual.hash() && expected.hash() != ANY;
        }
    }

    private static final Pair NOTHING = new Pair(NO_PAYLOAD, null, null, 0, 0);

    private final Spill spill;

    public RowDiffer() {
        this(new Spill());
    }

    RowDiffer(Spill spill) {
        this.spill = spill;
    }

    public void expected(byte[] key, long hash, byte[] payload) {
        spill.add(key, hash, EXPECTED, payload);
    }

    public void actual(byte[] key, long hash, byte[] payload) {
        spill.add(key, hash, ACTUAL, payload);
    }

    /**
     * A later version that the actual side may or may not have reached. It replaces the expected entry unless that one
     * matches, and is ignored if there is none. Give the actual side first.
     */
    public void acceptable(byte[] key, long hash, byte[] payload) {
        spill.add(key, hash, ACCEPTABLE, payload);
    }

    /** The actual side no longer has this key: a tombstone. */
    public void removed(byte[] key) {
        spill.add(key, 0, REMOVED, NO_PAYLOAD);
    }

    /** Visits every key once, equal ones too, after both sides have been given. May be called more than once. */
    public void pairs(Consumer<Pair> action) {
        Table table = new Table();
        spill.groups(group -> {
            group.forEach(table::add);
            table.drain(action);
        });
    }

    /** The pairs of one group, by open addressing: a map would wrap every key, and hash it more slowly. */
    private static final class Table {
        private @Nullable Pair[] slots = new Pair[16];
        private int size;

        void add(Entry entry) {
            int slot = slotOf(entry.key());
            Pair before = slots[slot];
            slots[slot] = with(before, entry);
            if (before == null && ++size > slots.length / 2) {
                @Nullable Pair[] old = slots;
                slots = new Pair[old.length * 2];
                for (Pair pair : old) {
                    if (pair != null) {
                        slots[slotOf(pair.key())] = pair;
                    }
                }
            }
        }

        void drain(Consumer<Pair> action) {
            for (Pair pair : slots) {
                if (pair != null) {
                    action.accept(pair);
                }
            }
            Arrays.fill(slots, null);
            size = 0;
        }

        private int slotOf(byte[] key) {
            int mask = slots.length - 1;
            int slot = (int) (Records.hash(key) >>> 32) & mask;
            for (Pair pair = slots[slot]; pair != null && !Arrays.equals(pair.key(), key); pair = slots[slot]) {
                slot = (slot + 1) & mask;
            }
            return slot;
        }
    }

    private static Pair with(@Nullable Pair before, Entry entry) {
        Pair pair = before == null ? NOTHING : before;
        byte[] key = entry.key();
        return switch (entry.tag()) {
            case EXPECTED -> new Pair(key, entry, pair.actual(), pair.expectedCount() + 1, pair.actualCount());
            case ACTUAL -> new Pair(key, pair.expected(), entry, pair.expectedCount(), pair.actualCount() + 1);
            case ACCEPTABLE ->
                new Pair(
                        key,
                        pair.expected() != null && pair.differs() ? entry : pair.expected(),
                        pair.actual(),
                        pair.expectedCount(),
                        pair.actualCount());
            default -> new Pair(key, pair.expected(), null, pair.expectedCount(), 0);
        };
    }

    @Override
    public void close() {
        spill.close();
    }
}
