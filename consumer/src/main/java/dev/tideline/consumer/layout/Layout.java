package dev.tideline.consumer.layout;

import dev.tideline.common.config.HiddenRows;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Misfit;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.consumer.engine.Merge;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One schema of a source table on its destination. A fitted row has one value for each store.
 *
 * @param created Tideline created the destination
 * @param key the stores of the key's columns, in key order
 * @param computed the source's columns that the destination computes, which are compared but not written
 * @param own the columns that the mode adds
 * @param identity the written column that is an identity, if any
 * @param stage null where the mode stages nothing
 * @param outgrown for each source column that has changed beyond what its destination holds, the DDL that would mend it
 * @param uniqueIndexes the columns of each unique index
 */
public record Layout(
        Route route,
        TableSchema schema,
        TableName destination,
        boolean created,
        List<Store> stores,
        List<Store> key,
        List<Store> computed,
        List<Field> own,
        @Nullable String identity,
        @Nullable Stage stage,
        Map<String, List<String>> outgrown,
        List<List<String>> uniqueIndexes) {

    /** A value of this column does not fit. */
    public static final class BadValue extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final String column;

        BadValue(String column, Misfit cause) {
            super(cause.getMessage(), null, false, false);
            this.column = column;
        }

        public String column() {
            return column;
        }
    }

    public List<Field> fields() {
        return stores.stream().map(Store::field).toList();
    }

    /** A key column counts as nullable only if both sides allow NULL, since matching NULLs costs the index. */
    public List<Field> keyFields() {
        return key.stream()
                .map(store -> new Field(
                        store.field().name(),
                        store.field().mapping(),
                        store.field().nullable() && store.source().nullable()))
                .toList();
    }

    /** Where some of the destination's columns stand in a fitted row. Leaves out those that are not written. */
    public List<Integer> positions(List<String> columns) {
        List<String> names = fields().stream().map(Field::name).toList();
        return columns.stream()
                .map(names::indexOf)
                .filter(position -> position >= 0)
                .toList();
    }

    /** Where the key's values stand in a fitted row. */
    public List<Integer> keyPositions() {
        return key.stream().map(stores::indexOf).toList();
    }

    /** Whether the destination itself refuses a second row with the same key. */
    public boolean keyIsUnique() {
        Set<String> names = keyFields().stream().map(Field::name).collect(Collectors.toSet());
        return keyFields().stream().noneMatch(Field::nullable)
                && uniqueIndexes.stream().anyMatch(index -> names.equals(Set.copyOf(index)));
    }

    /** For comparing rows: the computed columns follow the written ones. */
    public Layout withComputed() {
        List<Store> all = Stream.concat(stores.stream(), computed.stream()).toList();
        return new Layout(
                route,
                schema,
                destination,
                created,
                all,
                key,
                List.of(),
                own,
                identity,
                stage,
                outgrown,
                uniqueIndexes);
    }

    /** Whether a deleted key makes it run a DELETE. */
    public boolean deletesRows() {
        String script = route.settings().deleteSql();
        return route.appliesDeletes() && (script == null ? own.isEmpty() : script.matches("(?is).*\\bDELETE\\b.*"));
    }

    /** Finds a store by the name of its column on either side. */
    public Optional<Store> store(String name) {
        return Names.find(name, stores, store -> store.source().name())
                .or(() -> Names.find(name, stores, store -> store.field().name()));
    }

    /** Throws {@link BadValue}. */
    public @Nullable String[] fit(@Nullable String[] sourceRow) {
        return fit(stores, sourceRow);
    }

    /** Just the key's values. Throws {@link BadValue}. */
    public @Nullable String[] fitKey(@Nullable String[] sourceRow) {
        return fit(key, sourceRow);
    }

    private static @Nullable String[] fit(List<Store> stores, @Nullable String[] sourceRow) {
        @Nullable String[] row = new String[stores.size()];
        for (int i = 0; i < row.length; i++) {
            Store store = stores.get(i);
            try {
                row[i] = store.stored(sourceRow[store.position()]);
            } catch (Misfit e) {
                throw new BadValue(store.source().name(), e);
            }
        }
        return row;
    }

    /** Reads the destination's current rows as fitted rows: not those marked deleted, nor past versions. */
    public TableReader reader(Dialect dialect) {
        Condition current =
                own.isEmpty() ? Condition.ALWAYS : Condition.equalTo(dialect, own.get(own.size() - 1), null);
        return new TableReader(dialect, dialect.only(destination), fields(), keyPositions(), current)
                .requiring((connection, atEnd) -> requireVisible(connection, dialect, atEnd));
    }

    /**
     * Pauses if a policy hides rows or values from the login, since a delete would miss such a row without a word.
     *
     * @param thorough also look in a way that may take a scan
     */
    public void requireVisible(Connection connection, Dialect dialect, boolean thorough) throws SQLException {
        if (route.settings().hiddenRows() == HiddenRows.ACCEPT) {
            return;
        }
        RowSecurity security = dialect.catalog().rowSecurity();
        Optional<Hidden> hidden = security.ofTable(
                connection, destination, fields().stream().map(Field::name).toList(), true);
        if (hidden.isEmpty() && thorough) {
            hidden = security.byCounting(
                    connection,
                    destination,
                    (key.isEmpty() ? fields().get(0) : key.get(0).field()).name());
        }
        if (hidden.isPresent()) {
            throw Pause.because(
                    "The target's login may not see all of %s: %s."
                            .formatted(destination, hidden.get().cause()),
                    "In the target, %s. Or set `hidden-rows: accept` there, if it sees all that Tideline writes."
                            .formatted(hidden.get().remedy()));
        }
    }

    /** The key's columns whose source takes another letter case or trailing spaces for the same key. */
    public Set<String> caselessKey() {
        return key.stream()
                .filter(store -> store.source().type().has(ColumnType.Trait.IGNORES_CASE))
                .map(store -> store.field().name())
                .collect(Collectors.toSet());
    }

    public Merge merge(String from) {
        return new Merge(
                destination,
                from,
                fields(),
                keyFields(),
                caselessKey(),
                identity,
                own.stream().map(Field::name).toList());
    }
}
