package dev.tideline.producer.cdc.log;

import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One engine's change log, as far as plain SQL can see it. */
public interface ChangeLog {
    /** The log's position for a moment, which may be known only a while later. */
    @FunctionalInterface
    interface Mark {
        Optional<Point> point(Connection connection) throws SQLException;

        /** False if the point that it gave may lie before some of what was committed at that moment. */
        default boolean isCertain() {
            return true;
        }
    }

    Connect connect();

    /** What only someone else can do for this table. Changes nothing. */
    List<Need> needs(Connection connection, TableSchema table) throws SQLException;

    /** What a DBA should change so that capturing this table cannot harm the source. It is captured all the same. */
    List<Need> precautions(Connection connection, TableSchema table) throws SQLException;

    /** Makes what Tideline keeps on the source for a table that has no needs. */
    default void enable(Connection connection, TableName table) throws SQLException {}

    /** Empty if the table's changes are not being captured. */
    Optional<Standing> inspect(Connection connection, TableName table) throws SQLException;

    /** A point after everything that is committed now, which the stream is sure to pass. */
    Mark end(Connection connection) throws SQLException;

    /** The same, but known only once queries see all of the table's changes that the log will not give after it. */
    default Mark start(Connection connection, TableName table) throws SQLException {
        return end(connection);
    }

    /** Called about once a minute, so that a log with nothing for Tideline need not be kept. */
    default void nudge(Connection connection) throws SQLException {}

    /** Empty for an engine on which Tideline makes nothing. */
    default Optional<SourceObjects> objects() {
        return Optional.empty();
    }

    /** As the engine's own tools spell it. */
    String show(BigInteger at);
}
