package dev.tideline.producer.cdc.sqlserver;

import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Need;
import dev.tideline.producer.cdc.log.Point;
import dev.tideline.producer.cdc.log.Standing;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** SQL Server's change tables. A change's position is that of its transaction's commit. Only a DBA enables them. */
public record SqlServerLog(DatabaseConfig login, Dialect dialect) implements ChangeLog {
    @Override
    public Connect connect() {
        return new SqlServerConnect(login, dialect);
    }

    @Override
    public List<Need> needs(Connection connection, TableSchema table) throws SQLException {
        TableName name = table.table();
        String user = dialect.quote(Sql.query(connection, "SELECT USER_NAME()", row -> row.getString(1))
                .get(0));
        String enable = "EXEC sys.sp_cdc_enable_table @source_schema = %s, @source_name = %s, @role_name = NULL"
                .formatted(literal(String.valueOf(name.schema())), literal(name.name()));
        String grant = "GRANT SELECT ON SCHEMA::cdc TO " + user + ";";
        if (!isEnabled(connection)) {
            return List.of(Need.ofDba(
                    name,
                    "Change data capture is not enabled in its database",
                    List.of("EXEC sys.sp_cdc_enable_db;", enable + ";", grant)));
        }
        try {
            Instance instance = Instance.of(connection, dialect.quote(name)).orElse(null);
            if (instance == null) {
                return List.of(Need.ofDba(name, "Change data capture is not enabled for it", List.of(enable + ";")));
            }
            lastChange(connection, instance);
            String second = ", @capture_instance = " + literal("tideline_" + Names.hash(instance.identity())) + ";";
            return instance.loggedColumns(connection).containsAll(table.key())
                    ? List.of()
                    : List.of(new Need(
                            name,
                            "Its capture instance lacks the values of a key column. If that column is computed, name another 'key'; else ask a DBA to run:",
                            List.of(enable + second)));
        } catch (SQLException e) {
            if (dialect.classify(e) != Failure.RIGHTS) {
                throw e;
            }
            return List.of(Need.ofDba(name, "The login may not read the change tables", List.of(grant)));
        }
    }

    @Override
    public List<Need> precautions(Connection connection, TableSchema table) throws SQLException {
        if (table.columns().stream().noneMatch(column -> column.type().has(ColumnType.Trait.LOB))) {
            return List.of();
        }
        return Sql.query(
                connection,
                "SELECT CAST(value_in_use AS int) FROM sys.configurations WHERE name = 'max text repl size (B)' AND CAST(value_in_use AS int) BETWEEN 0 AND 2147483646",
                row -> Need.ofDba(
                        table.table(),
                        "Once a table is captured, SQL Server refuses the application's writes of values over %d bytes to it"
                                .formatted(row.getInt(1)),
                        List.of("EXEC sys.sp_configure 'max text repl size', -1;", "RECONFIGURE;")));
    }

    /** The oldest position is read last, so that a clean-up between these reads shows as a gap. */
    @Override
    public Optional<Standing> inspect(Connection connection, TableName table) throws SQLException {
        String quoted = dialect.quote(table);
        Instance instance =
                isEnabled(connection) ? Instance.of(connection, quoted).orElse(null) : null;
        if (instance == null) {
            return Optional.empty();
        }
        Point newest = newest(connection);
        Point lastChange = lastChange(connection, instance);
        Set<String> logged = instance.loggedColumns(connection);
        Set<String> key = instance.primaryKey(connection);
        String identity = Names.hash(instance.identity() + instance.storage(connection) + new TreeSet<>(logged));
        String stalled = CaptureJob.read(connection).stalled();
        return Instance.of(connection, quoted)
                .filter(still -> still.identity().equals(instance.identity()))
                .map(still -> Point.after(still.start().subtract(BigInteger.ONE).max(BigInteger.ZERO)))
                .map(oldest -> new Standing(
                        identity,
                        oldest,
                        newest.orLater(oldest),
                        lastChange,
                        logged::contains,
                        key,
                        transaction -> false,
                        stalled));
    }

    /** The change tables lag behind the log, so this waits for the capture job. */
    @Override
    public Mark end(Connection connection) throws SQLException {
        LocalDateTime asked = CaptureJob.read(connection).now();
        return new Mark() {
            private boolean certain;

            @Override
            public Optional<Point> point(Connection later) throws SQLException {
                CaptureJob job = CaptureJob.read(later);
                certain = job.isKnownAt(asked);
                return job.isDoneWith(asked) ? Optional.of(newest(later)) : Optional.empty();
            }

            @Override
            public boolean isCertain() {
                return certain;
            }
        };
    }

    @Override
    public String show(BigInteger at) {
        return Lsn.show(at);
    }

    private static boolean isEnabled(Connection connection) throws SQLException {
        return Sql.query(
                        connection,
                        "SELECT is_cdc_enabled FROM sys.databases WHERE name = DB_NAME()",
                        row -> row.getBoolean(1))
                .contains(true);
    }

    private static Point newest(Connection connection) throws SQLException {
        return point(connection, "SELECT sys.fn_cdc_get_max_lsn()");
    }

    private Point lastChange(Connection connection, Instance instance) throws SQLException {
        return point(
                connection,
                "SELECT MAX(" + dialect.quote("__$start_lsn") + ") FROM " + dialect.quote(instance.changeTable()));
    }

    private static Point point(Connection connection, String query) throws SQLException {
        return Sql.query(connection, query, row -> Point.after(Lsn.of(row.getBytes(1))))
                .get(0);
    }

    private static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }
}
