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
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Frees the unique values that some rows hold, so that rows which swap them can land where an engine checks row by row.
 * The stand-in values are overwritten in the same transaction, except in a row whose delete is waiting.
 */
final class StepAside {
    private static final Set<Kind> COUNTABLE = EnumSet.of(Kind.TEXT, Kind.INTEGER, Kind.DECIMAL, Kind.UUID);

    private StepAside() {}

    /**
     * @param first numbers the first row's stand-in
     * @param mayBeNull whether NULL may stand in for a column's value, if the column allows it
     */
    static void run(
            Connection connection,
            TargetEngine engine,
            Layout layout,
            List<Row> rows,
            int first,
            Predicate<Field> mayBeNull)
            throws SQLException {
        List<Integer> keyPositions = layout.keyPositions();
        for (Field column : columns(layout)) {
            List<Field> fields = new ArrayList<>(layout.keyFields());
            fields.add(column);
            String template = "UPDATE %s SET %s = %s WHERE %s"
                    .formatted(
                            engine.dialect().only(layout.destination()),
                            engine.dialect().quote(column.name()),
                            RowStatement.slot(fields.size() - 1),
                            engine.matching(layout.keyFields()));
            RowStatement.of(template, fields)
                    .run(
                            connection,
                            IntStream.range(0, rows.size())
                                    .mapToObj(i -> Stamps.append(
                                            rows.get(i).key(keyPositions),
                                            column.nullable()
                                                            && (mayBeNull.test(column)
                                                                    || !COUNTABLE.contains(column.type()
                                                                            .kind()))
                                                    ? null
                                                    : standIn(column, first + i)))
                                    .toList());
        }
    }

    /** One column of each unique index, a nullable one if there is any. */
    private static Set<Field> columns(Layout layout) {
        Set<Field> columns = new LinkedHashSet<>();
        for (List<String> index : layout.uniqueIndexes()) {
            layout.stores().stream()
                    .filter(store -> !store.key())
                    .map(Store::field)
                    .filter(field -> index.contains(field.name())
                            && (field.nullable()
                                    || COUNTABLE.contains(field.type().kind())))
                    .max(Comparator.comparing(Field::nullable))
                    .ifPresent(columns::add);
        }
        return columns;
    }

    private static String standIn(Field column, int n) {
        ColumnType type = column.type();
        return switch (type.kind()) {
            case TEXT -> "~" + Integer.toString(n, 36);
            case INTEGER -> String.valueOf(type.max() - n);
            case UUID -> new java.util.UUID(-1, n).toString();
            default -> {
                boolean bounded = type.size() != ColumnType.OPEN && type.scale() != ColumnType.OPEN;
                yield BigInteger.TEN
                        .pow(bounded ? Math.max(0, type.size() - type.scale()) : 18)
                        .subtract(BigInteger.valueOf(n + 1L))
                        .toString();
            }
        };
    }
}
