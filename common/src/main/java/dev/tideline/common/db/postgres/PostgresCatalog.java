package dev.tideline.common.db.postgres;

import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.QueriedCatalog;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code pg_catalog}. A domain counts as the type that it is built on. */
final class PostgresCatalog extends QueriedCatalog {
    private static final String TABLE =
            "(SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = CAST(? AS name) AND c.relname = CAST(? AS name) AND c.relkind IN ('r', 'p', 'f', 'v', 'm'))";

    private static final Queries QUERIES = new Queries(
            "SELECT system_identifier || '/' || current_database() FROM pg_control_system()",
            "SELECT COALESCE(current_schema(), 'public')",
            // A partition is listed like a view, so that a wildcard does not take its rows twice.
            """
            SELECT n.nspname, c.relname, CAST(c.relkind IN ('v', 'm') OR c.relispartition AS int)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
            ORDER BY 1, 2""",
            """
            WITH RECURSIVE a AS (
              SELECT attnum, attname, atttypid, atttypmod, attnotnull, attidentity, attgenerated, atthasdef, attcollation
              FROM pg_attribute WHERE attrelid = $TABLE AND attnum > 0 AND NOT attisdropped
              UNION ALL
              SELECT attnum, attname, t.typbasetype, t.typtypmod, attnotnull OR t.typnotnull, attidentity, attgenerated,
                atthasdef OR t.typdefault IS NOT NULL, attcollation
              FROM a JOIN pg_type t ON t.oid = a.atttypid AND t.typtype = 'd')
            SELECT attname, format_type(atttypid, atttypmod), NOT attnotnull,
              CASE WHEN attgenerated <> '' THEN 'COMPUTED' WHEN attidentity <> '' THEN 'IDENTITY'
                WHEN atthasdef THEN 'DEFAULTED' ELSE 'GIVEN' END,
              (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation)
            FROM a WHERE (SELECT typtype FROM pg_type WHERE oid = atttypid) <> 'd' ORDER BY attnum""".replace("$TABLE", TABLE),
            """
            SELECT CAST(i.indexrelid AS regclass), a.attname, CAST(i.indisunique AND i.indpred IS NULL AS int), CAST(i.indisprimary AS int)
            FROM pg_index i CROSS JOIN unnest(i.indkey) WITH ORDINALITY k(attnum, n)
            LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
            WHERE i.indrelid = $TABLE AND i.indisvalid AND k.n <= i.indnkeyatts ORDER BY i.indexrelid, k.n""".replace("$TABLE", TABLE),
            // A key that refers to a partition of the table, or to the table that it is one of, refers to its rows too.
            """
            WITH family AS (
              SELECT $TABLE UNION SELECT relid FROM pg_partition_tree($TABLE) UNION SELECT relid FROM pg_partition_ancestors($TABLE))
            SELECT f.conname, cn.nspname, c.relname, a.attname, pn.nspname, p.relname, r.attname,
              CASE f.confdeltype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END,
              CASE f.confupdtype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END
            FROM pg_constraint f CROSS JOIN unnest(f.conkey, f.confkey) WITH ORDINALITY k(attnum, referenced, n)
            JOIN pg_attribute r ON r.attrelid = f.confrelid AND r.attnum = k.referenced
            JOIN pg_attribute a ON a.attrelid = f.conrelid AND a.attnum = k.attnum
            JOIN pg_class c ON c.oid = f.conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_class p ON p.oid = CASE WHEN f.confrelid IN (TABLE family) THEN $TABLE ELSE f.confrelid END
            JOIN pg_namespace pn ON pn.oid = p.relnamespace
            WHERE f.contype = 'f' AND f.conparentid = 0 AND (f.conrelid = $TABLE OR f.confrelid IN (TABLE family))
            ORDER BY f.oid, k.n""".replace("$TABLE", TABLE),
            "SELECT CAST(reltuples AS bigint) FROM pg_class WHERE oid = " + TABLE);

    /** A trigger that routes a row inserts it elsewhere, and returns NULL. TimescaleDB's chunks are children too. */
    private static final String CHILDREN = """
            SELECT n.nspname, c.relname, n.nspname = '_timescaledb_internal'
              OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = i.inhparent AND ev_type = '3' AND is_instead)
              OR EXISTS (SELECT FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
                WHERE t.tgrelid = i.inhparent AND t.tgtype & 7 = 7 AND p.prosrc ~* 'insert\\s+into.*return\\s+null'),
              EXISTS (SELECT FROM pg_rewrite WHERE ev_class = i.inhparent AND ev_type = '3')
              OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = i.inhparent AND tgtype & 5 = 5 AND NOT tgisinternal)
            FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE i.inhparent = $TABLE AND NOT c.relispartition ORDER BY 1, 2""".replace("$TABLE", TABLE);

    private final Set<TableName> parents = ConcurrentHashMap.newKeySet();
    private final PostgresDialect dialect;
    private final RowSecurity security;

    PostgresCatalog(PostgresDialect dialect) {
        this.dialect = dialect;
        this.security = new PostgresSecurity(dialect);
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
        return catalog == null || catalog.equals(connection.getCatalog())
                ? super.tables(connection, catalog)
                : List.of();
    }

    @Override
    public Optional<CatalogTable> describe(Connection connection, TableName table) throws SQLException {
        Inheritance inheritance = inheritance(connection, table);
        if (inheritance.children().isEmpty() || inheritance.routed()) {
            parents.remove(table);
        } else {
            parents.add(table);
        }
        return super.describe(connection, table);
    }

    /** As of when it was last described. */
    boolean hasSeparateChildren(TableName table) {
        return parents.contains(table);
    }

    @Override
    public Inheritance inheritance(Connection connection, TableName table) throws SQLException {
        record Child(TableName name, boolean routed, boolean triggered) {}
        List<Child> children = about(
                connection,
                table,
                any -> CHILDREN,
                row -> new Child(
                        new TableName(table.catalog(), row.getString(1), row.getString(2)),
                        row.getBoolean(3),
                        row.getBoolean(4)));
        return new Inheritance(
                children.stream().map(Child::name).toList(),
                children.stream().anyMatch(Child::routed),
                children.stream().anyMatch(child -> child.routed() || child.triggered()));
    }

    @Override
    protected CatalogColumn column(ResultSet row) throws SQLException {
        String declared = row.getString(2);
        return new CatalogColumn(
                row.getString(1),
                declared,
                dialect.mappingOf(declared, row.getBoolean(5)),
                row.getBoolean(3),
                Origin.valueOf(row.getString(4)));
    }

    /** The driver reports the nullability of a column's table, which an outer join makes untrue. */
    @Override
    protected CatalogColumn column(ResultSetMetaData result, int index) throws SQLException {
        String type = result.getColumnTypeName(index);
        int precision = result.getPrecision(index);
        String declared = switch (type) {
            case "smallserial" -> "smallint";
            case "serial" -> "integer";
            case "bigserial" -> "bigint";
            case "numeric" -> precision == 0 ? type : "numeric(" + precision + "," + result.getScale(index) + ")";
            case "varchar", "bpchar" ->
                precision == 0 || precision == Integer.MAX_VALUE ? type : type + "(" + precision + ")";
            case "time", "timestamp", "timestamptz" -> type + "(" + result.getScale(index) + ")";
            default -> type;
        };
        return new CatalogColumn(
                result.getColumnLabel(index), declared, dialect.mappingOf(declared), true, Origin.GIVEN);
    }
}
