package dev.tideline.consumer.write;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.TableReader;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that is ready for the destination.
 *
 * @param values fitted; for a delete, just the key's
 * @param change where it came from; null for a repair that no record asked for
 */
public record Row(
        @Nullable String[] values, boolean delete, @Nullable Change change) {
    static List<@Nullable String[]> values(List<Row> rows) {
        List<@Nullable String[]> values = new ArrayList<>(rows.size());
        rows.forEach(row -> values.add(row.values));
        return values;
    }

    /** Takes the positions of the key in a whole row. */
    public @Nullable String[] key(List<Integer> positions) {
        return delete ? values : Values.pick(positions, values);
    }

    /** Looks up what the destination now holds under the keys of some rows. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    static void lookUp(
            Connection connection, Dialect dialect, Layout layout, Collection<Row> rows, TableReader.Sink sink)
            throws SQLException {
        List<Integer> positions = layout.keyPositions();
        List<@Nullable String[]> whole = new ArrayList<>(rows.size());
        for (Row row : rows) {
            @Nullable String[] values = row.delete ? new String[layout.stores().size()] : row.values;
            for (int i = 0; row.delete && i < positions.size(); i++) {
                values[positions.get(i)] = row.values[i];
            }
            whole.add(values);
        }
        layout.reader(dialect).requiring(TableReader.Precondition.NONE).lookUp(connection, whole, sink);
    }
}
