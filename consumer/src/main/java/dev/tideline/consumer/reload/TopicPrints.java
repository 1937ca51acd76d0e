package dev.tideline.consumer.reload;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Field;
import dev.tideline.common.format.RecordReader;
import dev.tideline.common.model.Misfit;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.write.Change;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the records of one schema into what the differ compares with a destination's rows. */
public final class TopicPrints {
    /** The hash of a record that does not fit, whose key may not fit either. */
    public static final long MISFIT = 0;

    /** What the differ is given for one record. */
    public record Print(byte[] key, long hash, long scope) {}

    private final Layout layout;
    private final RecordReader reader;
    private final Prints prints;

    /** For each compared column, where it stands in this schema's fitted rows; negative if it does not. */
    private final int[] positions;

    private final boolean sameColumns;
    private final boolean lacksColumns;

    /** @param compared the layout in which the destination's rows are read; it has the same key */
    public TopicPrints(Layout layout, Layout compared) {
        List<String> names = layout.fields().stream().map(Field::name).toList();
        this.positions = compared.fields().stream()
                .map(Field::name)
                .mapToInt(names::indexOf)
                .toArray();
        this.sameColumns =
                Arrays.equals(positions, IntStream.range(0, names.size()).toArray());
        this.lacksColumns = Arrays.stream(positions).anyMatch(position -> position < 0);
        this.layout = layout;
        this.reader = new RecordReader(layout.schema());
        this.prints = new Prints(compared);
    }

    /** Whether its records are from before one of the compared columns was added. They are hashed with NULL there. */
    public boolean lacksColumns() {
        return lacksColumns;
    }

    /** The hash of an upsert's row, whether or not the table has a key. */
    public long content(Change change) {
        try {
            return prints.hash(fit(reader.value(requireNonNull(change.value()))));
        } catch (Layout.BadValue | Misfit | IllegalArgumentException | DateTimeException e) {
            return 0;
        }
    }

    private @Nullable String[] fit(@Nullable String[] source) {
        @Nullable String[] fitted = layout.fit(source);
        if (sameColumns) {
            return fitted;
        }
        @Nullable String[] row = new String[positions.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = positions[i] < 0 ? null : fitted[positions[i]];
        }
        return row;
    }

    /** A record that does not fit gets a hash that no row has, so that it is tried, and refused by name. */
    public Print of(Change change) {
        byte[] key = change.key();
        byte[] value = change.value();
        if (layout.key().isEmpty()) {
            return new Print(key, 0, 0);
        }
        try {
            if (value == null) {
                return new Print(prints.keyOf(layout.fitKey(reader.key(key))), 0, 0);
            }
            @Nullable String[] source = reader.value(value);
            key = prints.keyOf(layout.fitKey(source));
            @Nullable String[] row = fit(source);
            return new Print(key, prints.hash(row), prints.scope(row));
        } catch (Layout.BadValue | Misfit | IllegalArgumentException | DateTimeException e) {
            return new Print(key, MISFIT, 0);
        }
    }
}
