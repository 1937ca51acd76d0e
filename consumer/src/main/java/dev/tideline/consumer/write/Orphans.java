package dev.tideline.consumer.write;

import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.TableReader;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the rows whose parent is missing by a few queries, where a failed statement for each would hold locks for long. */
record Orphans(Database database, Layout layout, SideEffects effects) {
    /** Only a hint: a trigger may supply a parent, and a policy may hide one. The table's references to itself are left out. */
    Map<Row, String> among(Connection connection, List<Row> rows) throws SQLException {
        Map<Row, String> orphans = new LinkedHashMap<>();
        for (ForeignKey key : effects.own(connection)) {
            List<Integer> positions = layout.positions(key.columns());
            if (key.parent().equals(key.child())
                    || positions.size() < key.columns().size()) {
                continue;
            }
            List<Field> fields = new ArrayList<>();
            for (int position : positions) {
                fields.add(new Field(
                        key.referenced().get(fields.size()),
                        layout.fields().get(position).mapping(),
                        false));
            }
            Map<Values, List<Row>> missing = new HashMap<>();
            for (Row row : rows) {
                if (!row.delete() && positions.stream().allMatch(i -> row.values()[i] != null)) {
                    missing.computeIfAbsent(
                                    Values.of(fields, Values.pick(positions, row.values())), first -> new ArrayList<>())
                            .add(row);
                }
            }
            if (keepMissing(connection, key, fields, positions, missing)) {
                String reason = "it refers to a row that %s does not have, by %s".formatted(key.parent(), key.name());
                missing.values().forEach(children -> children.forEach(row -> orphans.putIfAbsent(row, reason)));
            }
        }
        return orphans;
    }

    /** Removes the parents that exist. Returns false if the login cannot tell which those are. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private boolean keepMissing(
            Connection connection,
            ForeignKey key,
            List<Field> fields,
            List<Integer> positions,
            Map<Values, List<Row>> missing)
            throws SQLException {
        Dialect dialect = database.dialect();
        TableReader parents = new TableReader(
                dialect, dialect.quote(key.parent()), fields, Values.first(fields.size()), Condition.ALWAYS);
        Supplier<List<@Nullable String[]>> wanted = () -> {
            List<@Nullable String[]> values = new ArrayList<>();
            missing.values()
                    .forEach(children ->
                            values.add(Values.pick(positions, children.get(0).values())));
            return values;
        };
        List<@Nullable String[]> respelled = new ArrayList<>();
        try {
            new Savepoints(database).attempt(connection, c -> {
                parents.lookUp(c, wanted.get(), found -> missing.remove(Values.of(fields, found)));
                // The database may take another spelling for the same value.
                parents.lookUp(c, wanted.get(), respelled::add);
            });
            return respelled.isEmpty();
        } catch (SQLException e) {
            if (database.classify(e).isPassing() || e instanceof TransactionLost) {
                throw e;
            }
            return false;
        }
    }
}
