package dev.tideline.common.db.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Oracle 19c and later. */
public class OracleDialect implements Dialect {
    /** The driver takes the sort order from the JVM's language, and ORDER BY would then disagree with comparisons. */
    private static final String SESSION =
            "ALTER SESSION SET TIME_ZONE = '+00:00' NLS_SORT = BINARY NLS_COMP = BINARY NLS_NUMERIC_CHARACTERS = '.,' DDL_LOCK_TIMEOUT = "
                    + Timeouts.TARGET_LOCK.toSeconds();

    private static final String CHARSET =
            "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'";

    private volatile OracleTypes types = new OracleTypes(UTF_8);
    private final Catalog catalog = new OracleCatalog(this, () -> types);

    @Override
    public String name() {
        return "oracle";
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
                        "v$session.program",
                        APPLICATION,
                        // Otherwise a double is sent as a NUMBER, which has fewer digits and a narrower range.
                        "SetFloatAndDoubleUseBinary",
                        "true",
                        "oracle.jdbc.timezoneAsRegion",
                        "false",
                        "oracle.net.keepAlive",
                        "true",
                        "oracle.net.CONNECT_TIMEOUT",
                        String.valueOf(Timeouts.LOGIN.toMillis()),
                        "oracle.jdbc.ReadTimeout",
                        String.valueOf(Timeouts.SILENCE.toMillis())));
    }

    /** A session can limit only the waits of DDL, which no source runs. */
    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        Sql.execute(connection, SESSION);
        useCharacterSet(Sql.query(connection, CHARSET, row -> row.getString(1)).get(0));
    }

    /** Takes the database's character set, such as {@code AL32UTF8}. */
    public void useCharacterSet(String name) {
        types = new OracleTypes(OracleText.charset(name));
    }

    /** The driver's SQL states and exception classes mislead, so only the code counts. */
    @Override
    public Failure classify(SQLException error) {
        int code = error.getErrorCode();
        return switch (code) {
            case 18,
                    19,
                    20,
                    21,
                    28,
                    31,
                    376,
                    603,
                    1012,
                    1033,
                    1034,
                    1089,
                    1090,
                    1092,
                    1109,
                    1115,
                    2396,
                    3113,
                    3114,
                    3135,
                    12170,
                    12514,
                    12516,
                    12519,
                    12520,
                    12528,
                    12537,
                    12541,
                    12543,
                    16456,
                    17002,
                    17008,
                    17410,
                    17800,
                    18730 -> Failure.CONNECTION;
            case 54, 60, 1013, 1466, 1555, 2049, 4021, 4061, 4068, 8103, 8177, 14450, 30006 -> Failure.CONTENTION;
            case 1005, 1017, 1045, 28000, 28001 -> Failure.LOGIN;
            case 1 -> Failure.UNIQUE;
            case 2291, 2292 -> Failure.FOREIGN_KEY;
            // A deferred constraint fails at commit, and names its own error in the message.
            case 2091 -> {
                String message = String.valueOf(error.getMessage());
                yield message.contains("ORA-00001")
                        ? Failure.UNIQUE
                        : message.matches("(?s).*ORA-0229[12].*") ? Failure.FOREIGN_KEY : Failure.ROW;
            }
            case 1400, 1402, 1407, 1426, 1438, 1461, 1722, 2290, 12899, 14300, 14400, 14402 -> Failure.ROW;
            case 1031, 1749, 1950, 41900 -> Failure.RIGHTS;
            default ->
                code / 100 == 18 || code / 1000 == 20
                        ? Failure.ROW
                        : Failures.byState(error) == Failure.CONNECTION ? Failure.CONNECTION : Failure.OPERATOR;
        };
    }

    /** No name may hold a quotation mark, and none may be ROWID even in quotes. */
    @Override
    public String fold(String name) {
        String upper = name.toUpperCase(Locale.ROOT).replace('"', '_');
        return upper.equals("ROWID") ? "ROWID_" : Names.shorten(upper, 128);
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        return types.of(declared);
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        return requireNonNull(mappingOf(types.createdFor(source, engine.equals(name()), indexed)));
    }

    @Override
    public String limit(String select, int rows) {
        return select + " FETCH FIRST " + rows + " ROWS ONLY";
    }
}
