package dev.tideline.cli.setup;

import dev.tideline.cli.command.Terminal;
import dev.tideline.common.Problem;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.write.TableTriggers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the target's own tables mean for a first configuration.
 *
 * @param undecided why `overwrite` was not chosen, for each table with no key where it could remove rows
 * @param triggers a line for each trigger that sets a copied column
 */
record ExistingTables(Address address, Map<TableName, String> undecided, List<String> triggers) {
    /** The target need not be ready yet. Only one that lets us in with no password gets none in the file. */
    static ExistingTables of(Address target, List<Guess> guesses, Terminal terminal) {
        ExistingTables found = new ExistingTables(target, new HashMap<>(), new ArrayList<>());
        if (!target.url().startsWith("jdbc:")) {
            return found;
        }
        try (Database database = Database.open("target", target.database())) {
            Draft.destinations(guesses).forEach((table, name) -> found.inspect(database, table, name));
            return found;
        } catch (Problem e) {
            terminal.err().println(Secrets.mask("tideline: " + e.getMessage()));
            guesses.forEach(table -> found.leaveUndecided(table, "the target could not be asked for its rows"));
            return new ExistingTables(
                    target.password() == null ? target.as(null, "") : target, found.undecided, List.of());
        }
    }

    private void inspect(Database target, Guess table, String name) {
        Dialect dialect = target.dialect();
        try {
            target.read(connection -> {
                Located found = Located.find(
                        connection, dialect, TableName.of(target.catalog().defaultSchema(connection), name));
                if (found.table() == null) {
                    return false;
                }
                List<Trigger> all = TargetEngines.of(dialect).triggers(connection, found.name());
                for (TableTriggers.Suspect suspect : TableTriggers.suspects(all, found.name(), table.columns())) {
                    triggers.add("%s: %s".formatted(table.table(), suspect.advice(found.name())));
                }
                if (table.key().isEmpty() && Sql.hasRows(connection, dialect, dialect.quote(found.name()))) {
                    leaveUndecided(table, "the target's %s has rows".formatted(found.name()));
                }
                return true;
            });
        } catch (SQLException e) {
            leaveUndecided(table, "the target's %s could not be read (%s)".formatted(name, Sql.message(e)));
        }
    }

    private void leaveUndecided(Guess table, String why) {
        if (table.key().isEmpty()) {
            undecided.put(table.table(), why);
        }
    }
}
