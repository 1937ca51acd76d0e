package dev.tideline.producer.cdc.postgres;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.producer.cdc.log.SourceObjects;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Inspects and removes a source's slot and publication. */
record PostgresObjects(Dialect dialect, Function<String, Slot> slots) implements SourceObjects {
    /** A standby has its primary's publication, which is not for it to change. */
    private static final String STATE = """
            SELECT CASE WHEN s.wal_status <> 'lost' THEN s.confirmed_flush_lsn - '0/0' END, pg_current_wal_lsn() - '0/0',
              pg_size_bytes(current_setting('max_wal_size')), s.active
            FROM (SELECT FROM pg_publication WHERE pubname = ? UNION SELECT FROM pg_replication_slots WHERE slot_name = ?) any_of_them
            LEFT JOIN pg_replication_slots s ON s.slot_name = ? WHERE NOT pg_is_in_recovery()""";

    /**
     * The server's own test before each UPDATE and DELETE: the table or partition needs a replica identity and, from
     * version 18, one with no unpublished generated column. pg_partition_tree would wait for any table that is locked.
     */
    private static final String TABLES = """
            WITH RECURSIVE tree (root, part, generated) AS (
              SELECT r.prrelid, r.prrelid, to_jsonb(p) ->> 'pubgencols'
              FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid WHERE p.pubname = ?
              UNION ALL
              SELECT root, c.oid, generated FROM tree JOIN pg_inherits ON inhparent = part
              JOIN pg_class c ON c.oid = inhrelid AND c.relispartition)
            SELECT n.nspname, t.relname, bool_or(c.relkind = 'r' AND (
              (c.relreplident <> 'f' AND i.indexrelid IS NULL) OR (generated IS NOT NULL AND EXISTS (
                SELECT FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped
                  AND (attgenerated = 'v' OR (attgenerated = 's' AND generated <> 's'))
                  AND (c.relreplident = 'f' OR attnum = ANY (i.indkey[0:i.indnkeyatts - 1]))))))
            FROM tree JOIN pg_class t ON t.oid = root JOIN pg_namespace n ON n.oid = t.relnamespace
            JOIN pg_class c ON c.oid = part
            LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indimmediate AND i.indisvalid
              AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END
            GROUP BY 1, 2""";

    @Override
    public Optional<State> state(Connection connection) throws SQLException {
        String name = name(connection);
        List<Published> tables = Sql.query(
                connection,
                TABLES,
                row -> new Published(TableName.of(row.getString(1), row.getString(2)), row.getBoolean(3)),
                name);
        return Sql.query(
                        connection,
                        STATE,
                        row -> new State(
                                row.getString(1) == null ? null : new BigInteger(row.getString(1)),
                                new BigInteger(row.getString(2)),
                                new BigInteger(row.getString(3)),
                                row.getBoolean(4),
                                tables),
                        name,
                        name,
                        name)
                .stream()
                .findFirst();
    }

    @Override
    public void release(Connection connection, BigInteger at) throws SQLException {
        Sql.query(connection, """
                SELECT pg_replication_slot_advance(slot_name, CAST(? AS pg_lsn)) FROM pg_replication_slots
                WHERE slot_name = ? AND NOT active AND wal_status <> 'lost' AND confirmed_flush_lsn < CAST(? AS pg_lsn)""", row -> true, Slot.show(at), name(connection), Slot.show(at));
    }

    @Override
    public void unpublish(Connection connection, TableName table) throws SQLException {
        Sql.execute(
                connection,
                "ALTER PUBLICATION %s DROP TABLE ONLY %s".formatted(name(connection), dialect.quote(table)));
    }

    /** The slot goes first, and at once, so it goes even where the publication belongs to someone else. */
    @Override
    public void drop(Connection connection) throws SQLException {
        Sql.query(
                connection,
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
                row -> true,
                name(connection));
        Sql.execute(connection, "DROP PUBLICATION IF EXISTS " + name(connection));
    }

    @Override
    public String dropByHand(Connection connection) throws SQLException {
        return "SELECT pg_drop_replication_slot('%1$s'); DROP PUBLICATION IF EXISTS %1$s;".formatted(name(connection));
    }

    private String name(Connection connection) throws SQLException {
        return slots.apply(connection.getCatalog()).name();
    }
}
