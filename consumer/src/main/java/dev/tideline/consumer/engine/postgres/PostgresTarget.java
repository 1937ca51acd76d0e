package dev.tideline.consumer.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.JdbcValues;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.db.postgres.PostgresText;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.BaseTarget;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.RowRefused;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.TriggerSwitch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stages by COPY, and applies by MERGE and by one DELETE over arrays. */
public final class PostgresTarget extends BaseTarget {
    private static final ThreadLocal<CopyWriter> WRITER = ThreadLocal.withInitial(CopyWriter::new);
    private static final List<String> JOINS = List.of("enable_hashjoin", "enable_mergejoin", "enable_seqscan");

    /**
     * The planner would read a whole destination for each chunk. It is told not to only where a unique index finds each
     * row, since without one each row would cost a scan.
     */
    private static final String LOOK_UP_KEYS = "SELECT "
            + JOINS.stream()
                    .map(setting -> "set_config('" + setting + "', 'off', true)")
                    .collect(joining(", "))
            + """
             WHERE EXISTS (
              SELECT FROM pg_index i
              WHERE i.indrelid = CAST(CAST(? AS text) AS regclass) AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
                AND CAST(i.indkey AS int2[]) <@ ARRAY(
                  SELECT attnum FROM pg_attribute WHERE attrelid = i.indrelid AND CAST(attname AS text) = ANY (CAST(? AS text[]))))""";

    private static final String PLAN_FREELY = JOINS.stream()
            .map(setting -> "; SET LOCAL " + setting + " TO DEFAULT")
            .collect(joining());

    private static final String WITH_PARTITIONS =
            "SELECT to_regclass(?) UNION SELECT relid FROM pg_partition_tree(to_regclass(?))";

    public PostgresTarget(Dialect dialect) {
        super(dialect, new PostgresDdl(dialect));
    }

    /**
     * Nothing vacuums a temporary table, TRUNCATE is slow beside a small chunk, and ON COMMIT DELETE ROWS truncates
     * every such table at each commit. So rows are deleted until the table has grown.
     */
    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        String table = "pg_temp." + dialect.quote(stagingName(destination, columns));
        return new Staging(
                table,
                null,
                List.of("CREATE TEMPORARY TABLE IF NOT EXISTS " + table + " (" + definitions(columns, "") + ")"),
                "DO $$ BEGIN IF pg_table_size('%1$s') > 65536 THEN TRUNCATE %1$s; ELSE DELETE FROM %1$s; END IF; END $$"
                        .formatted(table));
    }

    @Override
    public String lock(TableName table) {
        return "LOCK TABLE " + dialect.only(table) + " IN SHARE ROW EXCLUSIVE MODE";
    }

    @Override
    public void insert(
            Connection connection, String table, List<Field> columns, boolean identity, List<@Nullable String[]> rows)
            throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try {
            WRITER.get().copy(connection, insertSql(table, columns), columns, rows);
        } catch (SQLException e) {
            // The line number follows the table's name and a comma.
            int row = table.contains(",") ? -1 : CopyWriter.blamed(e).orElse(-1);
            throw row >= 0 && row < rows.size() && dialect.classify(e).isTheRows() ? new RowRefused(row, e) : e;
        }
    }

    @Override
    public String insertSql(String table, List<Field> columns) {
        return "COPY " + table + " (" + names(columns) + ") FROM STDIN";
    }

    @Override
    public List<String> merge(Merge merge) {
        return List.of(mergeStatement(merge, "", merge.identity() == null ? "" : "OVERRIDING SYSTEM VALUE "));
    }

    @Override
    public void run(Connection connection, Merge merge) throws SQLException {
        lookUpKeys(connection, merge.destination(), merge.key());
        Sql.execute(connection, merge(merge).get(0) + PLAN_FREELY);
    }

    @Override
    public String sameValue(Field field, String column, String value) {
        return column + " = " + value
                + (field.type().has(Trait.IGNORES_CASE)
                        ? " AND CAST(%s AS text) COLLATE \"C\" = CAST(%s AS text)".formatted(column, value)
                        : "");
    }

    @Override
    public void delete(Connection connection, TableName table, List<Field> key, List<@Nullable String[]> keys)
            throws SQLException {
        if (keys.size() < 8) {
            super.delete(connection, table, key, keys);
            return;
        }
        List<String> aliases = new ArrayList<>();
        List<String> matches = new ArrayList<>();
        Object[] arrays = new Object[key.size()];
        for (int i = 0; i < key.size(); i++) {
            Field field = key.get(i);
            String column = "d." + dialect.quote(field.name());
            String value = field.mapping().parameter().replace("?", "s.k" + i);
            aliases.add("k" + i);
            matches.add(orBothNull(field, sameValue(field, column, value), column, value));
            arrays[i] = literals(field.type().kind(), keys, i);
        }
        lookUpKeys(connection, table, key);
        Sql.update(
                connection,
                "DELETE FROM %s d USING unnest(%s) s(%s) WHERE %s"
                                .formatted(
                                        dialect.only(table),
                                        String.join(", ", Collections.nCopies(key.size(), "CAST(? AS text[])")),
                                        String.join(", ", aliases),
                                        String.join(" AND ", matches))
                        + PLAN_FREELY,
                arrays);
    }

    /** The other name tells a producer on this database that the session is no mere reader. */
    @Override
    public void beginWriting(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "SET LOCAL idle_in_transaction_session_timeout = " + Timeouts.IDLE_WRITER.toMillis()
                        + "; SET LOCAL application_name = '" + Dialect.APPLICATION + " writing'");
    }

    /** No timeout of the server ends a session whose client falls silent in the middle of a statement, such as COPY. */
    @Override
    public void endStalledWriters(Connection connection) throws SQLException {
        String stalled = """
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = current_database() AND usename = session_user AND application_name = ?
                  AND state = 'active' AND wait_event = 'ClientRead'
                  AND query_start < clock_timestamp() - make_interval(secs => ?)""";
        Sql.query(connection, stalled, row -> true, Dialect.APPLICATION + " writing", Timeouts.IDLE_WRITER.toSeconds());
    }

    @Override
    public void allowLongTransaction(Connection connection) throws SQLException {
        super.allowLongTransaction(connection);
        Sql.execute(connection, "SET LOCAL idle_in_transaction_session_timeout = 0");
    }

    /** A partition may have triggers of its own. */
    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        String query = """
                SELECT DISTINCT ON (t.tgname) t.tgname, pg_get_triggerdef(t.oid) || '; ' || p.prosrc
                FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
                WHERE NOT t.tgisinternal AND t.tgenabled <> 'D' AND t.tgrelid IN (%s)""";
        return Trigger.read(connection, query.formatted(WITH_PARTITIONS), dialect.quote(table), dialect.quote(table));
    }

    @Override
    public Optional<TriggerSwitch> triggerSwitch(TableName table, List<Trigger> triggers) {
        return Optional.of(new TriggerSwitch(
                List.of("SET LOCAL session_replication_role = replica"),
                List.of("SET LOCAL session_replication_role TO DEFAULT"),
                "GRANT SET ON PARAMETER session_replication_role TO %s"));
    }

    @Override
    public boolean hasDeferrable(Connection connection, TableName table) throws SQLException {
        String query = "SELECT 1 FROM pg_trigger WHERE tgdeferrable AND tgrelid IN (%s) LIMIT 1";
        return !Sql.query(
                        connection,
                        query.formatted(WITH_PARTITIONS),
                        row -> true,
                        dialect.quote(table),
                        dialect.quote(table))
                .isEmpty();
    }

    @Override
    public boolean rowLocksKeepOutChildren() {
        return true;
    }

    @Override
    public List<String> checkDeferred() {
        return List.of(String.join("; ", super.checkDeferred()));
    }

    private void lookUpKeys(Connection connection, TableName table, List<Field> key) throws SQLException {
        Sql.query(
                connection,
                LOOK_UP_KEYS,
                row -> true,
                dialect.quote(table),
                key.stream().map(Field::name).toArray(String[]::new));
    }

    private static @Nullable String[] literals(Kind kind, List<@Nullable String[]> rows, int column) {
        @Nullable String[] literals = new String[rows.size()];
        for (int i = 0; i < literals.length; i++) {
            literals[i] = JdbcValues.spelled(rows.get(i)[column], value -> PostgresText.literal(kind, value));
        }
        return literals;
    }
}
