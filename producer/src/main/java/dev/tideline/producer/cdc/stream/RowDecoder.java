package dev.tideline.producer.cdc.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.db.Field;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.format.Records;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's events for one table as rows of canonical text. For one thread. */
public final class RowDecoder {
    private static final int CHANGE_OVERHEAD = 96;
    private static final int VALUE_OVERHEAD = 48;

    private final List<Field> fields;
    private final int[] key;
    private final int[] all;
    private final List<@Nullable UnaryOperator<String>> spellings = new ArrayList<>();
    private final @Nullable String[] names;
    private @Nullable Schema known;

    /** @param logged whether the log holds a column's true values */
    public RowDecoder(TableReader table, Connect connect, Predicate<String> logged) {
        this.fields = table.fields();
        this.key = table.key().stream().mapToInt(column -> column).toArray();
        this.all = IntStream.range(0, fields.size()).toArray();
        this.names = new String[fields.size()];
        fields.forEach(field -> spellings.add(logged.test(field.name()) ? connect.spelling(field) : null));
    }

    Change decode(Struct event, Point point, long transaction) {
        Struct old = (Struct) event.get("before");
        Struct now = (Struct) event.get("after");
        @Nullable String[] before = old == null ? null : read(old, key);
        @Nullable String[] whole = now == null ? null : read(now, all);
        @Nullable String[] after = whole != null || now == null ? whole : read(now, key);
        if ((old != null && before == null) || (now != null && after == null)) {
            return new Change(point, transaction, null, null, false, CHANGE_OVERHEAD);
        }
        return new Change(
                point, transaction, before, after, whole != null, CHANGE_OVERHEAD + size(before) + size(after));
    }

    /** A hash of the key that a change writes or, failing that, deletes. */
    long keyHash(Change change) {
        @Nullable String[] row = change.after() != null ? change.after() : change.before();
        StringBuilder text = new StringBuilder();
        for (int i = 0; row != null && i < key.length; i++) {
            String value = row[key[i]];
            text.append(value == null ? -1 : value.length()).append(':').append(value);
        }
        return Records.hash(text.toString().getBytes(UTF_8));
    }

    /** Null unless the image has all of these columns exactly. */
    private @Nullable String @Nullable [] read(Struct image, int[] columns) {
        learn(image.schema());
        @Nullable String[] row = new String[names.length];
        for (int column : columns) {
            String name = names[column];
            UnaryOperator<String> spelling = spellings.get(column);
            if (name == null || spelling == null) {
                return null;
            }
            // A plain get would put the column's default in place of NULL.
            Object value = image.getWithoutDefault(name);
            if (value instanceof String text && !text.equals(Connect.UNAVAILABLE)) {
                row[column] = spelling.apply(text);
            } else if (value != null || !fields.get(column).nullable()) {
                return null;
            }
        }
        return row;
    }

    @SuppressWarnings("ReferenceEquality") // Events share one schema object until the table changes.
    private void learn(Schema schema) {
        if (schema != known) {
            known = schema;
            Arrays.setAll(
                    names,
                    column -> schema.field(fields.get(column).name()) == null
                            ? null
                            : fields.get(column).name());
        }
    }

    private static long size(@Nullable String @Nullable [] row) {
        long bytes = 0;
        for (int i = 0; row != null && i < row.length; i++) {
            String value = row[i];
            bytes += value == null ? 4 : VALUE_OVERHEAD + value.length();
        }
        return bytes;
    }
}
