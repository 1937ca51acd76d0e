package dev.tideline.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.postgres.PostgresDialect;
import dev.tideline.common.model.TableName;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom PostgreSQL's row-level security applies to. Each case is rolled back, with its role. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostgresSecurityTest {
    private static final String SCHEMA = """
            CREATE ROLE policy_reader;
            CREATE TABLE t (id int) PARTITION BY HASH (id);
            CREATE TABLE part PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0);
            CREATE VIEW v AS TABLE t;
            GRANT ALL ON t, part, v TO policy_reader;
            ALTER TABLE t ENABLE ROW LEVEL SECURITY""";

    private final TestDatabase database = Engine.POSTGRES.create();
    private final RowSecurity security = new PostgresDialect().catalog().rowSecurity();

    @AfterAll
    void drop() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t    | true  | true  | SELECT 1
            part | false | false | SELECT 1
            part | true  | true  | ALTER TABLE part ENABLE ROW LEVEL SECURITY
            t    | false | false | ALTER TABLE t DISABLE ROW LEVEL SECURITY; ALTER TABLE part ENABLE ROW LEVEL SECURITY
            t    | false | false | ALTER ROLE policy_reader BYPASSRLS
            t    | false | false | ALTER TABLE t OWNER TO policy_reader
            t    | true  | true  | ALTER TABLE t OWNER TO policy_reader, FORCE ROW LEVEL SECURITY
            t    | false | false | CREATE POLICY p ON t TO policy_reader USING (true)
            t    | false | true  | CREATE POLICY p ON t FOR SELECT USING (true)
            t    | true  | true  | CREATE POLICY p ON t TO pg_monitor USING (true)
            t    | true  | true  | CREATE POLICY p ON t USING (true); CREATE POLICY q ON t AS RESTRICTIVE USING (id > 0)
            v    | false | false | SELECT 1
            v    | true  | true  | ALTER VIEW v SET (security_invoker)
            v    | true  | true  | ALTER VIEW v OWNER TO policy_reader
            v    | false | false | REVOKE ALL ON v FROM policy_reader
            """)
    void rowsAreHiddenOnlyWhereAPolicyCanFilterThem(String table, boolean fromReads, boolean fromWrites, String change)
            throws SQLException {
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            Sql.execute(connection, List.of(SCHEMA, change, "SET LOCAL ROLE policy_reader"));
            TableName name = TableName.of("public", table);
            assertThat(security.ofTable(connection, name, List.of("id"), true).isPresent())
                    .isEqualTo(fromWrites);
            assertThat(Sql.query(connection, "SHOW row_security", row -> row.getString(1)))
                    .containsExactly("on");
            assertThat(security.ofTable(connection, name, List.of("id"), false).isPresent())
                    .isEqualTo(fromReads);
            connection.rollback();
        }
    }
}
