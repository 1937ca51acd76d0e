package dev.tideline.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.oracle.OracleDialect;
import dev.tideline.common.db.sqlserver.SqlServerDialect;
import dev.tideline.common.model.TableName;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs the catalog queries for Oracle and SQL Server on H2 tables that imitate the vendors' documented views. */
class VendorCatalogsTest {
    private static final TableName ORACLE_TABLE = TableName.of("APP", "PERMIT");
    private static final TableName TABLE = TableName.of("dbo", "permit");
    private static final List<String> COLUMNS = List.of("ID", "FEE");

    private final RowSecurity oracle = new OracleDialect().catalog().rowSecurity();
    private final RowSecurity sqlServer = new SqlServerDialect().catalog().rowSecurity();

    @Test
    void oraclesInvisibleColumnsAreDescribedAndItsOwnHiddenOnesAreNot() throws SQLException {
        try (Connection views = ImitationCatalog.oracle()) {
            Sql.execute(views, """
                    INSERT INTO all_tab_cols (owner, table_name, column_name, column_id, internal_column_id, hidden_column, user_generated)
                    VALUES ('APP', 'PERMIT', 'LATER', NULL, 5, 'YES', 'YES'), ('APP', 'PERMIT', 'SECRET', NULL, 1, 'YES', 'YES'),
                      ('APP', 'PERMIT', 'FEE', 2, 3, 'NO', 'YES'), ('APP', 'PERMIT', 'ID', 1, 2, 'NO', 'YES'),
                      ('APP', 'PERMIT', 'SYS_NC00004$', NULL, 4, 'YES', 'NO')""");
            assertThat(new OracleDialect()
                            .catalog()
                            .describe(views, ORACLE_TABLE)
                            .orElseThrow()
                            .columns())
                    .extracting(CatalogColumn::name)
                    .containsExactly("ID", "FEE", "SECRET", "LATER");
        }
    }

    @Test
    void oraclesPoliciesAreFoundThroughViewsSynonymsAndQueries() throws SQLException {
        try (Connection views = ImitationCatalog.oracle()) {
            Sql.execute(views, """
                    INSERT INTO all_policies VALUES ('APP', 'PERMIT', 'G', 'BY_REGION', 'NO', 'YES', 'NO', 'NO'),
                      ('APP', 'PERMIT', 'G', 'NO_DELETES', 'YES', 'NO', 'NO', 'YES');
                    INSERT INTO all_dependencies VALUES ('APP', 'SEEN', 'VIEW', 'APP', 'PERMIT', 'TABLE', NULL);
                    INSERT INTO all_synonyms VALUES ('PUBLIC', 'ALIAS', 'APP', 'SEEN', NULL)""");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false)).isEmpty();
            assertThat(cause(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, true)))
                    .contains("NO_DELETES");

            Sql.execute(views, "UPDATE all_policies SET enable = 'YES'");
            assertThat(cause(oracle.ofTable(views, TableName.of("APP", "SEEN"), COLUMNS, false)))
                    .contains("BY_REGION", "APP.PERMIT");
            assertThat(cause(oracle.ofQuery(views, "select 1 from (select 1 from dual) d, alias a")))
                    .contains("BY_REGION");
            assertThat(oracle.ofQuery(views, "select 'from permit', permit from other /* join permit */"))
                    .isEmpty();

            Sql.execute(views, "DROP TABLE all_synonyms");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false))
                    .as("synonyms are not asked for again")
                    .isPresent();

            Sql.execute(views, "INSERT INTO all_sec_relevant_cols VALUES ('APP', 'PERMIT', 'G', 'BY_REGION', 'FEE')");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, List.of("ID"), false))
                    .isEmpty();
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false)).isPresent();
            Sql.execute(views, "INSERT INTO session_privs VALUES ('EXEMPT ACCESS POLICY')");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, true)).isEmpty();
        }
    }

    @Test
    void oraclesRedactionIsFoundByALoginThatMayListIt() throws SQLException {
        try (Connection views = ImitationCatalog.oracle()) {
            Sql.execute(views, """
                    INSERT INTO redaction_policies VALUES ('APP', 'PERMIT', 'YES');
                    INSERT INTO redaction_columns VALUES ('APP', 'PERMIT', 'FEE', 'FULL REDACTION'), ('APP', 'PERMIT', 'ID', 'NO REDACTION')""");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false).map(Hidden::columns))
                    .contains(List.of("FEE"));
            assertThat(oracle.grantToSeePolicies(views)).isEmpty();
            Sql.execute(views, "INSERT INTO session_privs VALUES ('EXEMPT REDACTION POLICY')");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false)).isEmpty();

            Sql.execute(views, "DROP TABLE redaction_columns");
            assertThat(oracle.ofTable(views, ORACLE_TABLE, COLUMNS, false)).isEmpty();
            assertThat(oracle.grantToSeePolicies(views)).contains("GRANT SELECT_CATALOG_ROLE TO \"SYNC\"");
        }
    }

    @Test
    void sqlServersMasksAndFiltersAreFoundThroughViewsSynonymsAndQueries() throws SQLException {
        try (Connection views = ImitationCatalog.sqlServer()) {
            Sql.execute(views, """
                    INSERT INTO sys.objects VALUES (1, 'permit'), (2, 'seen'), (3, 'alias');
                    INSERT INTO sys.columns VALUES (1, 'ID', 0), (1, 'FEE', 1);
                    INSERT INTO sys.sql_modules VALUES (2, 'CREATE VIEW seen AS SELECT id FROM other o JOIN [permit] p ON 1 = 1');
                    INSERT INTO sys.synonyms VALUES (3, '[dbo].[seen]');
                    INSERT INTO sys.security_policies VALUES (9, 'by_region', 1);
                    INSERT INTO sys.security_predicates VALUES (9, 1, 1)""");
            assertThat(sqlServer.ofTable(views, TABLE, COLUMNS, false).map(Hidden::columns))
                    .contains(List.of("FEE"));
            assertThat(sqlServer.ofTable(views, TABLE, List.of("ID"), false)).isEmpty();
            assertThat(sqlServer.ofQuery(views, "SELECT TOP (9) * FROM dbo.permit"))
                    .isPresent();
            assertThat(sqlServer.ofQuery(views, "SELECT * FROM alias")).isEmpty();
            Sql.execute(views, "INSERT INTO granted VALUES ('UNMASK')");
            assertThat(sqlServer.ofTable(views, TABLE, COLUMNS, false)).isEmpty();

            Sql.execute(views, "UPDATE sys.security_predicates SET predicate_type = 0");
            assertThat(cause(sqlServer.ofQuery(views, "SELECT * FROM alias"))).contains("by_region", "permit");
            Sql.execute(views, "UPDATE sys.security_policies SET is_enabled = 0");
            assertThat(sqlServer.ofTable(views, TABLE, COLUMNS, false)).isEmpty();
        }
    }

    @Test
    void aSqlServerPolicyThatTheLoginCannotListShowsInTheRowCount() throws SQLException {
        try (Connection views = withCountBig(ImitationCatalog.sqlServer())) {
            Sql.execute(views, """
                    CREATE SCHEMA dbo;
                    CREATE TABLE dbo.permit AS SELECT * FROM SYSTEM_RANGE(1, 3);
                    INSERT INTO sys.objects VALUES (1, 'DBO.PERMIT');
                    INSERT INTO sys.partitions VALUES (1, 1, 0, 3), (1, 2, 0, 3)""");
            TableName table = TableName.of("DBO", "PERMIT");
            assertThat(sqlServer.byCounting(views, table, "X")).isEmpty();
            Sql.execute(views, "UPDATE dbo.permit SET x = NULL WHERE x = 1");
            Sql.execute(views, "UPDATE sys.partitions SET rows = 500");
            assertThat(cause(sqlServer.byCounting(views, table, "X")))
                    .contains("stores 500 rows and shows the login 3");
            assertThat(sqlServer.byCounting(views, table, "X").orElseThrow().remedy())
                    .contains("VIEW DEFINITION", "DBCC UPDATEUSAGE (0, '[DBO].[PERMIT]') WITH COUNT_ROWS");
            assertThat(sqlServer.grantToSeePolicies(views)).contains("GRANT VIEW DEFINITION TO [SYNC]");

            Sql.execute(views, "INSERT INTO granted VALUES ('VIEW DEFINITION')");
            assertThat(sqlServer.byCounting(views, table, "X")).isEmpty();
            assertThat(sqlServer.grantToSeePolicies(views)).isEmpty();
        }
    }

    private static Connection withCountBig(Connection h2) {
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("prepareStatement")) {
                        arguments[0] = arguments[0].toString().replace("COUNT_BIG", "COUNT");
                    }
                    return method.invoke(h2, arguments);
                });
    }

    private static String cause(Optional<Hidden> hidden) {
        return hidden.orElseThrow().cause();
    }
}
