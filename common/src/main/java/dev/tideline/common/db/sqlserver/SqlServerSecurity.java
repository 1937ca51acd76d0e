package dev.tideline.common.db.sqlserver;

import dev.tideline.common.db.CatalogSecurity;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Security policies, from which no login is exempt, and dynamic data masking. */
final class SqlServerSecurity extends CatalogSecurity {
    /** Each kind of fact has a column of its own, since their collations may differ. */
    private static final String FACTS = """
            SELECT c.name, NULL, NULL, NULL FROM $sys.columns c
            WHERE c.object_id = OBJECT_ID(?) AND c.is_masked = 1
              AND COALESCE(HAS_PERMS_BY_NAME($DATABASE, 'DATABASE', 'UNMASK'), 0) = 0
              AND COALESCE(HAS_PERMS_BY_NAME(?, 'OBJECT', 'UNMASK', c.name, 'COLUMN'), 0) = 0
            UNION ALL SELECT NULL, y.name, NULL, NULL
            FROM $sys.security_predicates p JOIN $sys.security_policies y ON y.object_id = p.object_id
            WHERE p.target_object_id = OBJECT_ID(?) AND p.predicate_type = 0 AND y.is_enabled = 1
            UNION ALL SELECT NULL, NULL, m.definition, NULL FROM $sys.sql_modules m WHERE m.object_id = OBJECT_ID(?)
            UNION ALL SELECT NULL, NULL, NULL, s.base_object_name FROM $sys.synonyms s WHERE s.object_id = OBJECT_ID(?)""";

    private static final String SEES_POLICIES = """
            SELECT CASE WHEN HAS_PERMS_BY_NAME($DATABASE, 'DATABASE', 'VIEW DEFINITION') = 1
              OR HAS_PERMS_BY_NAME($DATABASE, 'DATABASE', 'ALTER ANY SECURITY POLICY') = 1 THEN 1 ELSE 0 END""";

    /** The storage engine's count, which no policy filters. That of a columnstore may include deleted rows. */
    private static final String STORED =
            "SELECT SUM(rows) FROM $sys.partitions WHERE object_id = OBJECT_ID(?) AND index_id < 2 AND data_compression < 3";

    private static final int COUNTS = 3;

    private final Dialect dialect;
    private volatile @Nullable Boolean hasPolicies;

    SqlServerSecurity(Dialect dialect) {
        super(dialect);
        this.dialect = dialect;
    }

    @Override
    protected List<Fact> about(Connection connection, TableName object, boolean writes) throws SQLException {
        String catalog = object.catalog();
        if (!hasPolicies(connection)
                || (catalog != null && number(connection, "SELECT HAS_DBACCESS(?)", catalog) != 1)) {
            return List.of();
        }
        Object[] names = Collections.nCopies(5, quote(object)).toArray();
        return Sql.query(connection, in(catalog, FACTS), row -> fact(object, row), names);
    }

    private static Fact fact(TableName object, ResultSet row) throws SQLException {
        String column = row.getString(1);
        String policy = row.getString(2);
        String definition = row.getString(3);
        String synonymOf = row.getString(4);
        if (column != null) {
            return new Hides(new Hidden(
                    "dynamic data masking on %s applies to the login".formatted(object),
                    "grant the login UNMASK",
                    List.of(column)));
        }
        if (policy != null) {
            return new Hides(new Hidden(
                    "the security policy %s filters %s".formatted(policy, object),
                    "take the table out of that policy",
                    List.of()));
        }
        return new Reads(synonymOf != null ? "SELECT * FROM " + synonymOf : Objects.toString(definition, ""));
    }

    /** Both counts include uncommitted work. Writers can make them differ, but not by more each time than they move. */
    @Override
    public Optional<Hidden> byCounting(Connection connection, TableName table, String column) throws SQLException {
        if (seesPolicies(connection, table.catalog())) {
            return Optional.empty();
        }
        Timeouts.allowLongStatements(connection);
        String stored = in(table.catalog(), STORED);
        // COUNT_BIG(*) needs SELECT on every column.
        String counted = "SELECT COUNT_BIG(CASE WHEN %s IS NULL THEN 0 ELSE 1 END) FROM %s WITH (NOLOCK)"
                .formatted(dialect.quote(column), quote(table));
        long visible = 0;
        long after = number(connection, stored, quote(table));
        for (int count = 0; count < COUNTS; count++) {
            long before = after;
            if (before == 0) {
                return Optional.empty();
            }
            visible = number(connection, counted);
            after = number(connection, stored, quote(table));
            if (Math.min(before, after) - visible <= Math.abs(after - before)) {
                return Optional.empty();
            }
        }
        return Optional.of(new Hidden(
                "%s stores %d rows and shows the login %d, as it would under a security policy"
                        .formatted(table, after, visible),
                "grant the login VIEW DEFINITION on the database, so that it can tell, or if there is no policy, correct the stored count with DBCC UPDATEUSAGE (0, '%s') WITH COUNT_ROWS"
                        .formatted(quote(table).replace("'", "''")),
                List.of()));
    }

    @Override
    public Optional<String> grantToSeePolicies(Connection connection) throws SQLException {
        return seesPolicies(connection, null)
                ? Optional.empty()
                : Optional.of("GRANT VIEW DEFINITION TO "
                        + dialect.quote(Sql.query(connection, "SELECT CURRENT_USER", row -> row.getString(1))
                                .get(0)));
    }

    private boolean seesPolicies(Connection connection, @Nullable String catalog) throws SQLException {
        return !hasPolicies(connection) || number(connection, in(catalog, SEES_POLICIES)) == 1;
    }

    /** Babelfish, which speaks this dialect, has neither policies nor their views. */
    private boolean hasPolicies(Connection connection) throws SQLException {
        Boolean known = hasPolicies;
        if (known == null) {
            known = number(connection, "SELECT OBJECT_ID('sys.security_predicates')") != 0;
            hasPolicies = known;
        }
        return known;
    }

    private String in(@Nullable String catalog, String sql) {
        return SqlServerCatalog.in(dialect, catalog, sql);
    }

    private String quote(TableName object) {
        return object.catalog() != null && object.schema() == null
                ? dialect.quote(object.catalog()) + ".." + dialect.quote(object.name())
                : dialect.quote(object);
    }

    /** Zero for NULL. */
    private static long number(Connection connection, String sql, Object... values) throws SQLException {
        return Sql.query(connection, sql, row -> row.getLong(1), values).get(0);
    }
}
