package dev.tideline.consumer.write;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps a delete from cascading into, or nulling, any row but those that the source has deleted too. The database raises
 * no error for that, so the children are looked for first, with their writers locked out.
 */
record CascadingDeletes(Database database, TargetEngine engine, Layout layout, SideEffects effects, Children children) {
    /** The keys that act on a delete. One that the user wrote may take rows that are not copied, and lead to none that is. */
    List<ForeignKey> keys(Connection connection, TableName parent) throws SQLException {
        List<ForeignKey> keys = new ArrayList<>();
        for (ForeignKey key : effects.referringTo(connection, parent)) {
            if (layout.route().settings().deleteSql() == null
                    ? key.onDelete() != ForeignKey.Action.NO_ACTION
                    : reachesCopied(connection, key, new HashSet<>())) {
                keys.add(key);
            }
        }
        return keys;
    }

    private boolean reachesCopied(Connection connection, ForeignKey key, Set<TableName> seen) throws SQLException {
        if (key.onDelete() == ForeignKey.Action.NO_ACTION) {
            return false;
        }
        boolean reaches = children.copied(key.child()).isPresent();
        if (!reaches && key.onDelete() == ForeignKey.Action.CASCADE && seen.add(key.child())) {
            for (ForeignKey next : effects.referringTo(connection, key.child())) {
                reaches |= reachesCopied(connection, next, seen);
            }
        }
        return reaches;
    }

    /**
     * The deletes that must wait, each with the reason.
     *
     * @param withWaiting a child whose own delete is waiting may go too, which lets rows that refer to each other go
     */
    Map<Row, String> held(Connection connection, List<Row> deletes, boolean withWaiting) throws SQLException {
        if (deletes.isEmpty()
                || !layout.deletesRows()
                || keys(connection, layout.destination()).isEmpty()) {
            return Map.of();
        }
        // A delete that must wait anyway keeps no other table's writer waiting.
        Map<Row, String> held = search(connection, deletes, withWaiting, false);
        List<Row> free = deletes.stream().filter(row -> !held.containsKey(row)).toList();
        if (!free.isEmpty()) {
            held.putAll(search(connection, free, withWaiting, true));
        }
        return held;
    }

    private Map<Row, String> search(Connection connection, List<Row> deletes, boolean withWaiting, boolean locking)
            throws SQLException {
        Map<CascadeSearch.RowId, String> reasons =
                new CascadeSearch(this, connection, withWaiting, locking).from(Row.values(deletes));
        List<Field> key = layout.keyFields();
        Map<Row, String> held = new LinkedHashMap<>();
        for (Row row : deletes) {
            String reason = reasons.get(new CascadeSearch.RowId(layout.destination(), Values.of(key, row.values())));
            if (reason != null) {
                held.put(row, reason);
            }
        }
        return held;
    }

    /** Pauses if deleting every row of the destination would change a row of another table. */
    void requireNoChildren(Connection connection) throws SQLException {
        for (ForeignKey key : keys(connection, layout.destination())) {
            if (!key.child().equals(key.parent())) {
                Optional<Children.Child> child = children.copied(key.child());
                if (child.isPresent()) {
                    child.get().lock(connection);
                }
                String parents = engine.dialect().only(key.parent()) + " t WHERE " + hasChild(key);
                if (Sql.hasRows(connection, engine.dialect(), parents)) {
                    throw Pause.because(
                            "%s must be emptied to be filled again, but %s.".formatted(key.parent(), reason(key)),
                            "Name a `key` in the source and use mode: merge or overwrite, or remove those rows.");
                }
            }
        }
    }

    String hasChild(ForeignKey key) {
        return "EXISTS (%s)"
                .formatted(engine.readingNewest(
                        "SELECT 1 FROM %s c WHERE %s".formatted(engine.dialect().only(key.child()), on(key))));
    }

    /** Holds for a parent {@code t} and its child {@code c}. */
    String on(ForeignKey key) {
        Dialect dialect = engine.dialect();
        return IntStream.range(0, key.columns().size())
                .mapToObj(i -> "c.%s = t.%s"
                        .formatted(
                                dialect.quote(key.columns().get(i)),
                                dialect.quote(key.referenced().get(i))))
                .collect(joining(" AND "));
    }

    String reason(ForeignKey key) {
        return "rows of %s%s refer to it, and %s has ON DELETE %s"
                .formatted(
                        key.child(),
                        children.copied(key.child()).isPresent() ? "" : ", which Tideline does not copy,",
                        key.name(),
                        key.onDelete().sql());
    }
}
