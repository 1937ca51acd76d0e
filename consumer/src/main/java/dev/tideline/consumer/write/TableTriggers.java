package dev.tideline.consumer.write;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.Triggers;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.TriggerSwitch;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A destination's triggers: what their text says that they change, and writing without them. */
public record TableTriggers(Database database, TargetEngine engine, Layout layout, SideEffects effects) {
    /** A written column that a trigger's text assigns. */
    public record Suspect(Trigger trigger, String column, boolean certain) {
        public String advice(TableName table) {
            return "Trigger %s of %s %s the column %s, which is copied. The table pauses when that changes a value. %s"
                    .formatted(trigger.name(), table, certain ? "sets" : "can set", column, remedy(column));
        }
    }

    /** The columns that the triggers' texts assign, among those given. */
    public static List<Suspect> suspects(List<Trigger> triggers, TableName table, List<String> columns) {
        List<Suspect> suspects = new ArrayList<>();
        for (Trigger trigger : triggers) {
            for (String column : columns) {
                Trigger.Assigns assigns = trigger.assigns(table.name(), column);
                if (assigns != Trigger.Assigns.NEVER) {
                    suspects.add(new Suspect(trigger, column, assigns == Trigger.Assigns.ALWAYS));
                }
            }
        }
        return suspects;
    }

    /** The two ways on from a trigger that changes a column. */
    static String remedy(String column) {
        return "In the target, set `triggers: skip` to write without triggers, or `exclude: [%s]` to leave that column to the trigger."
                .formatted(column);
    }

    public List<Suspect> suspects(Connection connection) throws SQLException {
        return suspects(
                effects.triggers(connection),
                layout.destination(),
                layout.fields().stream().map(Field::name).toList());
    }

    /** Runs work without the table's triggers if the route says so. Pauses where the engine or the login cannot. */
    public <T> T skippingIfTold(Connection connection, Database.Work<T> work) throws SQLException {
        if (layout.route().settings().triggers() != Triggers.SKIP || !mayHaveTriggers(connection)) {
            return work.run(connection);
        }
        TriggerSwitch toggle = engine.triggerSwitch(layout.destination(), effects.triggers(connection))
                .orElseThrow(
                        () -> Pause.setUp(
                                "This database cannot skip the triggers of %s for one session."
                                        .formatted(layout.destination()),
                                "Remove `triggers: skip`. Then have the trigger do nothing for Tideline's login, or name its columns in `exclude`."));
        String login = connection.getMetaData().getUserName();
        try {
            Sql.execute(connection, toggle.off());
        } catch (SQLException e) {
            if (database.classify(e) != Failure.RIGHTS) {
                throw e;
            }
            throw Pause.setUp(
                    "The login may not skip the triggers of %s.".formatted(layout.destination()),
                    Pause.run(List.of(
                            toggle.grant().replace("%s", engine.dialect().quote(login)))));
        }
        T result = work.run(connection);
        Sql.execute(connection, toggle.on());
        return result;
    }

    boolean mayHaveTriggers(Connection connection) throws SQLException {
        return !effects.triggers(connection).isEmpty() || (!layout.created() && !effects.listsAllTriggers(connection));
    }

    /** Names the triggers that can have changed these columns. */
    String culprit(Connection connection, List<String> columns) throws SQLException {
        List<Trigger> all = effects.triggers(connection);
        List<Trigger> named = suspects(all, layout.destination(), columns).stream()
                .map(Suspect::trigger)
                .distinct()
                .toList();
        return all.isEmpty()
                ? "A trigger or a type"
                : "Trigger "
                        + (named.isEmpty() ? all : named)
                                .stream().map(Trigger::name).collect(joining(" or "));
    }
}
