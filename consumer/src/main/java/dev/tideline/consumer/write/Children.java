package dev.tideline.consumer.write;

import dev.tideline.common.model.TableName;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The target's other tables, for a write that the database could carry on into them. */
public interface Children {
    /** For a writer that only explains its statements. */
    Children NONE = table -> Optional.empty();

    /** Empty if the target does not copy this table. */
    Optional<Child> copied(TableName table);

    /** A table that the target copies. Each method works in the caller's transaction. */
    interface Child {
        /** Keeps the table's writers, in every process, out until the transaction ends. */
        void lock(Connection connection) throws SQLException;

        Route route();

        /** A quick look, which needs no lock and proves nothing. */
        boolean hasWaitingDeletes();

        Layout layout(Connection connection) throws SQLException;

        /**
         * The keys, as the destination stores them, whose newest change is waiting as a reject. Call it with the table
         * locked.
         *
         * @param deletesOnly only those that the source no longer has
         */
        List<@Nullable String[]> waiting(Connection connection, boolean deletesOnly) throws SQLException;
    }
}
