package dev.tideline.common.db.postgres;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Asks the server whether row-level security applies, since it knows of owners, FORCE, BYPASSRLS and views. */
final class PostgresSecurity implements RowSecurity {
    private static final String TABLE = """
            SELECT c.oid, c.relkind = 'v', row_security_active(c.oid)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = COALESCE(NULLIF(CAST(? AS name), ''), current_schema()) AND c.relname = CAST(? AS name)""";

    /** Whether, for each of some commands, a policy of the login's is USING (true), and none restricts it. */
    private static final String OPEN = """
            WITH p AS (
              SELECT CAST(polcmd AS text) cmd, polpermissive, pg_get_expr(polqual, polrelid) = 'true' AS always FROM pg_policy
              WHERE polrelid = CAST(? AS oid) AND polqual IS NOT NULL
                AND EXISTS (SELECT FROM unnest(polroles) r WHERE CASE WHEN r = 0 THEN true ELSE pg_has_role(r, 'USAGE') END))
            SELECT bool_and(EXISTS (SELECT FROM p WHERE cmd IN (wanted, '*') AND polpermissive AND always)
              AND NOT EXISTS (SELECT FROM p WHERE cmd IN (wanted, '*') AND NOT polpermissive AND NOT always))
            FROM string_to_table(?, ' ') wanted""";

    private record Relation(long oid, boolean view, boolean secured) {}

    private final Dialect dialect;

    PostgresSecurity(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Optional<Hidden> ofTable(Connection connection, TableName table, List<String> columns, boolean writes)
            throws SQLException {
        for (Relation found : Sql.query(
                connection,
                TABLE,
                row -> new Relation(row.getLong(1), row.getBoolean(2), row.getBoolean(3)),
                Objects.toString(table.schema(), ""),
                table.name())) {
            if (found.view()) {
                return tried(connection, "SELECT 1 FROM " + dialect.quote(table), !writes);
            }
            if (found.secured()
                    && !Sql.query(connection, OPEN, row -> row.getBoolean(1), found.oid(), writes ? "r w d" : "r")
                            .get(0)) {
                return Optional.of(new Hidden(
                        "row-level security on %s applies to the login".formatted(table),
                        "give the login BYPASSRLS or a policy with USING (true)",
                        List.of()));
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<Hidden> ofQuery(Connection connection, String select) throws SQLException {
        return tried(connection, select, true);
    }

    /**
     * With {@code row_security} off, the server refuses a statement that a policy would filter.
     *
     * @param keep leave it off until the transaction ends, which also covers what a function reads once it runs
     */
    private Optional<Hidden> tried(Connection connection, String select, boolean keep) throws SQLException {
        String noRows = "SELECT 1 FROM (" + select + "\n) t LIMIT 0";
        SQLException refusal = errorOf(connection, "SET LOCAL row_security = off; " + noRows, keep)
                .orElse(null);
        return refusal == null || errorOf(connection, noRows, false).isPresent()
                ? Optional.empty()
                : Optional.of(new Hidden(
                        "row-level security applies to a table that it reads (%s)".formatted(Sql.message(refusal)),
                        "give BYPASSRLS to the login, or to the owner of the view",
                        List.of()));
    }

    /** Any other mistake in the statement is left for whoever runs it to report. */
    private Optional<SQLException> errorOf(Connection connection, String sql, boolean keep) throws SQLException {
        Savepoint before = connection.setSavepoint();
        Optional<SQLException> error = Optional.empty();
        try {
            Sql.execute(connection, sql);
        } catch (SQLException e) {
            Failure failure = dialect.classify(e);
            if (failure == Failure.CONNECTION || failure == Failure.CONTENTION) {
                throw e;
            }
            error = Optional.of(e);
        }
        if (!keep || error.isPresent()) {
            connection.rollback(before);
        }
        connection.releaseSavepoint(before);
        return error;
    }
}
