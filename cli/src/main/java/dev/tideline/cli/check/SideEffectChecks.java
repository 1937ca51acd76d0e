package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.ERROR;
import static dev.tideline.cli.check.Finding.Level.NOTE;
import static dev.tideline.cli.check.Finding.Level.WARNING;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.TargetTable;
import dev.tideline.common.config.Triggers;
import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.destination.CopiedTables;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.write.SideEffects;
import dev.tideline.consumer.write.TableTriggers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a write to an existing destination sets off: its foreign keys and its triggers.
 *
 * @param copied the route of every table that the target takes
 */
record SideEffectChecks(Database database, List<Route> copied) {
    List<Finding> foreignKeys(Planned table) throws SQLException {
        if (table.destination().table() == null) {
            return List.of();
        }
        TableName name = table.destination().name();
        SideEffects effects = effects(table);
        List<Finding> findings = new ArrayList<>();
        List<String> parents = database.read(effects::own).stream()
                .map(key -> key.name() + " to " + key.parent())
                .toList();
        if (!parents.isEmpty()) {
            findings.add(NOTE.about(
                    table.name(),
                    "A row waits for its parent, since these stay enabled: %s.".formatted(String.join(", ", parents))));
        }
        for (ForeignKey key : database.read(connection -> effects.referringTo(connection, name))) {
            if (key.onDelete() != ForeignKey.Action.NO_ACTION && table.layout().deletesRows()) {
                findings.addAll(cascade(table, key));
            }
        }
        return findings;
    }

    private List<Finding> cascade(Planned table, ForeignKey key) throws SQLException {
        if (CopiedTables.routeTo(key.child(), database.dialect(), copied).isPresent()) {
            return List.of();
        }
        String cascade = "%s has ON DELETE %s into %s, which Tideline does not copy."
                .formatted(key.name(), key.onDelete().sql(), key.child());
        if (table.layout().route().settings().deleteSql() != null) {
            return List.of(NOTE.about(table.name(), cascade + " Your `delete-sql` reaches those rows."));
        }
        Rights rights = new Rights(database);
        if (!rights.allow(List.of("SELECT * FROM " + database.dialect().quote(key.child()) + " WHERE 1 = 0"))) {
            return List.of(ERROR.about(
                    table.name(),
                    cascade + " The login may not read that table, so every delete would wait as a reject.",
                    rights.grant(List.of("SELECT"), key.child())));
        }
        Dialect dialect = database.dialect();
        String script = "DELETE FROM %s WHERE %s"
                .formatted(
                        dialect.quote(table.destination().name()),
                        table.layout().key().stream()
                                .map(store -> "%s = {{%s}}"
                                        .formatted(
                                                dialect.quote(store.field().name()),
                                                store.source().name()))
                                .collect(joining(" AND ")));
        return List.of(WARNING.about(
                table.name(),
                cascade
                        + " A delete waits as a reject while rows there refer to it. To let it reach them, write the delete yourself.",
                table.layout().key().isEmpty()
                        ? List.of()
                        : List.of("delete-sql: '%s'".formatted(script.replace("'", "''")))));
    }

    List<Finding> triggers(Planned table) throws SQLException {
        if (table.destination().table() == null) {
            return List.of();
        }
        TableTriggers triggers =
                new TableTriggers(database, TargetEngines.of(database.dialect()), table.layout(), effects(table));
        TargetTable settings = table.layout().route().settings();
        if (settings.triggers() == Triggers.SKIP) {
            return database.read(connection -> triggers.skippingIfTold(connection, nothing -> List.of()));
        }
        TableName name = table.destination().name();
        List<Finding> findings = new ArrayList<>();
        if (settings.upsertSql() == null) {
            database.read(triggers::suspects)
                    .forEach(suspect -> findings.add(
                            (suspect.certain() ? ERROR : WARNING).about(table.name(), suspect.advice(name))));
        }
        for (Trigger trigger : database.read(triggers.effects()::triggers)) {
            copied.stream()
                    .filter(other -> !other.source().equals(table.name())
                            && trigger.writes(other.template().name()))
                    .forEach(other -> findings.add(WARNING.about(
                            table.name(),
                            "Trigger %s of %s writes to %s, which is copied too. If that changes a copied value, the audit reports it. Set `triggers: skip`, or have the trigger do nothing for Tideline's login."
                                    .formatted(trigger.name(), name, other.template()))));
        }
        return findings;
    }

    private SideEffects effects(Planned table) {
        return new SideEffects(
                TargetEngines.of(database.dialect()), table.destination().name());
    }
}
