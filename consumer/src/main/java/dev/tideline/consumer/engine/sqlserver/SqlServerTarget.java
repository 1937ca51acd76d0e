package dev.tideline.consumer.engine.sqlserver;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.BaseTarget;
import dev.tideline.consumer.engine.Ddl;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.TriggerSwitch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages by bulk copy, and applies by UPDATE and INSERT, which lock less than a safe MERGE. */
public class SqlServerTarget extends BaseTarget {
    /** Bulk copy first asks the server about the table, which costs more than a small batch. */
    private static final int BULK_ROWS = 100;

    public SqlServerTarget(Dialect dialect) {
        this(dialect, new SqlServerDdl(dialect));
    }

    protected SqlServerTarget(Dialect dialect, Ddl ddl) {
        super(dialect, ddl);
    }

    /** Its columns have the types that bulk copy sends, and are converted as they are read. */
    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        String table = "#" + stagingName(destination, columns);
        return new Staging(
                table,
                null,
                List.of("IF OBJECT_ID('tempdb..%1$s') IS NULL CREATE TABLE %1$s (%2$s)"
                        .formatted(table, definitions(BulkRows.asSent(columns, dialect), " NULL"))),
                "TRUNCATE TABLE " + table);
    }

    @Override
    public String lock(TableName table) {
        return "SELECT COUNT(*) FROM " + dialect.quote(table) + " WITH (UPDLOCK, HOLDLOCK)";
    }

    /** Bulk copy fills only staging, since what it does about defaults, constraints and triggers is unlike INSERT. */
    @Override
    public void insert(
            Connection connection, String table, List<Field> columns, boolean identity, List<@Nullable String[]> rows)
            throws SQLException {
        boolean staging = table.startsWith("#");
        List<Field> sent = staging ? BulkRows.asSent(columns, dialect) : columns;
        if (rows.size() < BULK_ROWS) {
            withIdentity(
                    connection,
                    table,
                    identity,
                    own -> insertStatement(table, sent).run(own, rows));
        } else if (staging) {
            BulkRows.copy(connection, table, sent, rows);
        } else {
            Staging passage = staging(TableName.of(null, table), columns);
            Sql.execute(connection, passage.create());
            insert(connection, passage.table(), columns, false, rows);
            String move = "INSERT INTO %s (%s) SELECT %s FROM %s s"
                    .formatted(table, names(columns), staged(columns), passage.table());
            withIdentity(connection, table, identity, own -> Sql.execute(own, move));
            Sql.execute(connection, passage.clear());
        }
    }

    @Override
    public String insertSql(String table, List<Field> columns) {
        return super.insertSql(table, table.startsWith("#") ? BulkRows.asSent(columns, dialect) : columns);
    }

    @Override
    protected String staged(Field column) {
        return column.mapping().parameter().replace("?", super.staged(column));
    }

    @Override
    public List<String> merge(Merge merge) {
        List<String> statements = new ArrayList<>(update(merge));
        String table = dialect.quote(merge.destination());
        statements.addAll(
                merge.identity() == null
                        ? List.of(insertMissing(merge))
                        : Stream.of(
                                        identityInsert(table, "ON"),
                                        List.of(insertMissing(merge)),
                                        identityInsert(table, "OFF"))
                                .flatMap(List::stream)
                                .toList());
        return statements;
    }

    @Override
    public void run(Connection connection, Merge merge) throws SQLException {
        Sql.execute(connection, update(merge));
        withIdentity(
                connection,
                dialect.quote(merge.destination()),
                merge.identity() != null,
                own -> Sql.execute(own, insertMissing(merge)));
    }

    /** No statement where there is nothing to update. */
    protected List<String> update(Merge merge) {
        String assignments = assignments(merge, "");
        return assignments.isEmpty()
                ? List.of()
                : List.of("UPDATE d SET %s\nFROM %s d JOIN %s s ON %s"
                        .formatted(assignments, dialect.quote(merge.destination()), merge.staging(), on(merge, "d")));
    }

    protected List<String> identityInsert(String table, String state) {
        return List.of("SET IDENTITY_INSERT " + table + " " + state);
    }

    /** Every collation takes trailing spaces for no difference, so the bytes are compared too. */
    @Override
    public String sameValue(Field field, String column, String value) {
        if (field.type().kind() != Kind.TEXT) {
            return column + " = " + value;
        }
        String bytes = field.type().has(Trait.PADDED)
                ? "CAST(RTRIM(CAST(%s AS nvarchar(4000))) AS varbinary(8000))"
                : "CAST(CAST(%s AS nvarchar(4000)) AS varbinary(8000))";
        return column + " = " + value + " AND " + bytes.replace("%s", column) + " = " + bytes.replace("%s", value);
    }

    @Override
    protected boolean respelled(Merge merge, Field key) {
        return merge.caseless().contains(key.name()) && key.type().kind() == Kind.TEXT;
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        String query = """
                SELECT t.name, m.definition FROM %1$s.triggers t LEFT JOIN %1$s.sql_modules m ON m.object_id = t.object_id
                WHERE t.is_disabled = 0 AND t.parent_id = OBJECT_ID(?)""";
        String catalog = table.catalog();
        return Trigger.read(
                connection,
                query.formatted(catalog == null ? "sys" : dialect.quote(catalog) + ".sys"),
                dialect.quote(table));
    }

    /** The change is part of the transaction, whose lock on the table's schema keeps other sessions out meanwhile. */
    @Override
    public Optional<TriggerSwitch> triggerSwitch(TableName table, List<Trigger> triggers) {
        String alter = "ALTER TABLE " + dialect.quote(table);
        String names = dialect.quote(triggers.stream().map(Trigger::name).toList());
        return Optional.of(new TriggerSwitch(
                List.of(alter + " DISABLE TRIGGER " + names),
                List.of(alter + " ENABLE TRIGGER " + names),
                "GRANT ALTER ON " + dialect.quote(table) + " TO %s"));
    }

    /** A session may have the switch on for only one table, and a rollback does not turn it off. */
    private void withIdentity(Connection connection, String table, boolean identity, Database.Step step)
            throws SQLException {
        if (!identity) {
            step.run(connection);
            return;
        }
        Sql.execute(connection, identityInsert(table, "ON"));
        try {
            step.run(connection);
        } catch (SQLException | RuntimeException e) {
            try {
                Sql.execute(connection, identityInsert(table, "OFF"));
            } catch (SQLException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        Sql.execute(connection, identityInsert(table, "OFF"));
    }
}
