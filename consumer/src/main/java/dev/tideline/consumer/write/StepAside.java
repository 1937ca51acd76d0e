package dev.tideline.consumer.write;

import dev.tideline.common.db.Field;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.consumer.engine.RowStatement;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Store;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Frees the unique values that some rows hold, so that rows which swap them can land where an engine checks row by row.
 * The stand-in values are overwritten in the same transaction, except in a row whose delete is waiting.
 *
 * @param referring the columns of the table's own foreign keys, which take no stand-in but NULL
 * @param referenced the columns that other rows refer to, where a NULL would cut them loose
 */
record StepAside(TargetEngine engine, Layout layout, Set<String> referring, Set<String> referenced) {
    private static final Set<Kind> COUNTABLE = EnumSet.of(Kind.TEXT, Kind.INTEGER, Kind.DECIMAL, Kind.UUID);

    /** Few enough for a stand-in of three characters. */
    private static final int STARTS = 1_000;

    /** Stand-ins may be taken or out of range, and some engines allow only one NULL, so each failure changes them. */
    void run(Connection connection, List<Row> rows, List<List<String>> indexes, int failures) throws SQLException {
        boolean again = failures > 0;
        List<Integer> keyPositions = layout.keyPositions();
        int first = again ? ThreadLocalRandom.current().nextInt(STARTS) : 0;
        for (Field column : columns(indexes)) {
            List<Field> fields = new ArrayList<>(layout.keyFields());
            fields.add(column);
            String template = "UPDATE %s SET %s = %s WHERE %s"
                    .formatted(
                            engine.dialect().only(layout.destination()),
                            engine.dialect().quote(column.name()),
                            RowStatement.slot(fields.size() - 1),
                            engine.matching(layout.keyFields()));
            boolean nulls =
                    column.nullable() && (!isCountable(column) || (!again && !referenced.contains(column.name())));
            List<@Nullable String[]> values = new ArrayList<>();
            for (Row row : rows) {
                values.add(Stamps.append(
                        row.key(keyPositions),
                        nulls ? null : standIn(column.type(), first + values.size(), failures % 2 == 1)));
            }
            RowStatement.of(template, fields).run(connection, values);
        }
    }

    /** One column of each index, a nullable one if there is any. */
    private Set<Field> columns(List<List<String>> indexes) {
        Set<Field> columns = new LinkedHashSet<>();
        for (List<String> index : indexes) {
            layout.stores().stream()
                    .filter(store -> !store.key())
                    .map(Store::field)
                    .filter(field -> index.contains(field.name()) && (field.nullable() || isCountable(field)))
                    .max(Comparator.comparing(Field::nullable))
                    .ifPresent(columns::add);
        }
        return columns;
    }

    private boolean isCountable(Field column) {
        return COUNTABLE.contains(column.type().kind()) && !referring.contains(column.name());
    }

    /** @param lower keep a number within 32 bits */
    private static String standIn(ColumnType type, int n, boolean lower) {
        if (type.kind() == Kind.TEXT || type.kind() == Kind.UUID) {
            return type.kind() == Kind.TEXT ? "~" + Integer.toString(n, 36) : new UUID(-1, n).toString();
        }
        boolean bounded = type.size() != ColumnType.OPEN && type.scale() != ColumnType.OPEN;
        BigInteger highest = type.kind() == Kind.INTEGER
                ? BigInteger.valueOf(type.max())
                : BigInteger.TEN
                        .pow(bounded ? Math.max(0, type.size() - type.scale()) : 18)
                        .subtract(BigInteger.ONE);
        return (lower ? highest.min(BigInteger.valueOf(Integer.MAX_VALUE)) : highest)
                .subtract(BigInteger.valueOf(n))
                .toString();
    }
}
