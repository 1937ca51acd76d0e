package dev.tideline.testkit.cdc;

import dev.tideline.common.Threads;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Sql;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * SQL Server's change tables in H2, close enough for Debezium's unmodified connector. Triggers write each change with
 * no commit position, and a capture job gives one to all that has been committed since its last scan.
 */
public final class EmulatedChangeTables implements ChangeTables {
    private static final ScheduledExecutorService AGENT =
            Executors.newSingleThreadScheduledExecutor(Threads.named("capture-job"));
    private static final long SCAN_EVERY_MILLIS = 200;

    private final TestDatabase database;
    private final Connection job;
    private final ScheduledFuture<?> scans;
    private final Map<String, Integer> instances = new HashMap<>();
    private int lastId;
    private long lastCommit = 1;
    private boolean running = true;

    public EmulatedChangeTables() {
        TestDatabase made = Engine.H2_SQLSERVER.create();
        made.execute("RUNSCRIPT FROM 'classpath:/dev/tideline/testkit/cdc/catalog.sql'");
        this.job = made.connect();
        // The server has one clock, and Tideline's sessions in H2 are at UTC.
        inTransaction(connection -> Sql.execute(connection, "SET TIME ZONE 'UTC'"));
        this.database = new TestDatabase(made.engine(), made.overLoopback().login(), made.schema(), () -> drop(made));
        this.scans = AGENT.scheduleWithFixedDelay(this::scan, 0, SCAN_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public String settings() {
        return "debezium: { database.hostname: localhost, driver.%s: '%s' }\n"
                .formatted(EmulatedDriver.URL_PROPERTY, database.url());
    }

    @Override
    public List<String> jvmOptions() {
        return List.of("-Duser.timezone=America/New_York", "-cp", EmulatedDriver.classPath());
    }

    @Override
    public synchronized void enable(String table, String instance) {
        int id = ++lastId;
        inTransaction(connection -> {
            Sql.execute(connection, """
                    CREATE TABLE cdc.[%s_CT] AS SELECT CAST(NULL AS binary(10)) [__$start_lsn], CAST(NULL AS binary(10)) [__$seqval],
                      0 [__$operation], X'FF' [__$update_mask], 0 [__$command_id], t.* FROM dbo.[%s] t WITH NO DATA""".formatted(instance, table));
            Sql.execute(connection, "CREATE INDEX ON cdc.[%s_CT] ([__$start_lsn])".formatted(instance));
            String trigger = "CREATE TRIGGER dbo.[%s$%s] %s INSERT, UPDATE, DELETE ON dbo.[%s] %s CALL '%s'";
            Sql.execute(
                    connection,
                    trigger.formatted("statement", instance, "BEFORE", table, "", CaptureTrigger.class.getName()));
            Sql.execute(
                    connection,
                    trigger.formatted("row", instance, "AFTER", table, "FOR EACH ROW", CaptureTrigger.class.getName()));
            Sql.update(connection, "MERGE INTO sys.tables (name) KEY (name) VALUES (?)", table);
            Sql.update(
                    connection,
                    "INSERT INTO cdc.change_tables SELECT ?, 0, object_id, ?, ?, LOCALTIMESTAMP FROM sys.tables WHERE name = ?",
                    id,
                    instance,
                    lsn(commit(connection)),
                    table);
            Sql.update(
                    connection,
                    "INSERT INTO cdc.captured_columns SELECT ?, name, column_id FROM sys.columns WHERE object_id = OBJECT_ID(?)",
                    id,
                    "[dbo].[" + table + "]");
        });
        instances.put(instance, id);
    }

    @Override
    public synchronized void disable(String instance, String table) {
        Integer id = instances.remove(instance);
        inTransaction(connection -> Sql.execute(
                connection,
                List.of(
                        "DELETE FROM cdc.change_tables WHERE object_id = " + id,
                        "DROP TRIGGER dbo.[row$%s]".formatted(instance),
                        "DROP TRIGGER dbo.[statement$%s]".formatted(instance),
                        "DROP TABLE cdc.[%s_CT]".formatted(instance))));
    }

    /** Captures what is pending in the same step, so that no reader gets it. */
    @Override
    public synchronized void cleanUp(String table) {
        inTransaction(connection -> {
            if (!running
                    && Sql.update(
                                    connection,
                                    "DELETE FROM cdc.[dbo_%s_CT] WHERE [__$start_lsn] IS NULL".formatted(table))
                            > 0) {
                commit(connection);
                commit(connection);
            }
            Sql.update(
                    connection,
                    "DELETE FROM cdc.[dbo_%s_CT] WHERE [__$start_lsn] < ?".formatted(table),
                    lsn(lastCommit));
            Sql.update(
                    connection,
                    "UPDATE cdc.change_tables SET start_lsn = ? WHERE capture_instance = ?",
                    lsn(lastCommit),
                    "dbo_" + table);
        });
    }

    /** Also sets the job's traces back, as if it had been stopped for an hour. */
    @Override
    public synchronized void stopJob() {
        running = false;
        inTransaction(connection -> Sql.execute(
                connection,
                List.of(
                        "UPDATE cdc.lsn_time_mapping SET tran_end_time = tran_end_time - INTERVAL '1' HOUR",
                        "UPDATE sys.dm_cdc_log_scan_sessions SET end_time = end_time - INTERVAL '1' HOUR")));
    }

    /** Stops the job so lately that it cannot be told from an idle one. */
    public synchronized void pauseJob() {
        running = false;
    }

    @Override
    public synchronized void startJob() {
        running = true;
    }

    /** As if the login had lost VIEW DATABASE STATE. */
    public void hideJob() {
        database.execute(
                "DROP ALIAS dbo.HAS_PERMS_BY_NAME",
                "CREATE ALIAS dbo.HAS_PERMS_BY_NAME FOR '%s.hasNoPermission'"
                        .formatted(ServerFunctions.class.getName()));
    }

    private synchronized void scan() {
        if (!running) {
            return;
        }
        inTransaction(connection -> {
            Sql.update(connection, "UPDATE sys.dm_cdc_log_scan_sessions SET end_time = GETDATE()");
            int changes = 0;
            for (String instance : instances.keySet()) {
                changes += Sql.update(
                        connection,
                        "UPDATE cdc.[%s_CT] SET [__$start_lsn] = ? WHERE [__$start_lsn] IS NULL".formatted(instance),
                        lsn(lastCommit + 1));
            }
            if (changes > 0) {
                commit(connection);
            }
        });
    }

    private long commit(Connection connection) throws SQLException {
        Sql.update(
                connection,
                "INSERT INTO cdc.lsn_time_mapping VALUES (?, GETDATE(), GETDATE(), X'01')",
                lsn(++lastCommit));
        return lastCommit;
    }

    /** With gaps between them, as real positions have. */
    static byte[] lsn(long number) {
        return ByteBuffer.allocate(10).putLong(number).putShort((short) 7).array();
    }

    private void inTransaction(Database.Step step) {
        try {
            job.setAutoCommit(false);
            step.run(job);
            job.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized void drop(TestDatabase made) {
        running = false;
        scans.cancel(false);
        made.close();
    }
}
