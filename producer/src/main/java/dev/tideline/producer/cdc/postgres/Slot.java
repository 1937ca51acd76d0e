package dev.tideline.producer.cdc.postgres;

import dev.tideline.common.db.Sql;
import dev.tideline.common.model.Names;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;

/**
 * What Tideline keeps on a PostgreSQL source: a publication and a replication slot, both of one name.
 *
 * @param name needs no quoting
 */
record Slot(String name) {
    /** A new slot waits twice for all open writers. With the usual limit, a busy server would never give one. */
    private static final Duration WRITERS_END_WITHIN = Duration.ofSeconds(50);

    private static final String LOCK_TIMEOUT = "55P03";

    /** Slots are named across the whole server, so the database is part of the name. */
    static Slot of(String pipeline, String source, String database) {
        String readable = (pipeline + "_" + source).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return new Slot("tideline_%s_%s"
                .formatted(
                        readable.substring(0, Math.min(readable.length(), 40)),
                        Names.hash(String.join("\0", pipeline, source, database))));
    }

    /** The publication must exist by now: the server cannot decode log from before that. */
    void ensure(Connection connection) throws SQLException {
        Sql.query(
                connection,
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ? AND wal_status = 'lost'",
                row -> true,
                name);
        Sql.execute(connection, "SET LOCAL lock_timeout = " + WRITERS_END_WITHIN.toMillis());
        try {
            Sql.query(
                    connection,
                    "SELECT pg_create_logical_replication_slot(?, 'pgoutput') WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ?)",
                    row -> true,
                    name,
                    name);
        } catch (SQLException e) {
            throw LOCK_TIMEOUT.equals(e.getSQLState())
                    ? new SQLException(
                            "a new replication slot waits for the writers of every database on the server",
                            LOCK_TIMEOUT,
                            e)
                    : e;
        }
    }

    static String show(BigInteger at) {
        return "%X/%X".formatted(at.longValue() >>> 32, at.intValue());
    }
}
