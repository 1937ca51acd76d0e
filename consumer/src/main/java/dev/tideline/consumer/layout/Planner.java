package dev.tideline.consumer.layout;

import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.Column;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.consumer.engine.TargetEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the target's catalog and plans for one schema of a route. Changes nothing. */
public final class Planner {
    private final TargetEngine engine;
    private final Route route;
    private final TableSchema schema;
    private final Lineage lineage;
    private final Designer designer;
    private final List<String> ddl = new ArrayList<>();
    private final Map<String, List<String>> outgrown = new HashMap<>();

    private Planner(TargetEngine engine, Route route, TableSchema schema, Lineage lineage) {
        this.engine = engine;
        this.route = route;
        this.schema = schema;
        this.lineage = lineage;
        this.designer = new Designer(engine.dialect(), route, schema);
    }

    /** Throws {@link Pause} if the target cannot be made ready on the route's terms. */
    public static Plan plan(
            Connection connection,
            TargetEngine engine,
            Route route,
            Located destination,
            TableSchema schema,
            Lineage lineage)
            throws SQLException {
        return new Planner(engine, route, schema, lineage).plan(connection, destination);
    }

    private Plan plan(Connection connection, Located destination) throws SQLException {
        CatalogTable table = destination.table();
        checkSettings(table);
        List<List<String>> unique;
        if (table == null) {
            TableDesign design = designer.destination(destination.name());
            if (route.settings().create() || route.settings().upsertSql() == null) {
                create(design);
            }
            table = Designer.asCreated(design);
            unique = List.of(design.key());
        } else {
            unique = engine.dialect().catalog().indexes(connection, table.name()).stream()
                    .filter(Catalog.Index::unique)
                    .map(Catalog.Index::columns)
                    .toList();
        }
        int creating = ddl.size();
        Alignment alignment = new Alignment(designer, engine.ddl(), table, lineage);
        List<Store> stores = new ArrayList<>();
        List<Store> computed = new ArrayList<>();
        for (int i = 0; i < schema.columns().size(); i++) {
            Column column = schema.columns().get(i);
            int position = i;
            boolean key = schema.key().contains(column.name());
            try {
                alignment
                        .field(column)
                        .ifPresent(field -> stores.add(Store.of(
                                column, position, field, key, route.settings().emptyText())));
                alignment
                        .computed(column)
                        .ifPresent(field -> computed.add(Store.of(column, position, field, false, null)));
            } catch (Pause e) {
                // A column that has since been excluded or retyped must not hold up the records that still have it.
                if (key || lineage.newest().columns().contains(column)) {
                    throw e;
                }
            }
        }
        List<Field> own = route.ownColumns().stream().map(alignment::ownField).toList();
        take(alignment);
        List<Store> key = schema.key().stream()
                .flatMap(name ->
                        stores.stream().filter(store -> store.source().name().equals(name)))
                .toList();
        Stage stage = stage(connection, table.name(), stores);
        Layout layout = new Layout(
                route,
                schema,
                table.name(),
                lineage.created(),
                stores,
                key,
                computed,
                own,
                alignment.identity(),
                stage,
                outgrown,
                unique);
        for (String name : route.settings().overwriteBy()) {
            if (layout.store(name).isEmpty()) {
                throw designer.unknown("overwrite-by", name);
            }
        }
        return new Plan(ddl, creating, layout);
    }

    private void checkSettings(@Nullable CatalogTable table) {
        Mode mode = route.settings().mode();
        if (schema.key().isEmpty() && mode != Mode.OVERWRITE && mode != Mode.APPEND) {
            throw Pause.setUp(
                    "%s has no key, so its rows cannot be matched.".formatted(schema.table()),
                    "Name one with `key` in the source, or set mode: overwrite in the target.");
        }
        List<Column> known = Stream.of(schema, lineage.first(), lineage.newest())
                .flatMap(each -> each.columns().stream())
                .toList();
        for (Column column : schema.keyColumns()) {
            if (designer.excludes(column)) {
                throw Pause.setUp(
                        "`exclude` names %s, which is part of the key of %s.".formatted(column.name(), schema.table()),
                        "Rows are matched by it, so take it out of `exclude`.");
            }
        }
        List<String> excluded = route.settings().exclude().stream()
                .filter(name -> route.settings().excludeRequired()
                        && (table == null || table.column(name).isEmpty()))
                .toList();
        Map.of(
                        "rename",
                        route.settings().rename().keySet(),
                        "types",
                        route.settings().types().keySet(),
                        "exclude",
                        excluded)
                .forEach((setting, columns) -> {
                    for (String name : columns) {
                        if (known.stream()
                                .noneMatch(column -> name.equalsIgnoreCase(column.name())
                                        || name.equalsIgnoreCase(designer.nameOf(column)))) {
                            throw designer.unknown(setting, name);
                        }
                    }
                });
    }

    private void create(TableDesign design) {
        if (!route.settings().create()) {
            throw Pause.setUp(
                    "Table %s does not exist, or the login cannot see it, and `create` is false."
                            .formatted(design.name()),
                    "Check `schema` and `table`, or have it created. "
                            + Pause.run(engine.ddl().create(design)));
        }
        ddl.addAll(engine.ddl().create(design));
    }

    private void take(Alignment alignment) {
        ddl.addAll(alignment.statements());
        alignment
                .outgrown()
                .forEach((column, statements) -> outgrown.merge(
                        column,
                        statements,
                        (one, other) ->
                                Stream.concat(one.stream(), other.stream()).toList()));
    }

    private @Nullable Stage stage(Connection connection, TableName destination, List<Store> stores)
            throws SQLException {
        if (route.keepsVersions() || schema.key().isEmpty() || route.settings().upsertSql() != null) {
            return null;
        }
        List<Field> fields = stores.stream().map(Store::field).toList();
        if (route.staging().isEmpty()) {
            return new Stage.Own(engine.staging(destination, fields));
        }
        Located staging =
                Located.find(connection, engine.dialect(), route.staging().get());
        if (staging.name().equals(destination)) {
            throw Pause.setUp(
                    "`staging` names the destination, %s.".formatted(destination),
                    "Name another table, or leave `staging` out.");
        }
        CatalogTable table = staging.table();
        if (table == null) {
            TableDesign design = new TableDesign(
                    staging.name(),
                    fields.stream()
                            .map(field -> new Field(field.name(), field.mapping(), true))
                            .toList(),
                    List.of(),
                    null,
                    List.of());
            create(design);
            table = Designer.asCreated(design);
        }
        Alignment alignment = new Alignment(designer, engine.ddl(), table, lineage);
        List<Store> staged = new ArrayList<>();
        for (Store store : stores) {
            Field field = alignment
                    .field(store.source())
                    .filter(found -> found.name().equalsIgnoreCase(store.field().name()))
                    .orElseThrow(() -> Pause.setUp(
                            "%s has no plain column %s."
                                    .formatted(staging.name(), store.field().name()),
                            "Give it the destination's columns."));
            // Counted as a key, so that staging may not cut what the destination would hold.
            staged.add(Store.of(
                    new Column(store.source().name(), store.field().type(), true),
                    staged.size(),
                    field,
                    field.type().kind().hasFraction(),
                    null));
        }
        take(alignment);
        return new Stage.Users(
                table.name(), engine.dialect().quote(table.name()), staged, alignment.identity() != null);
    }
}
