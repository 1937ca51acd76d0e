package dev.tideline.common.db;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A catalog that is read by one query for each question, so that the cost does not grow with the number of tables. */
public abstract class QueriedCatalog implements Catalog {
    /**
     * An engine's queries. The last four bind a table's schema and name, once or more.
     *
     * @param tables gives schema, name, and 1 for a view
     * @param columns gives what {@link #column} reads, in the table's order
     * @param indexes gives name, column (NULL for an expression), 1 if unique, and 1 if primary, in each index's order
     * @param foreignKeys gives name, child schema, child, column, parent schema, parent, its column, and the actions
     *     on delete and on update, in each key's order
     */
    public record Queries(
            String identity,
            String defaultSchema,
            String tables,
            String columns,
            String indexes,
            String foreignKeys,
            String rows) {}

    private record IndexPart(String name, @Nullable String column, boolean unique, boolean primary) {}

    /** The queries for a catalog, or for the connection's own. */
    protected abstract Queries queries(@Nullable String catalog);

    protected abstract CatalogColumn column(ResultSet row) throws SQLException;

    protected abstract CatalogColumn column(ResultSetMetaData result, int index) throws SQLException;

    @Override
    public String identity(Connection connection) throws SQLException {
        return Sql.query(connection, queries(null).identity(), row -> row.getString(1))
                .get(0);
    }

    @Override
    public @Nullable String defaultSchema(Connection connection) throws SQLException {
        return Sql.query(connection, queries(null).defaultSchema(), row -> row.getString(1))
                .get(0);
    }

    @Override
    public List<Listed> tables(Connection connection, @Nullable String catalog) throws SQLException {
        return Sql.query(
                connection,
                queries(catalog).tables(),
                row -> new Listed(new TableName(catalog, row.getString(1), row.getString(2)), row.getInt(3) == 1));
    }

    @Override
    public Optional<CatalogTable> describe(Connection connection, TableName table) throws SQLException {
        List<CatalogColumn> columns = about(connection, table, Queries::columns, this::column);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        List<String> key = names(indexParts(connection, table).stream()
                .filter(IndexPart::primary)
                .toList());
        return Optional.of(new CatalogTable(table, columns, key));
    }

    @Override
    public List<CatalogColumn> describeQuery(Connection connection, String select) throws SQLException {
        return Catalog.columnsOf(connection, select, this::column);
    }

    @Override
    public List<Index> indexes(Connection connection, TableName table) throws SQLException {
        List<Index> indexes = new ArrayList<>();
        indexParts(connection, table).stream()
                .collect(Collectors.groupingBy(IndexPart::name, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, parts) -> {
                    List<String> columns = names(parts);
                    if (!columns.isEmpty()) {
                        indexes.add(new Index(name, columns, parts.get(0).unique() && columns.size() == parts.size()));
                    }
                });
        return indexes;
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName table) throws SQLException {
        return ForeignKey.joined(about(
                connection,
                table,
                Queries::foreignKeys,
                row -> new ForeignKey(
                        row.getString(1),
                        new TableName(table.catalog(), row.getString(2), row.getString(3)),
                        List.of(row.getString(4)),
                        new TableName(table.catalog(), row.getString(5), row.getString(6)),
                        List.of(row.getString(7)),
                        ForeignKey.Action.of(row.getString(8)),
                        ForeignKey.Action.of(row.getString(9)))));
    }

    @Override
    public long estimateRows(Connection connection, TableName table) throws SQLException {
        return about(connection, table, Queries::rows, row -> row.getObject(1) == null ? -1 : row.getLong(1)).stream()
                .findFirst()
                .orElse(-1L);
    }

    private List<IndexPart> indexParts(Connection connection, TableName table) throws SQLException {
        return about(
                connection,
                table,
                Queries::indexes,
                row -> new IndexPart(row.getString(1), row.getString(2), row.getInt(3) == 1, row.getInt(4) == 1));
    }

    /** The columns that come before the first expression. */
    private static List<String> names(List<IndexPart> parts) {
        return parts.stream()
                .takeWhile(part -> part.column() != null)
                .map(part -> requireNonNull(part.column()))
                .toList();
    }

    /** Runs a query that binds a table's schema and name. */
    protected final <T> List<T> about(
            Connection connection, TableName table, Function<Queries, String> question, Sql.RowMapper<T> mapper)
            throws SQLException {
        String sql = question.apply(queries(table.catalog()));
        String schema = table.schema() != null ? table.schema() : Objects.toString(defaultSchema(connection), "");
        Object[] values = IntStream.range(0, (int) question.apply(queries(null))
                        .chars()
                        .filter(c -> c == '?')
                        .count())
                .mapToObj(i -> i % 2 == 0 ? schema : table.name())
                .toArray();
        return Sql.query(connection, sql, mapper, values);
    }
}
