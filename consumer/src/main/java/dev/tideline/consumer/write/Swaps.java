package dev.tideline.consumer.write;

import static java.util.stream.Collectors.toSet;

import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.Misfit;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lands rows that clash in a unique index only with each other, or with rows whose delete has to wait. */
record Swaps(
        TargetEngine engine,
        Layout layout,
        Savepoints savepoints,
        CascadingUpdates updates,
        Function<SQLException, Failure> failure) {
    private static final int ROUNDS = 5;

    /** Few enough for a stand-in of three characters. */
    private static final int STAND_INS = 1_000;

    /** Applies each row that can be applied, and returns the others. */
    @FunctionalInterface
    interface Landing {
        Set<Row> stuck(Connection connection, List<Row> rows) throws SQLException;
    }

    /** Returns the rows that landed. */
    Set<Row> land(Connection connection, List<Refusal> refusals, Landing landing) throws SQLException {
        List<Row> rows = new ArrayList<>(refused(refusals, Failure.UNIQUE, false));
        List<Row> deletes = refused(refusals, Failure.FOREIGN_KEY, true);
        boolean collided = false;
        for (int round = 0; round < ROUNDS && !rows.isEmpty(); round++) {
            List<Row> moved = Stream.concat(rows.stream(), inTheWay(connection, deletes, rows).stream())
                    .toList();
            if (moved.size() < 2) {
                break;
            }
            // A stand-in may itself be taken, and some engines allow only one NULL. A child would keep a NULL.
            int first = collided ? ThreadLocalRandom.current().nextInt(STAND_INS) : 0;
            Set<String> notNull = updates.keys(connection).stream()
                    .flatMap(key -> key.referenced().stream())
                    .collect(toSet());
            Predicate<Field> mayBeNull = collided ? field -> false : field -> !notNull.contains(field.name());
            Set<Row> stuck = new HashSet<>();
            try {
                savepoints.attempt(
                        connection,
                        outer -> updates.around(outer, moved, true, c -> {
                            StepAside.run(c, engine, layout, moved, first, mayBeNull);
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
                if (!rows.removeAll(stuck)) {
                    if (collided && failure.apply(e) != Failure.UNIQUE) {
                        break;
                    }
                    collided = true;
                }
            }
        }
        return Set.of();
    }

    private static List<Row> refused(List<Refusal> refusals, Failure failure, boolean deletes) {
        return refusals.stream()
                .filter(refusal -> refusal.failure() == failure)
                .map(Refusal::row)
                .filter(row -> row != null && row.delete() == deletes)
                .toList();
    }

    /** The deletes whose rows hold a unique value that an upsert needs, and whose children may be waiting for that upsert. */
    private List<Row> inTheWay(Connection connection, List<Row> deletes, List<Row> upserts) throws SQLException {
        if (deletes.isEmpty()) {
            return List.of();
        }
        Set<String> needed =
                upserts.stream().flatMap(row -> uniqueValues(row.values())).collect(toSet());
        List<Field> key = layout.keyFields();
        List<Integer> positions = layout.keyPositions();
        Set<Values> holding = new HashSet<>();
        Row.lookUp(connection, engine.dialect(), layout, deletes, row -> {
            if (uniqueValues(row).anyMatch(needed::contains)) {
                holding.add(Values.of(key, Values.pick(positions, row)));
            }
        });
        return deletes.stream()
                .filter(row -> holding.contains(Values.of(key, row.values())))
                .toList();
    }

    /** Letter case is dropped, since an index may ignore it. */
    private Stream<String> uniqueValues(@Nullable String[] row) {
        return layout.uniqueIndexes().stream()
                .map(index -> index + " " + Values.at(CascadingUpdates.positions(layout, index), layout.fields(), row))
                .map(text -> text.toLowerCase(Locale.ROOT));
    }
}
