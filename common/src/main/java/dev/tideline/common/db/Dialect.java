package dev.tideline.common.db;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What reading and writing share of one engine. */
public interface Dialect {
    /** The name under which Tideline's sessions show in a database. */
    String APPLICATION = "tideline";

    /** As the {@code dialect} key spells it. */
    String name();

    Catalog catalog();

    /** Driver properties, such as network timeouts, that apply unless the user sets them. */
    Map<String, String> driverDefaults(String url);

    /**
     * Sets up a new connection: strict conversions, committed reads, and a lock timeout so that a
     * locked table frees its connection. Auto-commit is still on.
     */
    void prepare(Connection connection, Duration lockTimeout) throws SQLException;

    /** Further sets up a new connection to a source, which only reads. */
    default void prepareSource(Connection connection) throws SQLException {}

    /** The URL under which the shipped driver accepts this one. */
    default String driverUrl(String url) {
        return url;
    }

    /** For drivers that let a property win over the URL: the defaults that the URL does not set. */
    static Map<String, String> unlessIn(String url, Map<String, String> defaults) {
        Map<String, String> unset = new HashMap<>(defaults);
        unset.keySet()
                .removeIf(name -> Pattern.compile("(?i)[;?&]\\s*" + Pattern.quote(name) + "\\s*=")
                        .matcher(url)
                        .find());
        return unset;
    }

    /** Undoes what followed a savepoint. Fails if the server has already undone the whole transaction. */
    default void rollBack(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
    }

    /** Sorts an error by its vendor code. */
    Failure classify(SQLException error);

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    default String quote(TableName table) {
        return table.parts().stream().map(this::quote).collect(joining("."));
    }

    default String quote(List<String> identifiers) {
        return identifiers.stream().map(this::quote).collect(joining(", "));
    }

    /**
     * The table as SELECT, UPDATE, DELETE and MERGE must name it to leave alone the rows of tables that inherit from it.
     * This follows what the catalog last described.
     */
    default String only(TableName table) {
        return quote(table);
    }

    /** The name that Tideline gives a table or column here: in the engine's own letter case, and short enough. */
    String fold(String name);

    /**
     * The type that Tideline creates for a source column.
     *
     * @param engine the dialect that the source type belongs to
     * @param indexed the column is part of a key or an index
     */
    Mapping mappingFor(ColumnType source, String engine, boolean indexed);

    /** The type that DDL declares so, such as {@code VARCHAR2(100 CHAR)}; null if Tideline cannot carry it. */
    @Nullable
    Mapping mappingOf(String declared);

    /** Makes a statement that starts with SELECT return at most this many rows. */
    String limit(String select, int rows);

    /**
     * SQL that tells, without reading a value of open size, how many bytes it has at least; {@code %s} is its column.
     * Null where the engine has none.
     */
    default @Nullable String bytesIn(ColumnType type) {
        return null;
    }

    /** A CASE expression that gives a column's value, under that column's type. */
    default String keepingType(String choice, ColumnType type) {
        return choice;
    }

    /**
     * Whether ORDER BY sorts a column of this type just as it compares with a bound value, so that a table can be read
     * in pages by it. Types that are carried as text, but are not text, seldom do.
     */
    default boolean sortsAsItCompares(ColumnType type) {
        return type.kind() != Kind.TEXT
                || TypeName.parse(type.declared()).base().contains("char");
    }

    /** Whether {@code (a, b) > (?, ?)} and {@code (a, b) IN (...)} work, and use an index. */
    default boolean comparesRows() {
        return false;
    }
}
