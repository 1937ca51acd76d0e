package dev.tideline.common.db.mysql;

import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.QueriedCatalog;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code information_schema}, which is quick only when schema and table are given. A database is a schema. */
final class MySqlCatalog extends QueriedCatalog {
    private static final Queries QUERIES = new Queries(
            "SELECT CONCAT_WS('/', /*!80000 @@server_uuid, */ @@server_id, @@datadir, DATABASE())",
            "SELECT DATABASE()",
            """
            SELECT table_schema, table_name, table_type = 'VIEW' FROM information_schema.tables
            WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys') AND table_type <> 'SEQUENCE'""",
            """
            SELECT column_name, column_type, collation_name, is_nullable = 'YES',
              CASE WHEN extra LIKE '%VIRTUAL GENERATED%' OR extra LIKE '%STORED GENERATED%' THEN 'COMPUTED'
                WHEN extra LIKE '%auto_increment%' THEN 'IDENTITY' WHEN column_default <> 'NULL' THEN 'DEFAULTED' ELSE 'GIVEN' END,
              column_default, extra, column_comment, VERSION() LIKE '%MariaDB%', $PROBE
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""".replace("$PROBE", JsonNumbers.PROBE),
            """
            SELECT index_name, column_name, non_unique = 0, index_name = 'PRIMARY' FROM information_schema.statistics
            WHERE table_schema = ? AND table_name = ? ORDER BY index_name, seq_in_index""",
            // A child may lie in any schema. DISTINCT keeps each view from being read again for every row of the other.
            // Actions that the login may not see are taken for the ones that do the most.
            """
            SELECT k.constraint_name, k.table_schema, k.table_name, k.column_name, k.referenced_table_schema,
              k.referenced_table_name, k.referenced_column_name, COALESCE(r.delete_rule, 'CASCADE'), COALESCE(r.update_rule, 'CASCADE')
            FROM information_schema.key_column_usage k LEFT JOIN (
              SELECT DISTINCT constraint_schema, constraint_name, table_name, delete_rule, update_rule
              FROM information_schema.referential_constraints) r
              ON r.constraint_schema = k.table_schema AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name
            WHERE k.referenced_table_name IS NOT NULL
              AND ((k.table_schema = ? AND k.table_name = ?) OR (k.referenced_table_schema = ? AND k.referenced_table_name = ?))
            ORDER BY k.table_schema, k.table_name, k.constraint_name, k.ordinal_position""",
            "SELECT table_rows FROM information_schema.tables WHERE table_schema = ? AND table_name = ?");

    private static final String COLUMN_CHECKS = """
            SELECT constraint_name, check_clause FROM information_schema.check_constraints
            WHERE constraint_schema = ? AND table_name = ? /*M!100510 AND level = 'Column' */""";

    @Override
    protected Queries queries(@Nullable String catalog) {
        return QUERIES;
    }

    @Override
    public List<Listed> tables(Connection connection, @Nullable String catalog) throws SQLException {
        return catalog == null ? super.tables(connection, null) : List.of();
    }

    /** MariaDB keeps a column's own CHECK as part of the column, where MySQL keeps it with the table. */
    @Override
    public Optional<CatalogTable> describe(Connection connection, TableName name) throws SQLException {
        Optional<CatalogTable> found = super.describe(connection, name);
        if (found.isEmpty()
                || !connection.getMetaData().getDatabaseProductVersion().contains("MariaDB")) {
            return found;
        }
        Map<String, String> checks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        about(connection, name, any -> COLUMN_CHECKS, row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(check -> checks.put(check.getKey(), check.getValue()));
        List<CatalogColumn> columns = found.get().columns().stream()
                .map(column -> withCheck(column, checks.get(column.name())))
                .toList();
        return Optional.of(new CatalogTable(name, columns, found.get().primaryKey()));
    }

    private static CatalogColumn withCheck(CatalogColumn column, @Nullable String check) {
        Mapping mapping = column.mapping();
        if (mapping == null || check == null) {
            return column;
        }
        Mapping checked = mapping.withAttributes(mapping.attributes() + " CHECK (" + check + ")");
        return new CatalogColumn(column.name(), column.declared(), checked, column.nullable(), column.origin());
    }

    @Override
    protected CatalogColumn column(ResultSet row) throws SQLException {
        String collation = row.getString(3);
        String declared = row.getString(2) + (collation == null ? "" : " COLLATE " + collation);
        Mapping mapping = MySqlTypes.of(
                declared, row.getBoolean(10) ? JsonNumbers.NEAREST_DOUBLE : JsonNumbers.APPROXIMATE_DOUBLE);
        String attributes = MySqlAttributes.of(row.getString(6), row.getString(7), row.getString(8), row.getBoolean(9));
        return new CatalogColumn(
                row.getString(1),
                declared,
                mapping == null ? null : mapping.withAttributes(attributes),
                row.getBoolean(4),
                Origin.valueOf(row.getString(5)));
    }

    @Override
    protected CatalogColumn column(ResultSetMetaData result, int index) throws SQLException {
        String type = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
        int size = result.getPrecision(index);
        String declared = switch (type) {
            case "char", "varchar", "binary", "varbinary", "bit" -> type + "(" + Math.max(1, size) + ")";
            case "decimal", "decimal unsigned" -> "decimal(" + size + "," + result.getScale(index) + ")";
            case "time", "datetime", "timestamp" -> type + "(" + Math.min(6, result.getScale(index)) + ")";
            default -> type;
        };
        return new CatalogColumn(
                result.getColumnLabel(index),
                declared,
                MySqlTypes.of(declared),
                result.isNullable(index) != ResultSetMetaData.columnNoNulls,
                Origin.GIVEN);
    }
}
