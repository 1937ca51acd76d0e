package dev.tideline.producer.cdc.postgres;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.producer.cdc.log.Need;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a PostgreSQL table lacks for logical replication, and the statements that put it into the publication. */
record Readiness(List<Need> needs, List<String> publishing) {
    /** Whether any reader of the log can become the standby that commits wait for. Under ANY it is only one more vote. */
    static final String ANY_STANDBY = """
            (current_setting('synchronous_standby_names') ~ '(^|[(,])\\s*"?\\*"?\\s*($|[),])'
                AND current_setting('synchronous_standby_names') !~* '^\\s*any\\s')""";

    private static final String FACTS = """
            SELECT current_setting('wal_level') = 'logical' AS logical, pg_is_in_recovery() AS standby,
              quote_ident(current_user) AS login,
              EXISTS (SELECT FROM pg_roles WHERE (rolname = current_user AND (rolsuper OR rolreplication))
                OR (rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE'))) AS replicates,
              c.relkind IN ('r', 'p') AND c.relpersistence = 'p' AND NOT c.relispartition AS plain,
              row_security_active(c.oid) AS secured,
              (SELECT count(*) <> count(DISTINCT lower(attname)) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0) AS twins,
              %s AS any_standby,
              CAST(current_setting('server_version_num') AS int) >= 180000 AS publishes_generated,
              to_jsonb(p) ->> 'pubgencols' <> 's' AND EXISTS (SELECT FROM pg_attribute
                WHERE attrelid IN (SELECT relid FROM pg_partition_tree(c.oid) UNION SELECT c.oid)
                  AND attgenerated = 's' AND NOT attisdropped) AS lacks_generated,
              has_database_privilege(current_database(), 'CREATE') OR NOT EXISTS (SELECT FROM pg_roles
                WHERE rolname IN ('rds_superuser', 'cloudsqlsuperuser', 'azure_pg_admin')) AS may_own,
              p.oid IS NOT NULL AS publication, pg_has_role(p.pubowner, 'USAGE') AS owns_publication,
              p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND p.pubviaroot AS complete,
              p.puballtables OR EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = c.oid) AS member,
              pg_has_role(c.relowner, 'USAGE')
                AND coalesce(pg_has_role(p.pubowner, 'USAGE'), has_database_privilege(current_database(), 'CREATE')) AS owner
            FROM pg_class c LEFT JOIN pg_publication p ON p.pubname = ? WHERE c.oid = CAST(? AS regclass)""".formatted(ANY_STANDBY);

    /** The table and those of its partitions whose log does not name the old value of every key column. */
    private static final String UNIDENTIFIED = """
            SELECT CAST(CAST(c.oid AS regclass) AS text) FROM pg_class c
            WHERE c.oid IN (SELECT relid FROM pg_partition_tree(CAST(? AS regclass)) UNION SELECT CAST(? AS regclass))
              AND c.relreplident <> 'f' AND NOT EXISTS (
                SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indimmediate
                  AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END
                  AND ARRAY(SELECT CAST(attname AS text) FROM pg_attribute
                            WHERE attrelid = c.oid AND attnum = ANY (i.indkey[0:i.indnkeyatts - 1])) @> CAST(? AS text[]))
            ORDER BY 1""";

    /** Virtual columns, which came with version 18, of the table and partitions whose identity is FULL or must become so. */
    private static final String VIRTUAL = """
            SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
            WHERE c.oid IN (SELECT relid FROM pg_partition_tree(CAST(? AS regclass)) UNION SELECT CAST(? AS regclass))
              AND attgenerated = 'v' AND NOT attisdropped AND (c.relreplident = 'f' OR ?) ORDER BY attnum""";

    private static final String OPTIONS =
            "publish = 'insert, update, delete, truncate', publish_via_partition_root = true";

    static Readiness of(Connection connection, Dialect dialect, Slot slot, TableName table) throws SQLException {
        String quoted = dialect.quote(table);
        return Sql.query(connection, FACTS, row -> of(row, table, quoted, slot.name()), slot.name(), quoted)
                .get(0);
    }

    /** PostgreSQL refuses the application's updates of a published table that has no replica identity. */
    static List<Need> identity(Connection connection, Dialect dialect, TableSchema table) throws SQLException {
        String quoted = dialect.quote(table.table());
        List<String> statements = Sql.query(
                connection,
                UNIDENTIFIED,
                row -> "ALTER TABLE " + row.getString(1) + " REPLICA IDENTITY FULL;",
                quoted,
                quoted,
                table.key().toArray(String[]::new));
        List<String> virtual =
                Sql.query(connection, VIRTUAL, row -> row.getString(1), quoted, quoted, !statements.isEmpty());
        if (!virtual.isEmpty()) {
            return List.of(Need.anotherCapture(
                    table.table(),
                    "Publishing it with REPLICA IDENTITY FULL would make PostgreSQL refuse its updates and deletes, because of the virtual column "
                            + virtual.get(0)));
        }
        return statements.isEmpty()
                ? List.of()
                : List.of(Need.ofDba(
                        table.table(), "The log does not say which key a changed or deleted row had", statements));
    }

    private static Readiness of(ResultSet facts, TableName table, String quoted, String publication)
            throws SQLException {
        String obstacle = obstacle(facts);
        if (obstacle != null) {
            return new Readiness(List.of(Need.anotherCapture(table, obstacle)), List.of());
        }
        List<Need> needs = new ArrayList<>();
        if (!facts.getBoolean("logical")) {
            needs.add(new Need(
                    table,
                    "The server writes no logical log. Ask a DBA to run this, and to restart it:",
                    List.of("ALTER SYSTEM SET wal_level = logical;")));
        }
        if (!facts.getBoolean("replicates")) {
            needs.add(Need.ofDba(
                    table,
                    "The login may not read the log",
                    List.of("ALTER ROLE " + facts.getString("login") + " REPLICATION;")));
        }
        List<String> publishing = publishing(facts, quoted, publication);
        if (!publishing.isEmpty() && !facts.getBoolean("owner")) {
            needs.add(
                    Need.ofDba(table, "It is not in Tideline's publication, and the login may not add it", publishing));
        }
        return new Readiness(needs, publishing);
    }

    private static List<String> publishing(ResultSet facts, String quoted, String publication) throws SQLException {
        // Without this, version 18 refuses updates of a table whose replica identity holds a generated column.
        String options =
                OPTIONS + (facts.getBoolean("publishes_generated") ? ", publish_generated_columns = stored" : "");
        List<String> statements = new ArrayList<>();
        if (!facts.getBoolean("publication")) {
            statements.add("CREATE PUBLICATION %s WITH (%s);".formatted(publication, options));
        } else if (!facts.getBoolean("complete") || facts.getBoolean("lacks_generated")) {
            statements.add("ALTER PUBLICATION %s SET (%s);".formatted(publication, options));
        }
        if (!facts.getBoolean("member")) {
            statements.add("ALTER PUBLICATION %s ADD TABLE ONLY %s;".formatted(publication, quoted));
        }
        // Its owner can take a table out again. Only a superuser can give it to a login that may not create one.
        if (!statements.isEmpty()
                && !facts.getBoolean("owner")
                && !facts.getBoolean("owns_publication")
                && facts.getBoolean("may_own")) {
            statements.add("ALTER PUBLICATION %s OWNER TO %s;".formatted(publication, facts.getString("login")));
        }
        return statements;
    }

    private static @Nullable String obstacle(ResultSet facts) throws SQLException {
        if (facts.getBoolean("standby")) {
            return "The source is a standby server, whose log Tideline cannot read";
        }
        if (facts.getBoolean("any_standby")) {
            return "With * in synchronous_standby_names, the server could take Tideline for its standby, and every commit would hang. Have a DBA name the standbys there, if you can";
        }
        if (!facts.getBoolean("plain")) {
            return "The log does not name the changes of a view, an unlogged table or a single partition";
        }
        if (facts.getBoolean("secured")) {
            return "The log would show rows that its row security hides from the login";
        }
        return facts.getBoolean("twins")
                ? "Debezium cannot read a table in which two columns differ only by letter case"
                : null;
    }
}
