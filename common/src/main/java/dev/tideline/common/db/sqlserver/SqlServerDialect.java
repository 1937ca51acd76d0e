package dev.tideline.common.db.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.db.TypeName;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQL Server 2016 and later, and Azure SQL. */
public class SqlServerDialect implements Dialect {
    /** The {@code CONTEXT_INFO} of Tideline's sessions that only read. */
    public static final String READER = "0x746964656C696E65";

    private final Catalog catalog = new SqlServerCatalog(this);

    @Override
    public String name() {
        return "sqlserver";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Map<String, String> driverDefaults(String url) {
        return Dialect.unlessIn(
                url,
                Map.of(
                        "applicationName",
                        APPLICATION,
                        "packetSize",
                        "16384",
                        "loginTimeout",
                        String.valueOf(Timeouts.LOGIN.toSeconds()),
                        "socketTimeout",
                        String.valueOf(Timeouts.SILENCE.toMillis()),
                        // A session that the driver mends by itself would have lost its settings and its staging
                        // tables.
                        "connectRetryCount",
                        "0"));
    }

    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        Sql.execute(connection, "SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET LOCK_TIMEOUT " + lockTimeout.toMillis());
    }

    /** A scan that takes locks can miss or repeat a row that moves; one that reads row versions cannot. */
    @Override
    public void prepareSource(Connection connection) throws SQLException {
        Sql.execute(connection, """
                SET CONTEXT_INFO %s;
                IF EXISTS (SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1 AND is_read_committed_snapshot_on = 0)
                  SET TRANSACTION ISOLATION LEVEL SNAPSHOT""".formatted(READER));
    }

    /** A trigger or a failed conversion can end the transaction, and the driver then skips the rollback in silence. */
    @Override
    public void rollBack(Connection connection, Savepoint savepoint) throws SQLException {
        Sql.execute(connection, "IF @@TRANCOUNT = 0 RAISERROR('The whole transaction was rolled back', 16, 1)");
        connection.rollback(savepoint);
    }

    @Override
    public Failure classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 64,
                    233,
                    596,
                    4221,
                    6005,
                    10053,
                    10054,
                    10928,
                    10929,
                    18401,
                    40020,
                    40143,
                    40166,
                    40197,
                    40501,
                    40540,
                    40613,
                    42108,
                    42109,
                    49918,
                    49919,
                    49920 -> Failure.CONNECTION;
            case 601, 1204, 1205, 1222, 3960, 3961 -> Failure.CONTENTION;
            case 4060, 18452, 18456, 18470, 18486, 18487, 18488 -> Failure.LOGIN;
            case 2601, 2627 -> Failure.UNIQUE;
            // One number serves foreign keys and checks. Every language names the kind of constraint in English.
            case 547 ->
                String.valueOf(error.getMessage()).matches("(?is).*(FOREIGN KEY|REFERENCE).*")
                        ? Failure.FOREIGN_KEY
                        : Failure.ROW;
            case 220,
                    232,
                    241,
                    242,
                    245,
                    511,
                    515,
                    550,
                    1946,
                    2628,
                    3609,
                    4815,
                    4816,
                    6522,
                    8023,
                    8114,
                    8115,
                    8152,
                    8169,
                    9813,
                    13609,
                    50000 -> Failure.ROW;
            case 229, 230, 262, 297, 300, 916, 1088, 2760, 4834, 8104, 15247 -> Failure.RIGHTS;
            default -> error.getErrorCode() / 100 == 94 ? Failure.ROW : Failures.byState(error);
        };
    }

    @Override
    public String quote(String identifier) {
        return identifier.contains("]") ? Dialect.super.quote(identifier) : '[' + identifier + ']';
    }

    @Override
    public String fold(String name) {
        return name.length() <= 128 ? name : Names.shorten(name, 128);
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        return SqlServerTypes.of(declared, UTF_8);
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        return requireNonNull(mappingOf(SqlServerTypes.createdFor(source, engine.equals(name()), indexed)));
    }

    @Override
    public String limit(String select, int rows) {
        return "SELECT TOP (" + rows + ")" + select.substring("SELECT".length());
    }

    /** National text takes two bytes for each character, and stored XML can take more. */
    @Override
    public @Nullable String bytesIn(ColumnType type) {
        return switch (TypeName.parse(type.declared()).base()) {
            case "sql_variant" -> null;
            case "nvarchar", "ntext" -> "DATALENGTH(%s) / 2";
            case "json" -> "DATALENGTH(CAST(%s AS nvarchar(max))) / 2";
            case "xml" -> "DATALENGTH(%s) / 4";
            default -> "DATALENGTH(%s)";
        };
    }

    /** Babelfish, which speaks this dialect, would send national text in its code page, with question marks for the rest. */
    @Override
    public String keepingType(String choice, ColumnType type) {
        return TypeName.parse(type.declared()).base().matches("nvarchar|ntext|json")
                ? "CAST(" + choice + " AS nvarchar(max))"
                : choice;
    }
}
