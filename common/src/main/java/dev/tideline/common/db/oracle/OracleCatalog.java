package dev.tideline.common.db.oracle;

import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.QueriedCatalog;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.model.ColumnType.Trait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the {@code ALL_} views, which show what the login has any right on. */
final class OracleCatalog extends QueriedCatalog {
    static final Queries QUERIES = new Queries(
            "SELECT SYS_CONTEXT('USERENV', 'DB_NAME') || '/' || SYS_CONTEXT('USERENV', 'CON_NAME') || '/' || TO_CHAR(created, 'YYYYMMDDHH24MISS') FROM all_users WHERE username = 'SYS'",
            "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual",
            // A temporary table is listed like a view, so that it can be named as staging but no wildcard takes it.
            """
            SELECT t.owner, t.table_name, t.is_view FROM (
              SELECT owner, table_name, CASE WHEN temporary = 'Y' THEN 1 ELSE 0 END is_view FROM all_tables
              WHERE nested = 'NO' AND secondary = 'N' AND iot_name IS NULL
              UNION ALL SELECT owner, view_name, 1 FROM all_views) t
            JOIN all_users u ON u.username = t.owner
            WHERE u.oracle_maintained = 'N' OR u.username = USER ORDER BY 1, 2""",
            // An invisible column is hidden and has no position, but is the user's own.
            """
            SELECT c.column_name, c.data_type, c.data_length, c.data_precision, c.data_scale, c.char_length, c.char_used, c.nullable,
              CASE WHEN c.virtual_column = 'YES' AND c.data_type <> 'XMLTYPE' THEN 'COMPUTED'
                WHEN i.generation_type = 'ALWAYS' THEN 'LOCKED_IDENTITY' WHEN i.generation_type IS NOT NULL THEN 'IDENTITY'
                WHEN c.default_length > 0 THEN 'DEFAULTED' ELSE 'GIVEN' END,
              c.collation
            FROM all_tab_cols c LEFT JOIN all_tab_identity_cols i
              ON i.owner = c.owner AND i.table_name = c.table_name AND i.column_name = c.column_name
            WHERE c.owner = ? AND c.table_name = ? AND (c.hidden_column = 'NO' OR c.user_generated = 'YES')
            ORDER BY c.column_id NULLS LAST, c.internal_column_id""",
            // A constraint may rest on an index that is not unique, or on one with more columns.
            """
            SELECT k.constraint_name, c.column_name, 1, CASE WHEN k.constraint_type = 'P' THEN 1 ELSE 0 END, c.position
            FROM all_constraints k JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
            WHERE k.owner = ? AND k.table_name = ? AND k.constraint_type IN ('P', 'U') AND k.status = 'ENABLED'
            UNION ALL
            SELECT i.owner || '.' || i.index_name, CASE WHEN c.column_name NOT LIKE 'SYS_NC%$' THEN c.column_name END,
              CASE WHEN i.uniqueness = 'UNIQUE' THEN 1 ELSE 0 END, 0, c.column_position
            FROM all_indexes i JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
            WHERE i.table_owner = ? AND i.table_name = ? AND i.status <> 'UNUSABLE' AND NOT EXISTS (
              SELECT 1 FROM all_constraints k WHERE k.owner = i.table_owner AND k.table_name = i.table_name AND k.index_name = i.index_name)
            ORDER BY 1, 5""",
            """
            SELECT f.constraint_name, f.owner, f.table_name, c.column_name, p.owner, p.table_name,
              r.column_name, f.delete_rule, 'NO ACTION'
            FROM all_constraints f JOIN all_constraints p ON p.owner = f.r_owner AND p.constraint_name = f.r_constraint_name
            JOIN all_cons_columns c ON c.owner = f.owner AND c.constraint_name = f.constraint_name
            JOIN all_cons_columns r ON r.owner = p.owner AND r.constraint_name = p.constraint_name AND r.position = c.position
            WHERE f.constraint_type = 'R' AND f.status = 'ENABLED'
              AND ((f.owner = ? AND f.table_name = ?) OR (p.owner = ? AND p.table_name = ?))
            ORDER BY f.owner, f.constraint_name, c.position""",
            "SELECT num_rows FROM all_tables WHERE owner = ? AND table_name = ?");

    private final Supplier<OracleTypes> types;
    private final RowSecurity security;

    OracleCatalog(Dialect dialect, Supplier<OracleTypes> types) {
        this.security = new OracleSecurity(dialect);
        this.types = types;
    }

    @Override
    public RowSecurity rowSecurity() {
        return security;
    }

    @Override
    protected Queries queries(@Nullable String catalog) {
        return QUERIES;
    }

    @Override
    public List<Listed> tables(Connection connection, @Nullable String catalog) throws SQLException {
        return catalog == null ? super.tables(connection, null) : List.of();
    }

    @Override
    protected CatalogColumn column(ResultSet row) throws SQLException {
        String type = row.getString(2);
        String unit = "C".equals(row.getString(7)) ? " CHAR" : " BYTE";
        int length = type.equals("RAW") ? row.getInt(3) : row.getInt(6);
        String declared = declared(type, length, unit, row.getInt(4), row.getObject(5) == null ? -127 : row.getInt(5));
        Mapping mapping = types.get().of(declared, row.getInt(3));
        if (mapping != null && Objects.toString(row.getString(10), "").matches(".*_[AC]I")) {
            mapping = mapping.withType(mapping.type().with(Trait.IGNORES_CASE));
        }
        return new CatalogColumn(
                row.getString(1), declared, mapping, row.getString(8).equals("Y"), Origin.valueOf(row.getString(9)));
    }

    /** The driver calls FLOAT a NUMBER with no scale, and a computed number one with no precision. */
    @Override
    protected CatalogColumn column(ResultSetMetaData result, int index) throws SQLException {
        String type = result.getColumnTypeName(index).replace("SYS.", "");
        int size = result.getPrecision(index);
        int scale = result.getScale(index);
        String declared = switch (type) {
            case "NUMBER" -> size == 0 || scale == -127 ? type : declared(type, 0, "", size, scale);
            case "RAW" -> "RAW(" + result.getColumnDisplaySize(index) + ")";
            case "INTERVALDS" -> "INTERVAL DAY(9) TO SECOND(9)";
            case "INTERVALYM" -> "INTERVAL YEAR(9) TO MONTH";
            default ->
                declared(
                        type.replace("TIMESTAMP", "TIMESTAMP(" + scale + ")"), Math.max(1, size), " CHAR", size, scale);
        };
        return new CatalogColumn(
                result.getColumnLabel(index),
                declared,
                types.get().of(declared),
                result.isNullable(index) != ResultSetMetaData.columnNoNulls,
                Origin.GIVEN);
    }

    /** A precision of 0 and a scale of -127 stand for none. */
    private static String declared(String type, int length, String unit, int precision, int scale) {
        return switch (type) {
            case "VARCHAR2", "CHAR" -> type + "(" + length + unit + ")";
            case "NVARCHAR2", "NCHAR", "RAW" -> type + "(" + length + ")";
            case "FLOAT" -> type + "(" + precision + ")";
            case "NUMBER" ->
                scale == -127
                        ? type
                        : type + "(" + (precision == 0 ? 38 : precision) + (scale == 0 ? "" : "," + scale) + ")";
            default -> type;
        };
    }
}
