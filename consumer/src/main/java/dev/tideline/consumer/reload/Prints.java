package dev.tideline.consumer.reload;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.tideline.consumer.layout.Layout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keys and hashes of fitted rows, alike for rows that are equal in the destination's types.  */
public final class Prints {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private final List<UnaryOperator<String>> comparable;
    private final List<Integer> key;
    private final int[] all;
    private final int[] scope;

    public Prints(Layout layout) {
        comparable = layout.fields().stream()
                .map(field -> field.mapping().comparable())
                .toList();
        key = layout.keyPositions();
        all = IntStream.range(0, comparable.size()).toArray();
        scope = layout.route().settings().overwriteBy().stream()
                .mapToInt(name -> layout.stores().indexOf(layout.store(name).orElseThrow()))
                .toArray();
    }

    /** The key of a whole row. */
    public byte[] key(@Nullable String[] row) {
        @Nullable String[] values = new String[key.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row[key.get(i)];
        }
        return keyOf(values);
    }

    /** Takes just the key's values. */
    public byte[] keyOf(@Nullable String[] values) {
        @Nullable String[] plain = new String[values.length];
        for (int i = 0; i < values.length; i++) {
            plain[i] = comparable(key.get(i), values[i]);
        }
        return pack(plain);
    }

    public long hash(@Nullable String[] row) {
        return hash(row, all);
    }

    /** Stands for the row's values of {@code overwrite-by}. */
    public long scope(@Nullable String[] row) {
        return scope.length == 0 ? 0 : hash(row, scope);
    }

    public @Nullable String comparable(int column, @Nullable String value) {
        return value == null ? null : comparable.get(column).apply(value);
    }

    private long hash(@Nullable String[] row, int[] columns) {
        long hash = 1;
        for (int column : columns) {
            String value = comparable(column, row[column]);
            hash = HASHER.hashLongLongToLong(hash, value == null ? 0 : HASHER.hashCharsToLong(value));
        }
        return hash;
    }

    /** The key under which a row is matched by its content. */
    public static byte[] bytes(long hash) {
        return ByteBuffer.allocate(Long.BYTES).putLong(hash).array();
    }

    /** Each value as its length and its UTF-16 units, which unlike UTF-8 can hold half a surrogate pair. */
    public static byte[] pack(@Nullable String[] values) {
        int size = 0;
        for (String value : values) {
            size += 4 + (value == null ? 0 : 2 * value.length());
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        for (String value : values) {
            bytes.putInt(value == null ? -1 : value.length());
            if (value != null) {
                byte[] out = bytes.array();
                int at = bytes.position();
                for (int i = 0; i < value.length(); i++) {
                    out[at++] = (byte) (value.charAt(i) >> 8);
                    out[at++] = (byte) value.charAt(i);
                }
                bytes.position(at);
            }
        }
        return bytes.array();
    }

    public static @Nullable String[] unpack(byte[] packed) {
        List<@Nullable String> values = new ArrayList<>();
        for (ByteBuffer bytes = ByteBuffer.wrap(packed); bytes.hasRemaining(); ) {
            int length = bytes.getInt();
            values.add(length < 0 ? null : bytes.asCharBuffer().limit(length).toString());
            bytes.position(bytes.position() + 2 * Math.max(0, length));
        }
        return values.toArray(new String[0]);
    }
}
