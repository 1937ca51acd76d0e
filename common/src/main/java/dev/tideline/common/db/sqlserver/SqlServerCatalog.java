package dev.tideline.common.db.sqlserver;

import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.QueriedCatalog;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the {@code sys} views, of another database too. An alias type counts as the type that it is built on. */
final class SqlServerCatalog extends QueriedCatalog {
    private static final String TABLES = """
            SELECT s.name, o.name, CASE WHEN o.type = 'V' THEN 1 ELSE 0 END
            FROM $sys.objects o JOIN $sys.schemas s ON s.schema_id = o.schema_id
            WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 ORDER BY 1, 2""";

    /** A login sees no row for an alias or CLR type on which it has no right, even where it may read the column. */
    private static final String COLUMNS = """
            SELECT c.name, COALESCE(b.name, t.name, N'user-defined'), c.max_length, c.precision, c.scale, c.collation_name,
              CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int), c.is_nullable,
              CASE WHEN c.is_computed = 1 OR c.generated_always_type > 0 OR t.name IN ('timestamp', 'rowversion') THEN 'COMPUTED'
                WHEN c.is_identity = 1 THEN 'IDENTITY' WHEN c.default_object_id > 0 THEN 'DEFAULTED' ELSE 'GIVEN' END,
              c.encryption_type
            FROM $sys.columns c LEFT JOIN $sys.types t ON t.user_type_id = c.user_type_id
            LEFT JOIN $sys.types b ON b.user_type_id = c.system_type_id AND (t.name IS NULL OR t.is_user_defined = 1 OR t.name = 'sysname')
            WHERE c.object_id = $TABLE ORDER BY c.column_id""";

    private static final String INDEXES = """
            SELECT i.name, c.name, CASE WHEN i.is_unique = 1 AND i.has_filter = 0 THEN 1 ELSE 0 END, CAST(i.is_primary_key AS int)
            FROM $sys.indexes i JOIN $sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN $sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.object_id = $TABLE AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND k.key_ordinal > 0
            ORDER BY i.index_id, k.key_ordinal""";

    private static final String FOREIGN_KEYS = """
            SELECT f.name, cs.name, c.name, a.name, ps.name, p.name, r.name,
              f.delete_referential_action_desc, f.update_referential_action_desc
            FROM $sys.foreign_keys f JOIN $sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
            JOIN $sys.columns a ON a.object_id = k.parent_object_id AND a.column_id = k.parent_column_id
            JOIN $sys.columns r ON r.object_id = k.referenced_object_id AND r.column_id = k.referenced_column_id
            JOIN $sys.tables c ON c.object_id = f.parent_object_id JOIN $sys.schemas cs ON cs.schema_id = c.schema_id
            JOIN $sys.tables p ON p.object_id = f.referenced_object_id JOIN $sys.schemas ps ON ps.schema_id = p.schema_id
            WHERE f.is_disabled = 0 AND $TABLE IN (f.parent_object_id, f.referenced_object_id)
            ORDER BY f.object_id, k.constraint_column_id""";

    private static final String ROWS =
            "SELECT SUM(rows) FROM $sys.partitions WHERE index_id < 2 AND object_id = $TABLE";

    private final Dialect dialect;
    private final RowSecurity security;

    SqlServerCatalog(Dialect dialect) {
        this.dialect = dialect;
        this.security = new SqlServerSecurity(dialect);
    }

    @Override
    public RowSecurity rowSecurity() {
        return security;
    }

    @Override
    protected Queries queries(@Nullable String catalog) {
        UnaryOperator<String> in = sql -> in(
                dialect,
                catalog,
                sql.replace(
                        "$TABLE",
                        "OBJECT_ID(" + (catalog == null ? "" : "$DATABASE + N'.' + ")
                                + "QUOTENAME(?) + N'.' + QUOTENAME(?))"));
        return new Queries(
                "SELECT CONCAT(name, '/', service_broker_guid) FROM sys.databases WHERE name = DB_NAME()",
                "SELECT COALESCE(SCHEMA_NAME(), 'dbo')",
                in.apply(TABLES),
                in.apply(COLUMNS),
                in.apply(INDEXES),
                in.apply(FOREIGN_KEYS),
                in.apply(ROWS));
    }

    /** Fills in {@code $sys} and {@code $DATABASE} for a database, or for the connection's own. */
    static String in(Dialect dialect, @Nullable String catalog, String sql) {
        return catalog == null
                ? sql.replace("$sys", "sys").replace("$DATABASE", "QUOTENAME(DB_NAME())")
                : sql.replace("$sys", dialect.quote(catalog) + ".sys")
                        .replace("$DATABASE", "N'" + dialect.quote(catalog).replace("'", "''") + "'");
    }

    /** A column under Always Encrypted is not carried. */
    @Override
    protected CatalogColumn column(ResultSet row) throws SQLException {
        String type = row.getString(2).toLowerCase(Locale.ROOT);
        int bytes = row.getInt(3);
        if (type.equals("sysname")) {
            // Babelfish lists it as a system type of its own, and SQL Server as an alias of this.
            type = "nvarchar";
            bytes = 256;
        }
        String declared =
                declared(type, type.startsWith("n") && bytes > 0 ? bytes / 2 : bytes, row.getInt(4), row.getInt(5));
        String collation = row.getString(6);
        declared += collation != null && type.matches("n?((var)?char|text)") ? " COLLATE " + collation : "";
        Mapping mapping = row.getInt(10) > 0 ? null : SqlServerTypes.of(declared, SqlServerText.charset(row.getInt(7)));
        return new CatalogColumn(
                row.getString(1), declared, mapping, row.getBoolean(8), Origin.valueOf(row.getString(9)));
    }

    @Override
    protected CatalogColumn column(ResultSetMetaData result, int index) throws SQLException {
        int size = result.getPrecision(index);
        String declared =
                declared(result.getColumnTypeName(index), size > 8000 ? -1 : size, size, result.getScale(index));
        Mapping mapping = dialect.mappingOf(declared);
        if (mapping != null && mapping.type().kind() == Kind.TEXT && !result.isCaseSensitive(index)) {
            mapping = mapping.withType(mapping.type().with(Trait.IGNORES_CASE));
        }
        return new CatalogColumn(
                result.getColumnLabel(index),
                declared,
                mapping,
                result.isNullable(index) != ResultSetMetaData.columnNoNulls,
                Origin.GIVEN);
    }

    private static String declared(String type, int length, int precision, int scale) {
        return switch (type) {
            case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" ->
                type + "(" + (length < 0 ? "max" : length) + ")";
            case "decimal", "numeric" -> type + "(" + precision + "," + scale + ")";
            case "time", "datetime2", "datetimeoffset" -> type + "(" + scale + ")";
            default -> type;
        };
    }
}
