package dev.tideline.consumer.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.TableReader;
import dev.tideline.consumer.engine.RowStatement;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what ON UPDATE does to copied rows when a referenced value changes, since their own changes come through their
 * own topic. Where that cannot be done, the update fails as it would under a key with no action.
 */
record CascadingUpdates(TargetEngine engine, Layout layout, SideEffects effects, Children children) {
    private static final int MOST_CHILDREN = 100_000;

    /** The update would change rows that cannot be put back. */
    static final class WouldCascade extends SQLException {
        private static final long serialVersionUID = 1;

        WouldCascade(ForeignKey key) {
            super("rows of %s refer to its old value, and %s has ON UPDATE %s"
                    .formatted(key.child(), key.name(), key.onUpdate().sql()));
        }
    }

    /** Every foreign key that refers to a column which an upsert can change. */
    List<ForeignKey> keys(Connection connection) throws SQLException {
        Set<String> caseless = layout.caselessKey();
        Set<String> changing = layout.stores().stream()
                .filter(store -> !store.key() || caseless.contains(store.field().name()))
                .map(store -> store.field().name())
                .collect(toSet());
        return layout.stage() == null
                        || (caseless.isEmpty()
                                && layout.uniqueIndexes().stream()
                                        .flatMap(List::stream)
                                        .noneMatch(changing::contains))
                ? List.of()
                : effects.referringTo(connection, layout.destination()).stream()
                        .filter(key -> key.referenced().stream().anyMatch(changing::contains))
                        .toList();
    }

    /**
     * Runs a step that writes these rows. Call it under a savepoint.
     *
     * @param standIns the step may also change values that end as they were
     */
    void around(Connection connection, List<Row> rows, boolean standIns, Database.Step step) throws SQLException {
        List<ForeignKey> keys = keys(connection).stream()
                .filter(key -> key.onUpdate() != ForeignKey.Action.NO_ACTION)
                .toList();
        List<Row> updated =
                rows.stream().filter(row -> standIns || !row.delete()).toList();
        List<@Nullable String[]> before = new ArrayList<>();
        if (!keys.isEmpty()) {
            Row.lookUp(connection, engine.dialect(), layout, updated, before::add);
        }
        List<Database.Step> restores = new ArrayList<>();
        for (ForeignKey key : keys) {
            List<@Nullable String[]> replaced = replaced(key, before, standIns ? List.of() : updated);
            Optional<Children.Child> child = children.copied(key.child());
            if (replaced.isEmpty()) {
                continue;
            }
            if (child.isPresent() && further(connection, key).isEmpty()) {
                restores.add(restoring(connection, key, child.get(), replaced, updated));
            } else {
                requireWaiting(connection, layout, key, replaced, new HashSet<>());
            }
        }
        step.run(connection);
        for (Database.Step restore : restores) {
            restore.run(connection);
        }
    }

    /** The referenced values of those rows that the upserts do not leave as they are. */
    private List<@Nullable String[]> replaced(ForeignKey key, List<@Nullable String[]> before, List<Row> upserts) {
        List<Field> fields = layout.fields();
        List<Integer> referenced = layout.positions(key.referenced());
        List<Integer> both = Stream.concat(layout.keyPositions().stream(), referenced.stream())
                .toList();
        Set<Values> kept = upserts.stream()
                .map(row -> Values.at(both, fields, row.values()))
                .collect(toSet());
        List<@Nullable String[]> replaced = new ArrayList<>();
        for (@Nullable String[] row : before) {
            if (referenced.size() == key.referenced().size()
                    && !kept.contains(Values.at(both, fields, row))
                    && referenced.stream().allMatch(i -> row[i] != null)) {
                replaced.add(Values.pick(referenced, row));
            }
        }
        return replaced;
    }

    /** Notes the children as they are now, and returns the step that puts them back. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private Database.Step restoring(
            Connection connection,
            ForeignKey key,
            Children.Child child,
            List<@Nullable String[]> replaced,
            List<Row> rows)
            throws SQLException {
        child.lock(connection);
        boolean self = key.child().equals(key.parent());
        Layout table = self ? layout : child.layout(connection);
        List<Field> keyFields = table.keyFields();
        List<Integer> references = table.positions(key.columns());
        List<Integer> read = Stream.concat(table.keyPositions().stream(), references.stream())
                .toList();
        List<Field> fields = read.stream().map(table.fields()::get).toList();
        boolean restorable = !keyFields.isEmpty()
                && !table.route().keepsVersions()
                && references.size() == key.columns().size();

        Map<Values, @Nullable String[]> wanted = new HashMap<>();
        referring(layout, key, fields).lookUp(connection, replaced, row -> {
            @Nullable String[] own = Arrays.copyOfRange(row, key.columns().size(), row.length);
            wanted.put(Values.of(keyFields, own), own);
            if (!restorable || wanted.size() > MOST_CHILDREN) {
                throw new WouldCascade(key);
            }
        });
        // A waiting change will write its whole row, and may be waiting for this very value.
        Set<Values> waiting = wanted.isEmpty() || self ? Set.of() : waiting(connection, child, keyFields);
        for (Row row : self ? rows : List.<Row>of()) {
            Values own = Values.of(keyFields, row.key(table.keyPositions()));
            if (row.delete()) {
                wanted.remove(own);
            } else {
                wanted.put(own, Values.pick(read, row.values()));
            }
        }
        return c -> restore(c, key, keyFields, fields, wanted, waiting);
    }

    private void restore(
            Connection connection,
            ForeignKey key,
            List<Field> keyFields,
            List<Field> fields,
            Map<Values, @Nullable String[]> wanted,
            Set<Values> waiting)
            throws SQLException {
        if (wanted.isEmpty()) {
            return;
        }
        Dialect dialect = engine.dialect();
        Map<Values, Values> found = new HashMap<>();
        new TableReader(dialect, dialect.only(key.child()), fields, Values.first(keyFields.size()), Condition.ALWAYS)
                .lookUp(
                        connection,
                        new ArrayList<>(wanted.values()),
                        row -> found.put(Values.of(keyFields, row), Values.of(fields, row)));
        // The cascade has changed a child's key.
        if (!found.keySet().containsAll(wanted.keySet())) {
            throw new WouldCascade(key);
        }
        List<@Nullable String[]> changed = new ArrayList<>();
        wanted.forEach((own, row) -> {
            if (!waiting.contains(own) && !Values.of(fields, row).equals(found.get(own))) {
                changed.add(row);
            }
        });
        String assignments = IntStream.range(keyFields.size(), fields.size())
                .mapToObj(i -> dialect.quote(fields.get(i).name()) + " = " + RowStatement.slot(i))
                .collect(joining(", "));
        RowStatement.of(
                        "UPDATE %s SET %s WHERE %s"
                                .formatted(dialect.only(key.child()), assignments, engine.matching(keyFields)),
                        fields)
                .run(connection, changed);
    }

    /**
     * For a cascade that cannot be undone: each copied row that it reaches must have a change waiting, which will write
     * that row whole. A row that is not copied may follow its parent, but not lose it.
     */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private void requireWaiting(
            Connection connection,
            Layout parent,
            ForeignKey key,
            List<@Nullable String[]> replaced,
            Set<ForeignKey> path)
            throws SQLException {
        Children.Child child = children.copied(key.child()).orElse(null);
        if (replaced.isEmpty() || (child == null && key.onUpdate() == ForeignKey.Action.CASCADE)) {
            return;
        }
        if (child == null) {
            referring(parent, key, List.of()).lookUp(connection, replaced, row -> {
                throw new WouldCascade(key);
            });
            return;
        }
        child.lock(connection);
        Layout table = child.layout(connection);
        List<Field> keyFields = table.keyFields();
        List<Integer> keyPositions = table.keyPositions();
        Set<Values> waiting = waiting(connection, child, keyFields);
        boolean hopeless = !path.add(key) || !Collections.disjoint(table.positions(key.columns()), keyPositions);
        List<@Nullable String[]> reached = new ArrayList<>();
        referring(parent, key, table.fields()).lookUp(connection, replaced, row -> {
            @Nullable String[] own = Arrays.copyOfRange(row, key.columns().size(), row.length);
            if (hopeless || !waiting.contains(Values.of(keyFields, Values.pick(keyPositions, own)))) {
                throw new WouldCascade(key);
            }
            reached.add(own);
        });
        for (ForeignKey next : further(connection, key)) {
            List<Integer> referenced = table.positions(next.referenced());
            if (!reached.isEmpty() && referenced.size() < next.referenced().size()) {
                throw new WouldCascade(next);
            }
            List<@Nullable String[]> values = new ArrayList<>();
            reached.forEach(row -> values.add(Values.pick(referenced, row)));
            requireWaiting(connection, table, next, values, new HashSet<>(path));
        }
    }

    private static Set<Values> waiting(Connection connection, Children.Child child, List<Field> key)
            throws SQLException {
        return child.waiting(connection, false).stream()
                .map(own -> Values.of(key, own))
                .collect(toSet());
    }

    /** The keys that act in turn when this one changes its children. */
    private List<ForeignKey> further(Connection connection, ForeignKey key) throws SQLException {
        return effects.referringTo(connection, key.child()).stream()
                .filter(next -> next.onUpdate() != ForeignKey.Action.NO_ACTION
                        && !Collections.disjoint(next.referenced(), key.columns()))
                .toList();
    }

    /** Whether a changed value would be carried into a table that is not copied. */
    boolean reachesUncopied(Connection connection) throws SQLException {
        return keys(connection).stream()
                .anyMatch(key -> key.onUpdate() != ForeignKey.Action.NO_ACTION
                        && children.copied(key.child()).isEmpty());
    }

    /** Finds children by their parent's values, and reads those followed by some fields of their own. */
    private TableReader referring(Layout parent, ForeignKey key, List<Field> own) {
        List<Field> fields = new ArrayList<>();
        for (int position : parent.positions(key.referenced())) {
            fields.add(new Field(
                    key.columns().get(fields.size()),
                    parent.fields().get(position).mapping(),
                    false));
        }
        fields.addAll(own);
        Dialect dialect = engine.dialect();
        return new TableReader(
                dialect,
                dialect.only(key.child()),
                fields,
                Values.first(key.columns().size()),
                Condition.ALWAYS);
    }
}
