package dev.tideline.consumer.write;

import dev.tideline.common.db.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some columns of a row, equal to others if the destination holds the same for both. */
record Values(List<@Nullable String> comparable) {
    /** Takes one value for each field. Any further ones are ignored. */
    static Values of(List<Field> fields, @Nullable String[] values) {
        List<@Nullable String> comparable = new ArrayList<>(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            String value = values[i];
            comparable.add(
                    value == null ? null : fields.get(i).mapping().comparable().apply(value));
        }
        return new Values(comparable);
    }

    /** The same for some positions of a row. */
    static Values at(List<Integer> positions, List<Field> fields, @Nullable String[] row) {
        return of(positions.stream().map(fields::get).toList(), pick(positions, row));
    }

    static @Nullable String[] pick(List<Integer> positions, @Nullable String[] row) {
        @Nullable String[] picked = new String[positions.size()];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = row[positions.get(i)];
        }
        return picked;
    }

    /** The positions from 0 to one below this count. */
    static List<Integer> first(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
