package dev.tideline.common.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways to read a table's rows. */
public interface RowReader {
    /** Every row that meets the condition, in no order. Returns how many there were. */
    long scan(Connection connection, Condition condition, TableReader.Sink sink) throws SQLException;

    /** The first rows in key order that meet the condition. */
    long page(Connection connection, Condition condition, int rows, TableReader.Sink sink) throws SQLException;

    /**
     * The rows with these keys, each given as a whole row. The database decides what is equal, so a row may come back
     * under another spelling of its key, or more than once.
     */
    void lookUp(Connection connection, List<@Nullable String[]> rows, TableReader.Sink sink) throws SQLException;
}
