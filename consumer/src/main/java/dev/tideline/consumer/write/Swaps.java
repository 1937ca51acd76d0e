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

    /** Applies each row that can be applied, and returns the others. */
    @FunctionalInterface
    interface Landing {
        Set<Row> stuck(Connection connection, List<Row> rows) throws SQLException;
    }

    /** Returns the rows that landed. */
    Set<Row> land(Connection connection, List<Refusal> refusals, Landing landing) throws SQLException {
        List<Row> rows = new ArrayList<>(refused(refusals, Failure.UNIQUE, false));
        List<Row> deletes = refused(refusals, Failure.FOREIGN_KEY, true);
        if (rows.isEmpty() || rows.size() + deletes.size() < 2) {
            return Set.of();
        }
        Map<Row, List<String>> holds = heldValues(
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
            Set<String> needed =
                    rows.stream().flatMap(row -> uniqueValues(row.values())).collect(toSet());
            List<Row> moved = new ArrayList<>(rows);
            deletes.stream()
                    .filter(row -> holds.getOrDefault(row, List.of()).stream().anyMatch(needed::contains))
                    .forEach(moved::add);
            int failed = failures;
            Set<Row> stuck = new HashSet<>();
            try {
                savepoints.attempt(
                        connection,
                        outer -> updates.around(outer, moved, true, c -> {
                            stepAside.run(c, moved, failed);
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

    /** A row that cannot land keeps its values, so those that need them cannot land either. */
    private Set<Row> withDependants(Set<Row> stuck, List<Row> rows, Map<Row, List<String>> holds) {
        Map<String, List<Row>> needing = new HashMap<>();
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
    private Map<Row, List<String>> heldValues(Connection connection, List<Row> rows) throws SQLException {
        List<Field> key = layout.keyFields();
        List<Integer> positions = layout.keyPositions();
        Map<Values, List<String>> byKey = new HashMap<>();
        Row.lookUp(
                connection,
                engine.dialect(),
                layout,
                rows,
                stored -> byKey.put(
                        Values.of(key, Values.pick(positions, stored)),
                        uniqueValues(stored).toList()));
        Map<Row, List<String>> holds = new HashMap<>();
        rows.forEach(row -> holds.put(row, byKey.getOrDefault(Values.of(key, row.key(positions)), List.of())));
        return holds;
    }

    /** Letter case is dropped, since an index may ignore it. A value with a NULL clashes with none. */
    private Stream<String> uniqueValues(@Nullable String[] row) {
        List<Field> fields = layout.fields();
        return layout.uniqueIndexes().stream()
                .flatMap(index -> Stream.of(
                                Values.at(layout.positions(index), fields, row).comparable())
                        .filter(values -> !values.isEmpty() && !values.contains(null))
                        .map(values -> (index + " " + values).toLowerCase(Locale.ROOT)));
    }
}
