package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.ERROR;
import static dev.tideline.cli.check.Finding.Level.NOTE;
import static dev.tideline.cli.check.Finding.Level.WARNING;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetConfig;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.destination.Adoption;
import dev.tideline.consumer.destination.Preconditions;
import dev.tideline.consumer.destination.Preview;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Routed;
import dev.tideline.consumer.layout.Routes;
import dev.tideline.consumer.layout.Stage;
import dev.tideline.consumer.position.Checkpoints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether each table can be made ready in the target, and written by its login. */
final class TargetChecks {
    private static final List<String> ALL_RIGHTS = List.of("SELECT", "INSERT", "UPDATE", "DELETE");

    private final Database database;
    private final TargetConfig config;
    private final @Nullable StateStore state;
    private final Rights rights;
    private final Set<TableName> checkpointsSeen = new HashSet<>();
    private boolean temporaryTried;

    TargetChecks(Database database, TargetConfig config, @Nullable StateStore state) {
        this.database = database;
        this.config = config;
        this.state = state;
        this.rights = new Rights(database);
    }

    void run(Checklist list, List<TableSchema> schemas) {
        List<Routed> taken = list.attempt("target tables", null, () -> Routes.read(database, config))
                .map(routes -> routes.taken(schemas))
                .orElse(List.of());
        List<Planned> tables = new ArrayList<>();
        for (Routed table : taken) {
            list.attempt("target tables", table.route().source(), () -> plan(table))
                    .ifPresent(tables::add);
        }
        list.check("target tables", () -> pending(tables));
        list.each("target rights", tables, Planned::name, this::writable);
        list.each("target keys", tables, Planned::name, this::keyIndexed);
        list.each("staging", tables, Planned::name, this::staged);
        list.each("checkpoint", tables, Planned::name, this::checkpointed);
        list.each(
                "types",
                tables,
                Planned::name,
                table -> TypeChecks.run(table, database.dialect().name()));
        SideEffectChecks effects =
                new SideEffectChecks(database, taken.stream().map(Routed::route).toList());
        list.each("foreign keys", tables, Planned::name, effects::foreignKeys);
        list.each("triggers", tables, Planned::name, effects::triggers);
    }

    private Planned plan(Routed table) throws SQLException {
        table.requireNoRival();
        Optional<Adoption> adoption =
                Optional.ofNullable(state).flatMap(known -> Adoption.of(known, config.name(), table.route()));
        Planned planned = Planned.of(database, table.route(), table.schema(), adoption);
        Preconditions.require(database, planned.layout());
        return planned;
    }

    private static List<Finding> pending(List<Planned> tables) {
        long count =
                tables.stream().filter(table -> !table.plan().ddl().isEmpty()).count();
        return count == 0
                ? List.of()
                : List.of(NOTE.about(
                        null,
                        "%d %s will be created or altered. `tideline plan` prints the DDL."
                                .formatted(count, count == 1 ? "table" : "tables")));
    }

    private List<Finding> writable(Planned table) throws SQLException {
        Route route = table.layout().route();
        CatalogTable existing = table.destination().table();
        if (existing == null) {
            return table.plan().creates() ? creatable(table.destination().name()) : List.of();
        }
        List<String> needed = new ArrayList<>(List.of("SELECT"));
        if (route.settings().upsertSql() == null) {
            needed.addAll(route.settings().mode() == Mode.APPEND ? List.of("INSERT") : List.of("INSERT", "UPDATE"));
        }
        if (route.appliesDeletes()
                && route.ownColumns().isEmpty()
                && route.settings().deleteSql() == null) {
            needed.add("DELETE");
        }
        return lacking(table, existing, needed);
    }

    private List<Finding> creatable(TableName table) throws SQLException {
        List<String> grants = rights.toCreate(table);
        return grants.isEmpty()
                ? List.of()
                : List.of(ERROR.about(
                        null,
                        "The login may not create the missing tables. Have the DDL of `tideline plan` run, or allow it.",
                        grants));
    }

    private List<Finding> lacking(Planned table, CatalogTable written, List<String> needed) throws SQLException {
        List<String> lacking = rights.lacking(written, needed);
        return lacking.isEmpty()
                ? List.of()
                : List.of(ERROR.about(
                        table.name(),
                        "The login lacks %s on %s.".formatted(String.join(", ", lacking), written.name()),
                        rights.grant(lacking, written.name())));
    }

    private List<Finding> keyIndexed(Planned table) throws SQLException {
        Layout layout = table.layout();
        List<String> key = layout.keyFields().stream().map(Field::name).toList();
        if (table.destination().table() == null
                || key.isEmpty()
                || layout.route().settings().mode() == Mode.APPEND
                || Indexes.lead(database, layout.destination(), key)) {
            return List.of();
        }
        return List.of(WARNING.about(
                table.name(),
                "%s has no index on its key, so each chunk reads the whole table.".formatted(layout.destination()),
                Indexes.create(
                        database.dialect(),
                        layout.destination(),
                        key,
                        !layout.route().keepsVersions())));
    }

    private List<Finding> staged(Planned table) throws SQLException {
        Stage stage = table.layout().stage();
        TableName lasting = stage instanceof Stage.Users users
                ? users.name()
                : stage instanceof Stage.Own own ? own.staging().shared() : null;
        if (lasting == null) {
            return stage instanceof Stage.Own own ? temporary(own.staging()) : List.of();
        }
        Optional<CatalogTable> existing =
                database.read(connection -> database.catalog().describe(connection, lasting));
        if (existing.isEmpty()) {
            return creatable(lasting);
        }
        List<Finding> lacking = lacking(table, existing.get(), List.of("SELECT", "INSERT", "DELETE"));
        String quoted = database.dialect().quote(lasting);
        return !lacking.isEmpty() || !database.read(connection -> Sql.hasRows(connection, database.dialect(), quoted))
                ? lacking
                : List.of(ERROR.about(
                        table.name(),
                        "The staging table %s is not empty, so the table would pause. Move its rows, or name another with `staging`."
                                .formatted(lasting)));
    }

    /** Only these engines make a right of it. The table is gone with this session. */
    private List<Finding> temporary(Staging staging) throws SQLException {
        boolean untried = !temporaryTried
                && Set.of("postgres", "mysql").contains(database.dialect().name());
        temporaryTried = true;
        return !untried || rights.allow(staging.create())
                ? List.of()
                : List.of(ERROR.about(
                        null,
                        "The login may not create temporary tables. Name your own with `staging`, or allow it.",
                        rights.grantTemporary()));
    }

    private List<Finding> checkpointed(Planned table) throws SQLException {
        Route route = table.layout().route();
        boolean needed = route.settings().mode() != Mode.MERGE;
        if (!checkpointsSeen.add(route.template().sibling("")) && !needed) {
            return List.of();
        }
        Located found = database.read(connection -> Checkpoints.locate(connection, database.dialect(), route));
        List<String> fix = new ArrayList<>();
        if (found.table() == null && !rights.toCreate(found.name()).isEmpty()) {
            Preview.checkpointDdl(database, route).forEach(sql -> fix.add(sql + ";"));
        } else if (found.table() == null
                || rights.lacking(found.table(), ALL_RIGHTS).isEmpty()) {
            return List.of();
        }
        fix.add(String.join(" ", rights.grant(ALL_RIGHTS, found.name())));
        String cannot = "The login can neither write nor create %s".formatted(found.name());
        return List.of(
                needed
                        ? ERROR.about(table.name(), cannot + ", which this table's mode needs.", fix)
                        : WARNING.about(
                                null,
                                cannot
                                        + ". Mode merge works without it, but does not rewind after a restore of the target: the audit then reports the rows that differ.",
                                fix));
    }
}
