package dev.tideline.cli.setup;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.producer.select.RowsHidden;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A first entry for one table.
 *
 * @param columns those that will be copied
 * @param key empty if the table has none
 * @param uncarried columns of types that Tideline cannot carry
 * @param masked columns whose true values the login cannot see
 * @param paused why the table will not be copied as things stand, with the next step
 */
record Guess(
        TableName table,
        List<String> columns,
        List<String> key,
        @Nullable String watermark,
        List<String> uncarried,
        List<String> masked,
        @Nullable String paused) {
    /** Only a column that moves with every update will do, so a creation date is never taken. */
    private static final Pattern MOVES = Pattern.compile(
            "(row|sys|last|date|time|dt|ts)*(updated?|modified|modify|changed?|edited|mod|upd)(at|on|date|time|stamp|ts|dt|dttm|utc)*|systemmodstamp");

    static Guess of(CatalogTable table, List<Catalog.Index> indexes, @Nullable Hidden hidden) {
        List<String> key = !table.primaryKey().isEmpty()
                ? table.primaryKey()
                : indexes.stream()
                        .filter(Catalog.Index::unique)
                        .map(Catalog.Index::columns)
                        .filter(columns -> table.columns().stream()
                                .noneMatch(column -> columns.contains(column.name())
                                        && (column.nullable() || column.mapping() == null)))
                        .min(Comparator.comparingInt(List::size))
                        .orElse(List.of());
        List<String> masked =
                hidden == null || !Collections.disjoint(hidden.columns(), key) ? List.of() : hidden.columns();
        List<Field> fields = table.columns().stream()
                .filter(column -> !masked.contains(column.name()))
                .flatMap(column -> column.field().stream())
                .toList();
        Optional<Field> watermark = Stream.concat(
                        fields.stream().filter(field -> field.type().has(ColumnType.Trait.ROWVERSION)),
                        fields.stream().filter(Guess::isChangeTime))
                .findFirst();
        return new Guess(
                table.name(),
                fields.stream().map(Field::name).toList(),
                key,
                key.isEmpty() ? null : watermark.map(Field::name).orElse(null),
                table.columns().stream()
                        .filter(column -> column.mapping() == null)
                        .map(CatalogColumn::name)
                        .toList(),
                masked,
                hidden == null || !masked.isEmpty() ? null : RowsHidden.explain(hidden));
    }

    List<String> excluded() {
        return Stream.concat(uncarried.stream(), masked.stream()).distinct().toList();
    }

    private static boolean isChangeTime(Field field) {
        return Set.of(Kind.TIMESTAMP, Kind.TIMESTAMP_TZ).contains(field.type().kind())
                && MOVES.matcher(field.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z]", ""))
                        .matches();
    }
}
