package dev.tideline.common.db;

import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Tells whether an engine's row security or masking keeps rows or true values from the connection's login. */
public interface RowSecurity {
    /** For an engine that has neither. */
    RowSecurity NONE = new RowSecurity() {};

    /**
     * For a table, or a view and all that it reads. It takes one quick statement for a table.
     *
     * @param columns those that are read; a mask on any other does not count
     * @param writes rows must also be open to UPDATE and DELETE. Without it, the rest of the transaction may be made
     *     to fail where it would otherwise miss rows
     */
    default Optional<Hidden> ofTable(Connection connection, TableName table, List<String> columns, boolean writes)
            throws SQLException {
        return Optional.empty();
    }

    /** For all that a SELECT reads. The rest of the transaction may be made to fail where it would miss rows. */
    default Optional<Hidden> ofQuery(Connection connection, String select) throws SQLException {
        return Optional.empty();
    }

    /**
     * Finds a policy that the catalog does not show to this login by its effect. It may cost a scan of the table.
     *
     * @param column one that the login may read, at best of the key
     */
    default Optional<Hidden> byCounting(Connection connection, TableName table, String column) throws SQLException {
        return Optional.empty();
    }

    /** The statement that lets this login see all policies in the catalog; empty if it does already. */
    default Optional<String> grantToSeePolicies(Connection connection) throws SQLException {
        return Optional.empty();
    }
}
