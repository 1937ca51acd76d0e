package dev.tideline.consumer.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tideline.common.config.HiddenRows;
import dev.tideline.common.config.Triggers;
import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the cascades of some deletes, through the rows that may go, to those that may not. */
final class CascadeSearch {
    private static final int LOCKED_TOGETHER = 500;

    /** A row of any table, by its key. */
    record RowId(TableName table, Values key) {}

    /** Rows that are about to be deleted, by us or by a cascade. */
    private record Doomed(Layout layout, List<@Nullable String[]> keys) {}

    private final CascadingDeletes deletes;
    private final Database database;
    private final TargetEngine engine;
    private final Layout layout;
    private final Connection connection;
    private final boolean withWaiting;
    private final boolean locking;
    private final Map<TableName, Set<Values>> mayGo = new HashMap<>();
    private final Map<TableName, Layout> layouts = new HashMap<>();
    private final Set<TableName> met = new HashSet<>();
    private final Deque<Doomed> open = new ArrayDeque<>();
    private final Map<RowId, List<RowId>> cascadedFrom = new HashMap<>();
    private final Map<RowId, String> reasons = new HashMap<>();

    CascadeSearch(CascadingDeletes deletes, Connection connection, boolean withWaiting, boolean locking) {
        this.deletes = deletes;
        this.database = deletes.database();
        this.engine = deletes.engine();
        this.layout = deletes.layout();
        this.connection = connection;
        this.locking = locking;
        this.withWaiting = withWaiting;
    }

    /** Returns the rows that must stay, since they lead to a row that must. */
    Map<RowId, String> from(List<@Nullable String[]> keys) throws SQLException {
        remember(layout, keys);
        open.add(new Doomed(layout, keys));
        while (!open.isEmpty()) {
            Doomed parents = open.remove();
            if (locking && engine.rowLocksKeepOutChildren()) {
                lockRows(parents);
            }
            for (ForeignKey key : deletes.keys(connection, parents.layout().destination())) {
                follow(parents, key);
            }
        }
        for (Deque<RowId> staying = new ArrayDeque<>(reasons.keySet()); !staying.isEmpty(); ) {
            RowId child = staying.remove();
            for (RowId parent : cascadedFrom.getOrDefault(child, List.of())) {
                if (reasons.putIfAbsent(parent, requireNonNull(reasons.get(child))) == null) {
                    staying.add(parent);
                }
            }
        }
        return reasons;
    }

    private void remember(Layout table, List<@Nullable String[]> keys) {
        List<Field> fields = table.keyFields();
        layouts.put(table.destination(), table);
        mayGo.put(
                table.destination(),
                keys.stream().map(key -> Values.of(fields, key)).collect(toSet()));
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private void lockRows(Doomed rows) throws SQLException {
        Dialect dialect = engine.dialect();
        List<Field> key = rows.layout().keyFields();
        for (int from = 0; from < rows.keys().size(); from += LOCKED_TOGETHER) {
            List<List<@Nullable String>> keys = new ArrayList<>();
            for (@Nullable
            String[] row : rows.keys().subList(from, Math.min(rows.keys().size(), from + LOCKED_TOGETHER))) {
                keys.add(Arrays.asList(row));
            }
            Condition among = Condition.among(dialect, key, keys);
            try (PreparedStatement statement = connection.prepareStatement(
                    "SELECT 1 FROM " + dialect.only(rows.layout().destination()) + among.clause() + " FOR UPDATE")) {
                among.bind(statement);
                statement.execute();
            }
        }
    }

    /** Locks a child's table unless the parents' row locks do as well, and notes which of its rows may go. */
    private void meet(TableName table, Children.Child child) throws SQLException {
        boolean someMayGo = withWaiting && !layouts.containsKey(table) && child.hasWaitingDeletes();
        // Without its triggers, PostgreSQL does not look for a child's parent.
        if (locking
                && (someMayGo
                        || !engine.rowLocksKeepOutChildren()
                        || child.route().settings().triggers() == Triggers.SKIP)) {
            child.lock(connection);
        }
        if (someMayGo) {
            remember(child.layout(connection), child.waiting(connection, true));
        }
    }

    private void follow(Doomed parents, ForeignKey key) throws SQLException {
        Optional<Children.Child> child =
                met.add(key.child()) ? deletes.children().copied(key.child()) : Optional.empty();
        if (child.isPresent()) {
            meet(key.child(), child.get());
        }
        Layout childLayout = layouts.get(key.child());
        if (childLayout == null) {
            holdParents(parents, key);
        } else {
            followRows(parents, key, childLayout);
        }
    }

    /** No row of the child may go, so any one holds its parent. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private void holdParents(Doomed parents, ForeignKey key) throws SQLException {
        Dialect dialect = engine.dialect();
        List<Field> fields = parents.layout().keyFields();
        BiConsumer<@Nullable String[], String> hold =
                (row, reason) -> reasons.put(new RowId(key.parent(), Values.of(fields, row)), reason);
        TableReader referred = new TableReader(
                dialect,
                dialect.only(key.parent()),
                fields,
                Values.first(fields.size()),
                new Condition(deletes.hasChild(key), List.of()));
        String reason = deletes.reason(key);
        boolean readable = !isHidden(key);
        try {
            new Savepoints(database)
                    .attempt(connection, c -> referred.lookUp(c, parents.keys(), row -> hold.accept(row, reason)));
        } catch (SQLException e) {
            if (database.classify(e) != Failure.RIGHTS) {
                throw e;
            }
            readable = false;
        }
        if (!readable) {
            String unknown = "the login may not read all of %s, and %s has ON DELETE %s"
                    .formatted(key.child(), key.name(), key.onDelete().sql());
            parents.keys().forEach(row -> hold.accept(row, unknown));
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private void followRows(Doomed parents, ForeignKey key, Layout child) throws SQLException {
        List<Field> parentKey = parents.layout().keyFields();
        List<Field> childKey = child.keyFields();
        Set<Values> deleted = requireNonNull(mayGo.get(key.child()));
        String reason = deletes.reason(key);
        List<@Nullable String[]> reached = new ArrayList<>();
        pairs(key, parentKey, childKey).lookUp(connection, parents.keys(), pair -> {
            @Nullable String[] own = Arrays.copyOfRange(pair, parentKey.size(), pair.length);
            RowId parent = new RowId(key.parent(), Values.of(parentKey, pair));
            RowId row = new RowId(key.child(), Values.of(childKey, own));
            if (!deleted.contains(row.key())) {
                reasons.put(parent, reason);
            } else if (key.onDelete() == ForeignKey.Action.CASCADE) {
                if (!cascadedFrom.containsKey(row) && !key.child().equals(layout.destination())) {
                    reached.add(own);
                }
                cascadedFrom.computeIfAbsent(row, first -> new ArrayList<>()).add(parent);
            }
        });
        if (!reached.isEmpty()) {
            open.add(new Doomed(child, reached));
        }
    }

    /** Reads a parent's key followed by its child's, for each child. */
    private TableReader pairs(ForeignKey key, List<Field> parentKey, List<Field> childKey) {
        Dialect dialect = engine.dialect();
        List<Field> fields = new ArrayList<>();
        List<String> columns = new ArrayList<>();
        for (Field field : Stream.concat(parentKey.stream(), childKey.stream()).toList()) {
            Field alias = new Field("k" + fields.size(), field.mapping(), field.nullable());
            columns.add("%s.%s AS %s"
                    .formatted(
                            fields.size() < parentKey.size() ? "t" : "c",
                            dialect.quote(field.name()),
                            dialect.quote(alias.name())));
            fields.add(alias);
        }
        String join = "(SELECT %s FROM %s t JOIN %s c ON %s)"
                .formatted(
                        String.join(", ", columns),
                        dialect.only(key.parent()),
                        dialect.only(key.child()),
                        deletes.on(key));
        return new TableReader(dialect, join, fields, Values.first(parentKey.size()), Condition.ALWAYS);
    }

    /** A cascade also reaches the rows that a policy hides. */
    private boolean isHidden(ForeignKey key) throws SQLException {
        return layout.route().settings().hiddenRows() != HiddenRows.ACCEPT
                && database.catalog()
                        .rowSecurity()
                        .ofTable(connection, key.child(), List.of(), true)
                        .isPresent();
    }
}
