package dev.tideline.common.db.oracle;

import dev.tideline.common.db.CatalogSecurity;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Virtual Private Database policies, which any login can list, and data redaction, which it needs a role to. */
final class OracleSecurity extends CatalogSecurity {
    /** A policy with relevant columns applies only to statements that name one of them. */
    private static final String FACTS = """
            SELECT 'POLICY', p.policy_name, c.sec_rel_column
            FROM all_policies p
            LEFT JOIN all_sec_relevant_cols c ON c.object_owner = p.object_owner AND c.object_name = p.object_name
              AND c.policy_group = p.policy_group AND c.policy_name = p.policy_name
            WHERE p.object_owner = COALESCE(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND p.object_name = ?
              AND p.enable = 'YES' AND (p.sel = 'YES' OR ? IN (p.upd, p.del)) AND USER <> 'SYS'
              AND NOT EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'EXEMPT ACCESS POLICY')
            UNION ALL SELECT 'READS', d.referenced_owner, d.referenced_name FROM all_dependencies d
            WHERE d.owner = COALESCE(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND d.name = ?
              AND d.type = 'VIEW' AND d.referenced_type IN ('TABLE', 'VIEW', 'SYNONYM') AND d.referenced_link_name IS NULL""";

    private static final String SYNONYMS = """
            SELECT 'READS', s.table_owner, s.table_name FROM all_synonyms s
            WHERE s.owner IN (COALESCE(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), COALESCE(?, 'PUBLIC'))
              AND s.synonym_name = ? AND s.db_link IS NULL""";

    private static final String REDACTED = """
            SELECT c.column_name FROM redaction_columns c
            JOIN redaction_policies p ON p.object_owner = c.object_owner AND p.object_name = c.object_name
            WHERE c.object_owner = COALESCE(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND c.object_name = ?
              AND p.enable = 'YES' AND c.function_type <> 'NO REDACTION' AND USER <> 'SYS'
              AND NOT EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'EXEMPT REDACTION POLICY')""";

    /** A refused statement may be audited, so it is not repeated at each read. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(10);

    /** ALL_SYNONYMS is too slow to ask at each read. */
    private static final Duration KEEP_SYNONYMS = Duration.ofMinutes(1);

    private record Synonyms(List<Fact> facts, Instant until) {}

    private final Dialect dialect;
    private final Map<TableName, Synonyms> synonyms = new ConcurrentHashMap<>();
    private volatile Instant refusedUntil = Instant.MIN;

    OracleSecurity(Dialect dialect) {
        super(dialect);
        this.dialect = dialect;
    }

    /** Empty text is NULL to Oracle. */
    @Override
    protected List<Fact> about(Connection connection, TableName object, boolean writes) throws SQLException {
        String schema = Objects.toString(object.schema(), "");
        String name = object.name();
        Object[] values = {schema, name, writes ? "YES" : "-", schema, name};
        List<Fact> facts = new ArrayList<>(Sql.query(connection, FACTS, row -> fact(object, row), values));
        Synonyms known = synonyms.get(object);
        if (known == null || known.until().isBefore(Instant.now())) {
            known = new Synonyms(
                    Sql.query(connection, SYNONYMS, row -> fact(object, row), schema, schema, name),
                    Instant.now().plus(KEEP_SYNONYMS));
            synonyms.put(object, known);
        }
        facts.addAll(known.facts());
        for (String column : redacted(connection, schema, name)) {
            facts.add(new Hides(new Hidden(
                    "data redaction on %s applies to the login".formatted(object),
                    "grant the login EXEMPT REDACTION POLICY",
                    List.of(column))));
        }
        return facts;
    }

    private Fact fact(TableName object, ResultSet row) throws SQLException {
        if (row.getString(1).startsWith("READS")) {
            return new Reads("SELECT * FROM " + dialect.quote(TableName.of(row.getString(2), row.getString(3))));
        }
        return new Hides(new Hidden(
                "the Virtual Private Database policy %s on %s applies to the login".formatted(row.getString(2), object),
                "grant the login EXEMPT ACCESS POLICY",
                Optional.ofNullable(row.getString(3)).stream().toList()));
    }

    private List<String> redacted(Connection connection, String schema, String name) throws SQLException {
        if (refusedUntil.isAfter(Instant.now())) {
            return List.of();
        }
        try {
            return Sql.query(connection, REDACTED, row -> row.getString(1), schema, name);
        } catch (SQLException e) {
            Failure failure = dialect.classify(e);
            if (failure == Failure.CONNECTION || failure == Failure.CONTENTION) {
                throw e;
            }
            refusedUntil = Instant.now().plus(ASK_AGAIN_AFTER);
            return List.of();
        }
    }

    @Override
    public Optional<String> grantToSeePolicies(Connection connection) throws SQLException {
        redacted(connection, "SYS", "DUAL");
        return refusedUntil.isAfter(Instant.now())
                ? Optional.of("GRANT SELECT_CATALOG_ROLE TO "
                        + dialect.quote(connection.getMetaData().getUserName()))
                : Optional.empty();
    }
}
