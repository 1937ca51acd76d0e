package dev.tideline.common.db;

import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a database holds. Names are exact, as {@link #tables} returns them; nothing here changes anything. */
public interface Catalog {
    /** A table or a view. Wildcards match only tables. */
    record Listed(TableName name, boolean view) {}

    /** An index over plain columns; one with a filter or an expression is never called unique here. */
    record Index(String name, List<String> columns, boolean unique) {}

    /**
     * An enabled foreign key.
     *
     * @param referenced the parent's columns, in the order of the child's
     */
    record ForeignKey(
            String name,
            TableName child,
            List<String> columns,
            TableName parent,
            List<String> referenced,
            Action onDelete,
            Action onUpdate) {
        /** What the database does to a child when its parent is deleted, or changes the referenced value. */
        public enum Action {
            /** It refuses the change. */
            NO_ACTION,
            CASCADE,
            SET_NULL,
            SET_DEFAULT;

            /** Reads the action as SQL spells it, with a space or an underscore. */
            static Action of(String words) {
                return words.equals("RESTRICT") ? NO_ACTION : valueOf(words.replace(' ', '_'));
            }

            public String sql() {
                return name().replace('_', ' ');
            }
        }

        /** Joins keys that are given a column at a time. */
        public static List<ForeignKey> joined(List<ForeignKey> parts) {
            Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
            parts.stream()
                    .distinct()
                    .forEach(part -> keys.merge(List.of(part.name, part.child, part.parent), part, ForeignKey::plus));
            return List.copyOf(keys.values());
        }

        private ForeignKey plus(ForeignKey next) {
            return new ForeignKey(
                    name,
                    child,
                    Stream.concat(columns.stream(), next.columns.stream()).toList(),
                    parent,
                    Stream.concat(referenced.stream(), next.referenced.stream()).toList(),
                    onDelete,
                    onUpdate);
        }
    }

    /**
     * The tables that inherit from one, whose rows show in it too. Partitions are not among them.
     *
     * @param routed a trigger, rule or extension stores the parent's new rows in its children
     * @param mayRoute it is routed, or has some trigger or rule on INSERT, whose effect the catalog does not tell
     */
    record Inheritance(List<TableName> children, boolean routed, boolean mayRoute) {
        public static final Inheritance NONE = new Inheritance(List.of(), false, false);
    }

    /** Describes one column of a result. */
    @FunctionalInterface
    interface Describer {
        CatalogColumn describe(ResultSetMetaData result, int index) throws SQLException;
    }

    /** Describes a SELECT by running it for no rows. */
    static List<CatalogColumn> columnsOf(Connection connection, String select, Describer describer)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM (" + select + "\n) t WHERE 1 = 0")) {
            List<CatalogColumn> columns = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(describer.describe(result.getMetaData(), i));
            }
            return columns;
        }
    }

    /** Tells this database from any other, and stays the same when its address changes. Holds no secret. */
    String identity(Connection connection) throws SQLException;

    /** Where a name with no schema is looked for; null in an engine with no schemas. */
    @Nullable
    String defaultSchema(Connection connection) throws SQLException;

    /** Users' tables and views that the login can see, in its own catalog if none is named. */
    List<Listed> tables(Connection connection, @Nullable String catalog) throws SQLException;

    Optional<CatalogTable> describe(Connection connection, TableName table) throws SQLException;

    /** The columns of a SELECT, which is not run for its rows. */
    List<CatalogColumn> describeQuery(Connection connection, String select) throws SQLException;

    /** Includes the primary key's. */
    List<Index> indexes(Connection connection, TableName table) throws SQLException;

    /** The keys in which this table is the child or the parent. */
    List<ForeignKey> foreignKeys(Connection connection, TableName table) throws SQLException;

    default Inheritance inheritance(Connection connection, TableName table) throws SQLException {
        return Inheritance.NONE;
    }

    /** Tells whether, and why, this login may not see every row or true value of a table. */
    default RowSecurity rowSecurity() {
        return RowSecurity.NONE;
    }

    /** From the engine's statistics, with no scan; negative if unknown. */
    long estimateRows(Connection connection, TableName table) throws SQLException;
}
