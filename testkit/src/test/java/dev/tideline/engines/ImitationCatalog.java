package dev.tideline.engines;

import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** The catalog views of Oracle or SQL Server as empty H2 tables, on which the shipping queries can run. */
public final class ImitationCatalog {
    private ImitationCatalog() {}

    static Connection oracle() throws SQLException {
        return create(
                "MODE=Oracle",
                alias("SYS_CONTEXT", "userEnvironment"),
                """
                CREATE TABLE all_tab_cols (owner varchar, table_name varchar, column_name varchar, column_id int,
                  internal_column_id int, hidden_column varchar, user_generated varchar, data_type varchar DEFAULT 'DATE',
                  data_length int, data_precision int, data_scale int, char_length int, char_used varchar,
                  nullable varchar DEFAULT 'Y', virtual_column varchar, default_length int, collation varchar)""",
                "CREATE TABLE all_tab_identity_cols (owner varchar, table_name varchar, column_name varchar, generation_type varchar)",
                "CREATE TABLE all_constraints (owner varchar, table_name varchar, constraint_name varchar, constraint_type varchar, status varchar, index_name varchar)",
                "CREATE TABLE all_cons_columns (owner varchar, constraint_name varchar, column_name varchar, position int)",
                "CREATE TABLE all_indexes (owner varchar, index_name varchar, table_owner varchar, table_name varchar, uniqueness varchar, status varchar)",
                "CREATE TABLE all_ind_columns (index_owner varchar, index_name varchar, column_name varchar, column_position int)",
                "CREATE TABLE all_policies (object_owner varchar, object_name varchar, policy_group varchar, policy_name varchar, enable varchar, sel varchar, upd varchar, del varchar)",
                "CREATE TABLE all_sec_relevant_cols (object_owner varchar, object_name varchar, policy_group varchar, policy_name varchar, sec_rel_column varchar)",
                "CREATE TABLE all_dependencies (owner varchar, name varchar, type varchar, referenced_owner varchar, referenced_name varchar, referenced_type varchar, referenced_link_name varchar)",
                "CREATE TABLE all_synonyms (owner varchar, synonym_name varchar, table_owner varchar, table_name varchar, db_link varchar)",
                "CREATE TABLE redaction_policies (object_owner varchar, object_name varchar, enable varchar)",
                "CREATE TABLE redaction_columns (object_owner varchar, object_name varchar, column_name varchar, function_type varchar)",
                "CREATE TABLE session_privs (privilege varchar)");
    }

    /** Objects are those in {@code sys.objects}, and the login has the permissions in {@code granted}. */
    static Connection sqlServer() throws SQLException {
        return create(
                "MODE=MSSQLServer",
                alias("OBJECT_ID", "objectId"),
                alias("HAS_PERMS_BY_NAME", "hasPermission"),
                alias("QUOTENAME", "quoteName"),
                alias("DB_NAME", "databaseName"),
                "CREATE SCHEMA sys",
                "CREATE TABLE granted (permission varchar)",
                "CREATE TABLE sys.objects (object_id int, name varchar)",
                "INSERT INTO sys.objects VALUES (-1, 'sys.security_predicates')",
                "CREATE TABLE sys.columns (object_id int, name varchar, is_masked int)",
                "CREATE TABLE sys.security_policies (object_id int, name varchar, is_enabled int)",
                "CREATE TABLE sys.security_predicates (object_id int, target_object_id int, predicate_type int)",
                "CREATE TABLE sys.sql_modules (object_id int, definition varchar)",
                "CREATE TABLE sys.synonyms (object_id int, base_object_name varchar)",
                "CREATE TABLE sys.partitions (object_id int, index_id int, data_compression int, rows bigint)");
    }

    public static String userEnvironment(String namespace, String parameter) {
        return "APP";
    }

    public static String quoteName(String name) {
        return "[" + name + "]";
    }

    public static String databaseName() {
        return "crm";
    }

    public static Integer objectId(Connection connection, String name) throws SQLException {
        String plain = name.replaceAll("[\\[\\]]", "").replaceFirst("^dbo\\.", "");
        return Sql.query(connection, "SELECT object_id FROM sys.objects WHERE name = ?", row -> row.getInt(1), plain)
                .stream()
                .findFirst()
                .orElse(null);
    }

    /** The arguments after the connection are the securable, its class and the permission. */
    public static int hasPermission(Connection connection, String... arguments) throws SQLException {
        return Sql.query(connection, "SELECT 1 FROM granted WHERE permission = ?", row -> 1, arguments[2])
                .size();
    }

    private static String alias(String function, String method) {
        return "CREATE ALIAS %s FOR '%s.%s'".formatted(function, ImitationCatalog.class.getName(), method);
    }

    private static Connection create(String mode, String... statements) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:h2:mem:;" + mode, "SYNC", "");
        Sql.execute(connection, List.of(statements));
        return connection;
    }
}
