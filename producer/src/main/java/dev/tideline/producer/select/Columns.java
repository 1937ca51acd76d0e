package dev.tideline.producer.select;

import dev.tideline.common.Problem;
import dev.tideline.common.config.Capture;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableSchema;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses one table's key, watermark and columns. */
final class Columns {
    private static final int MOST_COLUMNS = 1_600;

    private final Listing.Entry entry;
    private final SourceTable settings;
    private final CatalogTable table;

    Columns(Listing.Entry entry, CatalogTable table) {
        this.entry = entry;
        this.settings = entry.settings();
        this.table = table;
    }

    Selection select(Database database, String from, List<Catalog.Index> indexes) {
        List<String> key = settings.key().isEmpty() ? table.primaryKey() : named("key", settings.key());
        Field watermark = watermark();
        Set<String> wanted =
                new HashSet<>(settings.columns().isEmpty() ? names() : named("columns", settings.columns()));
        for (String excluded : settings.exclude()) {
            if (table.column(excluded).isPresent() || !entry.sharedExcludes().contains(excluded)) {
                wanted.remove(require("exclude", excluded).name());
            }
        }
        wanted.addAll(key);
        if (watermark != null) {
            wanted.add(watermark.name());
        }
        List<Field> fields = table.columns().stream()
                .filter(column -> wanted.contains(column.name()))
                .map(column -> field(column, key))
                .toList();
        if (fields.isEmpty() || fields.size() != wanted.size()) {
            throw Problem.usage(
                    fields.isEmpty()
                            ? "No column is left to publish. Take one out of 'exclude'."
                            : "Two columns of its 'query' have one name. Give each its own with AS.");
        }
        if (fields.size() > MOST_COLUMNS) {
            throw Problem.usage("It has %d columns, and a table may have %d. Choose some with 'columns' or 'exclude'."
                    .formatted(fields.size(), MOST_COLUMNS));
        }
        Dialect dialect = database.dialect();
        TableSchema schema = new TableSchema(
                entry.name(), dialect.name(), fields.stream().map(Field::column).toList(), key);
        String where = settings.where();
        TableReader reader = new TableReader(
                dialect,
                from,
                fields,
                Arrays.stream(schema.keyIndexes()).boxed().toList(),
                where == null ? Condition.ALWAYS : Condition.written(where));
        boolean unique = !key.isEmpty()
                && reader.keyFields().stream().noneMatch(Field::nullable)
                && (key.equals(table.primaryKey())
                        || indexes.stream()
                                .anyMatch(index ->
                                        index.unique() && index.columns().equals(key)));
        return new Selection(
                settings,
                capture(watermark, key),
                watermark,
                new SourceRows(database, schema, reader.requiring(precondition(reader))),
                unique);
    }

    /** ONLY finds no row in a partitioned table, which is what a parent is often replaced by. */
    private TableReader.Precondition precondition(TableReader reader) {
        TableReader.Precondition visible = Visibility.of(entry, reader);
        if (!reader.from().startsWith(SourceTables.ONLY)) {
            return visible;
        }
        return (connection, atEnd) -> {
            visible.require(connection, atEnd);
            if (atEnd
                    && reader.dialect()
                            .catalog()
                            .inheritance(connection, entry.name())
                            .children()
                            .isEmpty()) {
                throw Problem.failed("Its child tables changed while it was read. Try again.");
            }
        };
    }

    /** With no key, a poll could not tell a changed row from a new one. */
    private Capture capture(@Nullable Field watermark, List<String> key) {
        Capture asked = settings.capture();
        if (asked == Capture.CDC || asked == Capture.COMPARE) {
            return asked;
        }
        return watermark == null || key.isEmpty() ? Capture.COMPARE : Capture.WATERMARK;
    }

    private @Nullable Field watermark() {
        String name = settings.watermark();
        boolean required = settings.watermarkRequired() || settings.capture() == Capture.WATERMARK;
        if (name == null || (!required && table.column(name).isEmpty())) {
            return null;
        }
        CatalogColumn column = require("watermark", name);
        Field field =
                column.field().filter(known -> isTime(known) || rises(known)).orElse(null);
        if (field == null && required) {
            throw Problem.usage(
                    "Its watermark %s is a %s. Name a timestamp, rowversion or rising integer column, or use 'capture: compare'."
                            .formatted(column.name(), column.declared()));
        }
        if (field != null && settings.start() != null && !isTime(field)) {
            throw Problem.usage("'start' is a time, and its watermark %s is a %s. Use 'where' in place of 'start'."
                    .formatted(column.name(), column.declared()));
        }
        return field;
    }

    private static boolean isTime(Field field) {
        return Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_TZ)
                .contains(field.type().kind());
    }

    private static boolean rises(Field field) {
        ColumnType type = field.type();
        return type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL || type.has(ColumnType.Trait.ROWVERSION);
    }

    private static Field field(CatalogColumn column, List<String> key) {
        return column.field()
                .orElseThrow(() -> Problem.usage(
                        "Column %s has the type %s, which Tideline cannot carry. %s, or convert it in a 'query'."
                                .formatted(
                                        column.name(),
                                        column.declared(),
                                        key.contains(column.name())
                                                ? "Name another 'key'"
                                                : "Leave it out with 'exclude: [" + column.name() + "]'")));
    }

    private List<String> named(String setting, List<String> written) {
        return written.stream()
                .map(name -> require(setting, name).name())
                .distinct()
                .toList();
    }

    private CatalogColumn require(String setting, String name) {
        return table.column(name)
                .orElseThrow(() -> Problem.usage("It has no column %s.%s Correct '%s' in its entry of source.tables."
                        .formatted(name, Hints.nearest(name, names()), setting)));
    }

    private List<String> names() {
        return table.columns().stream().map(CatalogColumn::name).toList();
    }
}
