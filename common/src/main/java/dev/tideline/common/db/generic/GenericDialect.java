package dev.tideline.common.db.generic;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.MetadataCatalog;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Learns quoting, letter case and types from the driver. */
public final class GenericDialect implements Dialect {
    private record Habits(
            String quote, boolean upper, boolean lower, int longestName, boolean limit, GenericTypes types) {}

    private volatile Habits habits = new Habits("\"", false, false, 128, false, new GenericTypes(Map.of()));

    private final Catalog catalog = new MetadataCatalog() {
        @Override
        protected @Nullable Mapping mapping(JdbcType type) {
            return habits.types().of(type);
        }

        @Override
        public List<ForeignKey> foreignKeys(Connection connection, TableName table) throws SQLException {
            try {
                return super.foreignKeys(connection, table);
            } catch (SQLFeatureNotSupportedException e) {
                return List.of();
            }
        }
    };

    @Override
    public String name() {
        return "generic";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Map<String, String> driverDefaults(String url) {
        return Map.of();
    }

    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        Map<Integer, String> names = new HashMap<>();
        Sql.list(meta.getTypeInfo(), row -> Map.entry(row.getInt(2), row.getString(1)))
                .forEach(type -> names.putIfAbsent(type.getKey(), type.getValue()));
        int longest = meta.getMaxColumnNameLength();
        habits = new Habits(
                meta.getIdentifierQuoteString().strip(),
                meta.storesUpperCaseIdentifiers(),
                meta.storesLowerCaseIdentifiers(),
                longest < 18 ? 128 : longest,
                knowsLimit(connection),
                new GenericTypes(names));
    }

    /** Drivers that give no SQL state say what happened only in words. */
    @Override
    public Failure classify(SQLException error) {
        if (error.getSQLState() != null) {
            return Failures.byState(error);
        }
        String message = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
        if (message.contains("constraint")) {
            return message.contains("foreign key")
                    ? Failure.FOREIGN_KEY
                    : message.contains("unique") || message.contains("primary key") ? Failure.UNIQUE : Failure.ROW;
        }
        return message.contains("is locked") ? Failure.CONTENTION : Failure.OPERATOR;
    }

    @Override
    public String quote(String identifier) {
        String quote = habits.quote().isEmpty() ? "\"" : habits.quote();
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    @Override
    public String fold(String name) {
        Habits known = habits;
        return Names.shorten(
                known.upper() ? name.toUpperCase(Locale.ROOT) : known.lower() ? name.toLowerCase(Locale.ROOT) : name,
                known.longestName());
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        return habits.types().of(declared);
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        return habits.types().createdFor(source);
    }

    @Override
    public String limit(String select, int rows) {
        return select + (habits.limit() ? " LIMIT " + rows : " FETCH FIRST " + rows + " ROWS ONLY");
    }

    /** JDBC has no way to ask which of the two spellings an engine takes. */
    private static boolean knowsLimit(Connection connection) {
        try {
            Sql.execute(connection, "SELECT 1 LIMIT 1");
            return true;
        } catch (SQLException e) {
            return false;
        }
    }
}
