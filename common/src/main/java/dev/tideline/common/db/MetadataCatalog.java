package dev.tideline.common.db;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.config.Secrets;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A catalog that is read through the driver's own metadata. */
public abstract class MetadataCatalog implements Catalog {
    /** A column's type as a driver reports it. A size or scale that it does not know is 0. */
    public record JdbcType(int code, String name, int size, int scale) {}

    private record Part(
            String owner, int position, @Nullable String column, boolean unique) {}

    /** Null for a type that cannot be carried. */
    protected abstract @Nullable Mapping mapping(JdbcType type);

    @Override
    public String identity(Connection connection) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        String catalog = connection.getCatalog();
        return meta.getDatabaseProductName() + "/"
                + (catalog != null ? catalog : Names.hash(Secrets.maskPasswords(meta.getURL())));
    }

    @Override
    public @Nullable String defaultSchema(Connection connection) throws SQLException {
        return connection.getSchema();
    }

    @Override
    public List<Listed> tables(Connection connection, @Nullable String catalog) throws SQLException {
        String[] kinds = {"TABLE", "BASE TABLE", "VIEW"};
        return Sql.list(
                        connection
                                .getMetaData()
                                .getTables(catalog != null ? catalog : connection.getCatalog(), null, "%", kinds),
                        row -> new Listed(
                                new TableName(catalog, row.getString(2), row.getString(3)),
                                "VIEW".equals(row.getString(4))))
                .stream()
                .filter(listed ->
                        !"information_schema".equalsIgnoreCase(listed.name().schema()))
                .toList();
    }

    /** Names are patterns to the driver, in which an underscore matches any letter, so the rows are filtered here. */
    @Override
    public Optional<CatalogTable> describe(Connection connection, TableName table) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        TableName full = complete(connection, table);
        List<CatalogColumn> columns = new ArrayList<>();
        try (ResultSet row = meta.getColumns(full.catalog(), pattern(full.schema()), pattern(full.name()), "%")) {
            while (row.next()) {
                if (Objects.equals(row.getString(2), full.schema())
                        && row.getString(3).equals(full.name())) {
                    String name = row.getString(4);
                    JdbcType type = new JdbcType(row.getInt(5), row.getString(6), row.getInt(7), row.getInt(9));
                    columns.add(column(
                            name,
                            type,
                            row.getInt(11) != DatabaseMetaData.columnNoNulls,
                            origin(connection, full, name, row)));
                }
            }
        }
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        List<Part> key = Sql.list(
                meta.getPrimaryKeys(full.catalog(), full.schema(), full.name()),
                row -> new Part("", row.getInt(5), row.getString(4), true));
        return Optional.of(new CatalogTable(table, columns, names(key)));
    }

    /** @param row the column's row of {@link DatabaseMetaData#getColumns} */
    protected Origin origin(Connection connection, TableName table, String column, ResultSet row) throws SQLException {
        boolean defaulted = row.getString(13) != null;
        int width = row.getMetaData().getColumnCount();
        if (width >= 23 && "YES".equals(row.getString(23))) {
            return Origin.IDENTITY;
        }
        return width >= 24 && "YES".equals(row.getString(24))
                ? Origin.COMPUTED
                : defaulted ? Origin.DEFAULTED : Origin.GIVEN;
    }

    @Override
    public List<CatalogColumn> describeQuery(Connection connection, String select) throws SQLException {
        return Catalog.columnsOf(
                connection,
                select,
                (result, i) -> column(
                        result.getColumnLabel(i),
                        new JdbcType(
                                result.getColumnType(i),
                                result.getColumnTypeName(i),
                                result.getPrecision(i),
                                result.getScale(i)),
                        result.isNullable(i) != ResultSetMetaData.columnNoNulls,
                        Origin.GIVEN));
    }

    @Override
    public List<Index> indexes(Connection connection, TableName table) throws SQLException {
        TableName full = complete(connection, table);
        List<Part> parts = Sql.list(
                connection.getMetaData().getIndexInfo(full.catalog(), full.schema(), full.name(), false, true),
                row -> new Part(
                        Objects.toString(row.getString(6), ""),
                        row.getInt(8),
                        row.getString(9),
                        !row.getBoolean(4) && row.getString(13) == null));
        List<Index> indexes = new ArrayList<>();
        parts.stream().collect(Collectors.groupingBy(Part::owner)).forEach((name, own) -> {
            if (own.stream().allMatch(part -> part.column() != null)) {
                indexes.add(new Index(name, names(own), own.get(0).unique()));
            }
        });
        // Some drivers leave out the index of the primary key.
        describe(connection, table)
                .map(CatalogTable::primaryKey)
                .filter(key -> !key.isEmpty()
                        && indexes.stream().noneMatch(index -> index.columns().equals(key)))
                .ifPresent(key -> indexes.add(new Index("primary key", key, true)));
        return indexes;
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName table) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        TableName full = complete(connection, table);
        Sql.RowMapper<ForeignKey> part = row -> new ForeignKey(
                Objects.toString(row.getString(12), ""),
                new TableName(table.catalog(), full.schema() == null ? null : row.getString(6), row.getString(7)),
                List.of(row.getString(8)),
                new TableName(table.catalog(), full.schema() == null ? null : row.getString(2), row.getString(3)),
                List.of(Objects.toString(row.getString(4), "")),
                action(row.getInt(11)),
                action(row.getInt(10)));
        List<ForeignKey> parts = Sql.list(meta.getImportedKeys(full.catalog(), full.schema(), full.name()), part);
        parts.addAll(Sql.list(meta.getExportedKeys(full.catalog(), full.schema(), full.name()), part));
        return ForeignKey.joined(parts);
    }

    @Override
    public long estimateRows(Connection connection, TableName table) throws SQLException {
        return -1;
    }

    private CatalogColumn column(String name, JdbcType type, boolean nullable, Origin origin) {
        Mapping mapping = mapping(type);
        return new CatalogColumn(
                name, mapping == null ? type.name() : mapping.type().declared(), mapping, nullable, origin);
    }

    private TableName complete(Connection connection, TableName table) throws SQLException {
        return new TableName(
                table.catalog() != null ? table.catalog() : connection.getCatalog(),
                table.schema() != null ? table.schema() : defaultSchema(connection),
                table.name());
    }

    private static ForeignKey.Action action(int rule) {
        return switch (rule) {
            case DatabaseMetaData.importedKeyCascade -> ForeignKey.Action.CASCADE;
            case DatabaseMetaData.importedKeySetNull -> ForeignKey.Action.SET_NULL;
            case DatabaseMetaData.importedKeySetDefault -> ForeignKey.Action.SET_DEFAULT;
            default -> ForeignKey.Action.NO_ACTION;
        };
    }

    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replace('\\', '_');
    }

    private static List<String> names(List<Part> parts) {
        return parts.stream()
                .sorted(Comparator.comparingInt(Part::position))
                .map(part -> requireNonNull(part.column()))
                .toList();
    }
}
