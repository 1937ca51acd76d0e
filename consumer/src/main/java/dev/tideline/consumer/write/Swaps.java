package dev.tideline.consumer.write;

import static java.util.stream.Collectors.toSet;

import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.Misfit;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lands rows that clash in a unique index only with each other, or with rows whose delete has to wait. */
record Swaps(
        TargetEngine engine,
        Layout layout,
        SideEffects effects,
        Savepoints savepoints,
        CascadingUpdates updates,
        Function<SQLException, Failure> failure) {
    private static final int ROUNDS = 5;

    /** What a row has in one unique index. */
    private record Unique(List<String> index, String value) {}

    /** Applies each row that can be applied, and returns the others. */
    @FunctionalInterface
    interface Landing {
        Set<Row> stuck(Connection connection, List<Row> rows) throws SQLException;
    }

    /** Returns the rows that landed. */
    Set<Row> land(Connection connection, List<Refusal> refusals, Landing landing) throws SQLException {
        List<Row> rows = new ArrayList<>(refused(refusals, Failure.UNIQUE, false));
        // A stand-in stays in such a row, and so would stay in children that no topic puts right.
        List<Row> deletes = rows.isEmpty() || updates.reachesUncopied(connection)
                ? List.of()
                : refused(refusals, Failure.FOREIGN_KEY, true);
        if (rows.isEmpty() || rows.size() + deletes.size() < 2) {
            return Set.of();
        }
        Map<Row, List<Unique>> holds = heldValues(
                connection, Stream.concat(rows.stream(), deletes.stream()).toList());
        StepAside stepAside = new StepAside(
                engine,
                layout,
                effects.own(connection).stream()
                        .flatMap(key -> key.columns().stream())
                        .collect(toSet()),
                updates.keys(connection).stream()
                        .flatMap(key -> key.referenced().stream())
                        .collect(toSet()));
        int failures = 0;
        for (int round = 0; round < ROUNDS && !rows.isEmpty(); round++) {
            // The children of a row whose delete is waiting may themselves be waiting for the row that needs its value.
            Set<Unique> needed =
                    rows.stream().flatMap(row -> uniqueValues(row.values())).collect(toSet());
            List<Row> moved = new ArrayList<>(rows);
            deletes.stream()
                    .filter(row -> holds.getOrDefault(row, List.of()).stream().anyMatch(needed::contains))
                    .forEach(moved::add);
            List<List<String>> indexes = contested(moved, holds, needed);
            int failed = failures;
            Set<Row> stuck = new HashSet<>();
            try {
                savepoints.attempt(
                        connection,
                        outer -> updates.around(outer, moved, true, c -> {
                            stepAside.run(c, moved, indexes, failed);
                            stuck.addAll(landing.stuck(c, rows));
                            if (!stuck.isEmpty()) {
                                throw new Misfit("a stand-in value would remain");
                            }
                        }));
                return new HashSet<>(rows);
            } catch (SQLException e) {
                if (!failure.apply(e).isTheRows()) {
                    throw e;
                }
                failures += stuck.isEmpty() ? 1 : 0;
                rows.removeAll(withDependants(stuck, rows, holds));
            }
        }
        return Set.of();
    }

    /** The indexes in which a row gives up a value that another needs. All, if only the database sees such a pair. */
    private List<List<String>> contested(List<Row> moved, Map<Row, List<Unique>> holds, Set<Unique> needed) {
        List<List<String>> indexes = moved.stream()
                .flatMap(row -> holds.getOrDefault(row, List.of()).stream()
                        .filter(held -> needed.contains(held)
                                && (row.delete() || uniqueValues(row.values()).noneMatch(held::equals))))
                .map(Unique::index)
                .distinct()
                .toList();
        return indexes.isEmpty() ? layout.uniqueIndexes() : indexes;
    }

    /** A row that cannot land keeps its values, so those that need them cannot land either. */
    private Set<Row> withDependants(Set<Row> stuck, List<Row> rows, Map<Row, List<Unique>> holds) {
        Map<Unique, List<Row>> needing = new HashMap<>();
        rows.forEach(row -> uniqueValues(row.values())
                .forEach(value -> needing.computeIfAbsent(value, first -> new ArrayList<>())
                        .add(row)));
        Set<Row> all = new HashSet<>(stuck);
        for (Deque<Row> open = new ArrayDeque<>(stuck); !open.isEmpty(); ) {
            holds.getOrDefault(open.remove(), List.of()).stream()
                    .flatMap(value -> needing.getOrDefault(value, List.of()).stream())
                    .filter(all::add)
                    .forEach(open::add);
        }
        return all;
    }

    private static List<Row> refused(List<Refusal> refusals, Failure failure, boolean deletes) {
        return refusals.stream()
                .filter(refusal -> refusal.failure() == failure)
                .map(Refusal::row)
                .filter(row -> row != null && row.delete() == deletes)
                .toList();
    }

    /** The unique values that the destination now has under the keys of these rows. */
    private Map<Row, List<Unique>> heldValues(Connection connection, List<Row> rows) throws SQLException {
        List<Field> key = layout.keyFields();
        List<Integer> positions = layout.keyPositions();
        Map<Values, List<Unique>> byKey = new HashMap<>();
        Row.lookUp(
                connection,
                engine.dialect(),
                layout,
                rows,
                stored -> byKey.put(
                        Values.of(key, Values.pick(positions, stored)),
                        uniqueValues(stored).toList()));
        Map<Row, List<Unique>> holds = new HashMap<>();
        rows.forEach(row -> holds.put(row, byKey.getOrDefault(Values.of(key, row.key(positions)), List.of())));
        return holds;
    }

    /** Letter case is dropped, since an index may ignore it. A value with a NULL clashes with none. */
    private Stream<Unique> uniqueValues(@Nullable String[] row) {
        List<Field> fields = layout.fields();
        return layout.uniqueIndexes().stream()
                .flatMap(index -> Stream.of(
                                Values.at(layout.positions(index), fields, row).comparable())
                        .filter(values -> !values.isEmpty() && !values.contains(null))
                        .map(values -> new Unique(index, values.toString().toLowerCase(Locale.ROOT))));
    }
}
