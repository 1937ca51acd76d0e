package dev.tideline.consumer.write;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.Triggers;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.TriggerSwitch;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies {@code triggers}, and makes sure that no trigger has changed what was written, by reading it back. */
public record TriggerGuard(Database database, TargetEngine engine, Layout layout, SideEffects effects) {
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
    private static String remedy(String column) {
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

    /** Pauses unless the destination holds these rows, which have just been applied in this order. */
    void requireStored(Connection connection, List<Row> rows) throws SQLException {
        if (rows.isEmpty() || layout.route().settings().upsertSql() != null || !mayHaveTriggers(connection)) {
            return;
        }
        if (!layout.key().isEmpty() && layout.route().settings().mode() != Mode.APPEND) {
            compareByKey(connection, rows);
        } else if (!suspects(connection).isEmpty()) {
            // Finding these rows can take a scan, which is too much for each chunk unless a trigger gives cause.
            compareByContent(connection, rows);
        }
    }

    private boolean mayHaveTriggers(Connection connection) throws SQLException {
        return !effects.triggers(connection).isEmpty() || (!engine.listsAllTriggers() && !layout.created());
    }

    private void compareByKey(Connection connection, List<Row> rows) throws SQLException {
        List<Field> fields = layout.fields();
        List<Field> keyFields = layout.keyFields();
        List<Integer> positions = layout.keyPositions();
        Map<Values, Row> last = new LinkedHashMap<>();
        rows.forEach(row -> last.put(Values.of(keyFields, row.key(positions)), row));
        if (layout.route().settings().deleteSql() != null) {
            last.values().removeIf(Row::delete);
        }
        Set<Values> found = new HashSet<>();
        List<Row> different = new ArrayList<>();
        List<Integer> columns = new ArrayList<>();
        Row.lookUp(connection, engine.dialect(), layout, last.values(), stored -> {
            Values key = Values.of(keyFields, Values.pick(positions, stored));
            Row row = last.get(key);
            found.add(key);
            if (row != null && !row.delete() && different.isEmpty()) {
                List<@Nullable String> written = Values.of(fields, row.values()).comparable();
                List<@Nullable String> read = Values.of(fields, stored).comparable();
                IntStream.range(0, fields.size())
                        .filter(i -> !Objects.equals(written.get(i), read.get(i)))
                        .forEach(columns::add);
                different.addAll(columns.isEmpty() ? List.of() : List.of(row));
            }
        });
        if (!different.isEmpty()) {
            throw changed(
                    connection,
                    different.get(0),
                    columns.stream().map(i -> fields.get(i).name()).toList());
        }
        for (Map.Entry<Values, Row> entry : last.entrySet()) {
            Row row = entry.getValue();
            if (row.delete() == found.contains(entry.getKey()) && (row.delete() || !isRespelled(connection, row))) {
                throw Pause.because(
                        "%s of %s overrules a change. %s is %s there after it was %s."
                                .formatted(
                                        culprit(effects.triggers(connection)),
                                        layout.destination(),
                                        name(row),
                                        row.delete() ? "still" : "not",
                                        row.delete() ? "deleted" : "written"),
                        "In the target, set `triggers: skip`, or have the trigger do nothing for Tideline's login.");
            }
        }
    }

    /** Whether the destination has the row under another spelling of its key, which both sides take for the same. */
    private boolean isRespelled(Connection connection, Row row) throws SQLException {
        List<@Nullable String[]> alike = new ArrayList<>();
        if (!layout.merge("").caseless().isEmpty()) {
            Row.lookUp(connection, engine.dialect(), layout, List.of(row), alike::add);
        }
        return !alike.isEmpty();
    }

    private void compareByContent(Connection connection, List<Row> rows) throws SQLException {
        List<Field> fields = layout.fields();
        Map<Values, Row> missing = new LinkedHashMap<>();
        rows.forEach(row -> missing.put(Values.of(fields, row.values()), row));
        TableReader.Sink found = stored -> missing.remove(Values.of(fields, stored));
        if (layout.key().isEmpty()) {
            layout.reader(engine.dialect()).scan(connection, Condition.ALWAYS, found);
        } else {
            Row.lookUp(connection, engine.dialect(), layout, rows, found);
        }
        if (!missing.isEmpty()) {
            throw changed(
                    connection,
                    missing.values().iterator().next(),
                    suspects(connection).stream()
                            .map(Suspect::column)
                            .distinct()
                            .toList());
        }
    }

    private Pause changed(Connection connection, Row row, List<String> columns) throws SQLException {
        List<Trigger> named = suspects(effects.triggers(connection), layout.destination(), columns).stream()
                .map(Suspect::trigger)
                .distinct()
                .toList();
        return Pause.because(
                "%s of %s changes the column %s, which is copied. %s would differ from the source."
                        .formatted(
                                culprit(named.isEmpty() ? effects.triggers(connection) : named),
                                layout.destination(),
                                String.join(", ", columns),
                                name(row)),
                remedy(String.join(", ", columns)));
    }

    private static String culprit(List<Trigger> triggers) {
        return triggers.isEmpty()
                ? "A trigger or a type"
                : "Trigger " + triggers.stream().map(Trigger::name).collect(joining(" or "));
    }

    private static String name(Row row) {
        Change change = row.change();
        return change == null ? "A row" : "Row " + change.keyText();
    }
}
