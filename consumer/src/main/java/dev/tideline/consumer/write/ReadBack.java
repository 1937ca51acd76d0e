package dev.tideline.consumer.write;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetTable;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.format.RecordReader;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads back what was written, where a trigger or a computed column can make the destination differ from the source. */
final class ReadBack {
    private final Dialect dialect;
    private final TableTriggers triggers;
    private final Layout written;
    private final Layout layout;
    private final List<Field> fields;
    private final RecordReader reader;

    ReadBack(Dialect dialect, Layout written, TableTriggers triggers) {
        this.dialect = dialect;
        this.triggers = triggers;
        this.written = written;
        this.layout = written.withComputed();
        this.fields = layout.fields();
        this.reader = new RecordReader(written.schema());
    }

    /** Pauses unless the destination holds these rows, which have just been applied in this order. */
    void require(Connection connection, List<Row> rows) throws SQLException {
        boolean computes = !written.computed().isEmpty();
        TargetTable settings = layout.route().settings();
        if (rows.isEmpty() || settings.upsertSql() != null || !(computes || triggers.mayHaveTriggers(connection))) {
            return;
        }
        if (!layout.key().isEmpty() && settings.mode() != Mode.APPEND) {
            compareByKey(connection, rows);
        } else if (computes || !triggers.suspects(connection).isEmpty()) {
            // Finding these rows can take a scan, which is too much for each chunk unless there is cause.
            compareByContent(connection, rows);
        }
    }

    private void compareByKey(Connection connection, List<Row> rows) throws SQLException {
        List<Field> keyFields = layout.keyFields();
        List<Integer> positions = layout.keyPositions();
        Map<Values, Row> last = new LinkedHashMap<>();
        rows.forEach(row -> last.put(Values.of(keyFields, row.key(positions)), row));
        if (layout.route().settings().deleteSql() != null) {
            last.values().removeIf(Row::delete);
        }
        Set<Values> found = new HashSet<>();
        Map<Row, List<String>> different = new HashMap<>();
        Row.lookUp(connection, dialect, layout, last.values(), stored -> {
            Values key = Values.of(keyFields, Values.pick(positions, stored));
            Row row = last.get(key);
            found.add(key);
            List<String> columns =
                    row == null || row.delete() || !different.isEmpty() ? List.of() : differences(row, stored);
            if (!columns.isEmpty()) {
                different.put(row, columns);
            }
        });
        for (Map.Entry<Values, Row> entry : last.entrySet()) {
            Row row = entry.getValue();
            List<String> columns = different.get(row);
            if (columns != null) {
                throw changed(connection, row, columns);
            }
            if (row.delete()
                    ? found.contains(entry.getKey())
                    : !found.contains(entry.getKey()) && !isRespelled(connection, row)) {
                throw overruled(connection, row);
            }
        }
    }

    /** Whether the destination has the row under another spelling of its key, which both sides take for the same. */
    private boolean isRespelled(Connection connection, Row row) throws SQLException {
        List<@Nullable String[]> alike = new ArrayList<>();
        if (!layout.caselessKey().isEmpty()) {
            Row.lookUp(connection, dialect, layout, List.of(row), alike::add);
        }
        return !alike.isEmpty();
    }

    private void compareByContent(Connection connection, List<Row> rows) throws SQLException {
        // A repair's rows come with no record to tell their computed values.
        Layout compared = rows.stream().allMatch(row -> row.change() != null) ? layout : written;
        List<Field> some = compared.fields();
        Map<Values, Row> missing = new LinkedHashMap<>();
        rows.forEach(row -> missing.put(Values.of(some, expected(row)), row));
        TableReader.Sink found = stored -> missing.remove(Values.of(some, stored));
        if (layout.key().isEmpty()) {
            compared.reader(dialect).scan(connection, Condition.ALWAYS, found);
        } else {
            Row.lookUp(connection, dialect, compared, rows, found);
        }
        if (!missing.isEmpty()) {
            List<String> assigned = triggers.suspects(connection).stream()
                    .map(TableTriggers.Suspect::column)
                    .distinct()
                    .toList();
            throw changed(connection, missing.values().iterator().next(), assigned.isEmpty() ? computed() : assigned);
        }
    }

    /** The written values, followed by the source's for the computed columns if there is a record of them. */
    private @Nullable String[] expected(Row row) {
        Change change = row.change();
        byte[] record = change == null ? null : change.value();
        if (record == null || written.computed().isEmpty()) {
            return row.values();
        }
        try {
            return layout.fit(reader.value(record));
        } catch (Layout.BadValue e) {
            throw computesOtherwise(row, List.of(e.column()));
        }
    }

    private List<String> differences(Row row, @Nullable String[] stored) {
        @Nullable String[] expected = expected(row);
        List<Field> some = fields.subList(0, expected.length);
        List<@Nullable String> wanted = Values.of(some, expected).comparable();
        List<@Nullable String> held = Values.of(some, stored).comparable();
        return wanted.equals(held)
                ? List.of()
                : IntStream.range(0, some.size())
                        .filter(i -> !Objects.equals(wanted.get(i), held.get(i)))
                        .mapToObj(i -> some.get(i).name())
                        .toList();
    }

    private List<String> computed() {
        return written.computed().stream().map(store -> store.field().name()).toList();
    }

    private Pause changed(Connection connection, Row row, List<String> columns) throws SQLException {
        List<String> assigned =
                columns.stream().filter(column -> !computed().contains(column)).toList();
        return assigned.isEmpty()
                ? computesOtherwise(row, columns)
                : Pause.because(
                        "%s of %s changes the column %s, which is copied. %s would differ from the source."
                                .formatted(
                                        triggers.culprit(connection, assigned),
                                        layout.destination(),
                                        String.join(", ", assigned),
                                        name(row)),
                        TableTriggers.remedy(String.join(", ", assigned)));
    }

    private Pause computesOtherwise(Row row, List<String> columns) {
        String names = String.join(", ", columns);
        return Pause.because(
                "%s computes the column %s, and not as the source has it. %s would differ from the source."
                        .formatted(layout.destination(), names, name(row)),
                "In the target, set `exclude: [%s]` to leave it to the table, or send it to a plain column with `rename`."
                        .formatted(names));
    }

    private Pause overruled(Connection connection, Row row) throws SQLException {
        return Pause.because(
                "%s of %s overrules a change. %s %s."
                        .formatted(
                                triggers.culprit(connection, List.of()),
                                layout.destination(),
                                name(row),
                                row.delete() ? "is still there after its delete" : "is not there after it was written"),
                "In the target, set `triggers: skip`, or have the trigger do nothing for Tideline's login.");
    }

    private static String name(Row row) {
        Change change = row.change();
        return change == null ? "A row" : "Row " + change.keyText();
    }
}
