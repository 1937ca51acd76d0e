package dev.tideline.consumer.destination;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.TargetTable;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.engine.RowStatement;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Plan;
import dev.tideline.consumer.layout.Planner;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Stage;
import dev.tideline.consumer.layout.Store;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.script.RunScript;
import dev.tideline.consumer.write.Children;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Explained;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a route needs of its target and will run there, for a DBA to read.
 *
 * @param route allows what the DDL takes, even if the configuration leaves that to the DBA
 * @param ddl for the destination and its staging
 * @param session runs once in each connection
 * @param rowUpsert what the merge does, for a single row, in the form that {@code upsert-sql} takes
 */
public record Preview(
        Route route,
        TableSchema schema,
        TableName destination,
        List<String> ddl,
        List<String> session,
        List<Explained> statements,
        List<String> rowUpsert) {

    /** Changes nothing. Throws {@link Pause} for a route that no DDL would make work. */
    public static Preview of(Database database, Route route, TableSchema schema, Optional<Adoption> adoption)
            throws SQLException {
        try {
            return plan(database, route, schema, adoption);
        } catch (Pause e) {
            return plan(database, route.allowingDdl(), schema, adoption);
        }
    }

    /** The checkpoint table's DDL; empty if it exists. */
    public static List<String> checkpointDdl(Database database, Route route) throws SQLException {
        Located table = database.read(connection -> Checkpoints.locate(connection, database.dialect(), route));
        return table.table() == null ? Checkpoints.ddl(TargetEngines.of(database.dialect()), table.name()) : List.of();
    }

    private static Preview plan(Database database, Route route, TableSchema schema, Optional<Adoption> adoption)
            throws SQLException {
        Dialect dialect = database.dialect();
        TargetEngine engine = TargetEngines.of(dialect);
        Plan plan = database.read(connection -> {
            Located table = Located.find(connection, dialect, route.destination(null));
            return Planner.plan(
                    connection,
                    engine,
                    route,
                    table,
                    schema,
                    Adoption.lineage(table.table() == null ? Optional.empty() : adoption, schema, schema));
        });
        Layout layout = plan.layout();
        List<String> ddl = new ArrayList<>(plan.ddl());
        layout.outgrown().values().forEach(ddl::addAll);
        ddl.addAll(Preparation.missingStaging(database, layout));
        TargetTable settings = route.settings();
        List<Explained> statements = new ArrayList<>();
        if (settings.before() != null) {
            statements.addAll(
                    Explained.all("Before each run", new RunScript(dialect, "before", settings.before()).sql()));
        }
        statements.addAll(new ChunkWriter(database, engine, layout, Children.NONE, false).explain());
        if (settings.after() != null) {
            statements.addAll(Explained.all("After each run", new RunScript(dialect, "after", settings.after()).sql()));
        }
        List<String> session =
                layout.stage() instanceof Stage.Own own && own.staging().shared() == null
                        ? own.staging().create()
                        : List.of();
        return new Preview(
                route,
                schema,
                layout.destination(),
                ddl,
                session,
                statements,
                layout.stage() == null ? List.of() : rowUpsert(engine, layout));
    }

    private static List<String> rowUpsert(TargetEngine engine, Layout layout) {
        Dialect dialect = engine.dialect();
        Function<Store, String> value = store -> "{{" + store.source().name() + "}}";
        String table = dialect.only(layout.destination());
        String match = engine.matching(layout.keyFields());
        for (int i = 0; i < layout.key().size(); i++) {
            match = match.replace(RowStatement.slot(i), value.apply(layout.key().get(i)));
        }
        String assignments = layout.stores().stream()
                .filter(store -> !store.key())
                .map(store -> dialect.quote(store.field().name()) + " = " + value.apply(store))
                .collect(joining(", "));
        String insert = "INSERT INTO %s (%s)%nSELECT %s%s%nWHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE %s)"
                .formatted(
                        table,
                        dialect.quote(layout.fields().stream().map(Field::name).toList()),
                        layout.stores().stream().map(value).collect(joining(", ")),
                        Set.of("oracle", "mysql").contains(dialect.name()) ? " FROM DUAL" : "",
                        match);
        return assignments.isEmpty()
                ? List.of(insert)
                : List.of("UPDATE %s SET %s WHERE %s".formatted(table, assignments, match), insert);
    }

    /** Runs the DDL, and loads nothing. */
    public void apply(Target target) throws SQLException {
        target.checkpoints(route, true);
        Optional<TableState> published = target.pipeline().state().get(Key.TABLES.of(route.source()));
        boolean mayCreate = published.isEmpty()
                || route.isDated()
                || new Absence(target, route, published.get().topic()).settle(true);
        Layout layout = new Preparation(target, route, mayCreate)
                .prepare(route.destination(null), schema, schema, true)
                .layout();
        for (List<String> statements : layout.outgrown().values()) {
            target.database().write(connection -> Sql.execute(connection, statements));
        }
    }
}
