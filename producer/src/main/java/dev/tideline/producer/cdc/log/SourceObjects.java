package dev.tideline.producer.cdc.log;

import dev.tideline.common.model.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Tideline makes on a source to read its log: a slot that keeps the log, and a publication that lists the tables. */
public interface SourceObjects {
    /** @param refusesWrites the database refuses the application's updates for as long as the table is published */
    record Published(TableName table, boolean refusesWrites) {}

    /**
     * @param keptFrom where the slot's log begins; null if it has none
     * @param end where the log ends now
     * @param allowance how much log the server expects to have on its disk
     * @param inUse someone is reading the slot
     */
    record State(
            @Nullable BigInteger keptFrom,
            BigInteger end,
            BigInteger allowance,
            boolean inUse,
            List<Published> tables) {}

    /** Empty if neither object exists. */
    Optional<State> state(Connection connection) throws SQLException;

    /** Lets go of the log before this position, unless a connector is reading. */
    void release(Connection connection, BigInteger at) throws SQLException;

    /** Takes a table out of the publication. */
    void unpublish(Connection connection, TableName table) throws SQLException;

    /** Drops both objects. Fails if the slot is in use. */
    void drop(Connection connection) throws SQLException;

    /** The SQL with which a person can drop both objects. */
    String dropByHand(Connection connection) throws SQLException;
}
