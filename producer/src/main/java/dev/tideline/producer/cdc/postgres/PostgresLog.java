package dev.tideline.producer.cdc.postgres;

import dev.tideline.common.config.SourceConfig;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Need;
import dev.tideline.producer.cdc.log.Point;
import dev.tideline.producer.cdc.log.SourceObjects;
import dev.tideline.producer.cdc.log.Standing;
import dev.tideline.producer.read.TableStopped;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * PostgreSQL's logical log. A change's position is the end of the commit before its own, since that is all that the
 * connector knows when it hands the change over.
 */
public final class PostgresLog implements ChangeLog {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A partition that is emptied, attached or detached leaves no change in the log, and neither does a recovery. */
    private static final String STANDING = """
            SELECT concat_ws(' ', c.oid, c.relreplident, p.xmin, r.oid, k.indexrelid, left(pg_walfile_name(s.confirmed_flush_lsn), 8),
                (SELECT string_agg(concat(pg_relation_filenode(relid)), ' ' ORDER BY relid) FROM pg_partition_tree(c.oid))),
              s.confirmed_flush_lsn - '0/0', pg_current_wal_insert_lsn() - '0/0',
              ARRAY(SELECT CAST(attname AS text) FROM pg_attribute
                    WHERE attrelid = c.oid AND attnum = ANY (k.indkey[0:k.indnkeyatts - 1])),
              CAST(pg_current_snapshot() AS text)
            FROM pg_class c
            JOIN pg_publication p ON p.pubname = ?
            JOIN pg_replication_slots s ON s.slot_name = p.pubname AND s.confirmed_flush_lsn IS NOT NULL AND s.wal_status <> 'lost'
            LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid
            LEFT JOIN pg_index k ON k.indrelid = c.oid AND k.indisprimary AND k.indimmediate
            WHERE c.oid = CAST(? AS regclass) AND (p.puballtables OR r.oid IS NOT NULL) AND NOT %s""".formatted(Readiness.ANY_STANDBY);

    private static final String WRITERS = """
            SELECT virtualtransaction, coalesce('process ' || pid, 'prepared') FROM pg_locks
            WHERE mode IN ('RowExclusiveLock', 'AccessExclusiveLock') AND granted
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND relation IN (SELECT relid FROM pg_partition_tree(CAST(? AS regclass)) UNION SELECT CAST(? AS regclass))""";

    private final String pipeline;
    private final SourceConfig config;
    private final Dialect dialect;

    public PostgresLog(String pipeline, SourceConfig config, Dialect dialect) {
        this.pipeline = pipeline;
        this.config = config;
        this.dialect = dialect;
    }

    @Override
    public Connect connect() {
        return new PostgresConnect(config.database(), dialect, this::slot);
    }

    @Override
    public List<Need> needs(Connection connection, TableSchema table) throws SQLException {
        List<Need> needs = Readiness.of(connection, dialect, slot(connection.getCatalog()), table.table())
                .needs();
        if (needs.stream().anyMatch(need -> need.statements().isEmpty())) {
            return needs;
        }
        // First, since publishing the table without it would make the application's updates fail.
        List<Need> identity = Readiness.identity(connection, dialect, table);
        return identity.stream().anyMatch(need -> need.statements().isEmpty())
                ? identity
                : Stream.concat(identity.stream(), needs.stream()).toList();
    }

    /** While Tideline is stopped, only the server can limit its slot, by a setting that is not Tideline's to change. */
    @Override
    public List<Need> precautions(Connection connection, TableSchema table) throws SQLException {
        return Sql.query(
                connection,
                "SELECT WHERE current_setting('max_slot_wal_keep_size') = '-1'",
                row -> Need.ofDba(
                        table.table(),
                        "While Tideline is stopped, its slot keeps the log with no limit, which can fill the source's disk. A limit holds for all of the server's slots, so choose one that suits them and the disk",
                        List.of("ALTER SYSTEM SET max_slot_wal_keep_size = '10GB';", "SELECT pg_reload_conf();")));
    }

    @Override
    public synchronized void enable(Connection connection, TableName table) throws SQLException {
        Slot slot = slot(connection.getCatalog());
        Sql.execute(connection, Readiness.of(connection, dialect, slot, table).publishing());
        connection.commit();
        slot.ensure(connection);
    }

    @Override
    public Optional<Standing> inspect(Connection connection, TableName table) throws SQLException {
        return Sql.query(
                        connection,
                        STANDING,
                        row -> new Standing(
                                Names.hash(row.getString(1)),
                                Point.before(new BigInteger(row.getString(2))),
                                Point.after(new BigInteger(row.getString(3))),
                                null,
                                column -> true,
                                Set.of((String[]) row.getArray(4).getArray()),
                                unseenIn(row.getString(5)),
                                null),
                        slot(connection.getCatalog()).name(),
                        dialect.quote(table))
                .stream()
                .findFirst();
    }

    /** A commit reaches the log before queries see it, and long before while it waits for a synchronous standby. */
    static LongPredicate unseenIn(String snapshot) {
        int[] ids = Pattern.compile("[:,]")
                .splitAsStream(snapshot)
                .mapToInt(id -> (int) Long.parseLong(id))
                .toArray();
        Arrays.sort(ids, 2, ids.length);
        // The log gives the low 32 bits of an id, which wrap around.
        return id -> (int) id - ids[1] >= 0 || Arrays.binarySearch(ids, 2, ids.length, (int) id) >= 0;
    }

    /** A message makes sure that the stream gets a commit after this moment, even from an idle database. */
    @Override
    public Mark end(Connection connection) throws SQLException {
        String message = Sql.query(
                        connection,
                        "SELECT pg_logical_emit_message(true, 'tideline', '') - '0/0'",
                        row -> row.getString(1))
                .get(0);
        connection.commit();
        return later -> Optional.of(Point.after(new BigInteger(message)));
    }

    /** What a transaction wrote before the table was published is not in the log, so its commit must be awaited. */
    @Override
    public Mark start(Connection connection, TableName table) throws SQLException {
        Mark end = end(connection);
        Map<String, String> earlier = writers(connection, table);
        Instant complainAt = Instant.now().plus(PATIENCE);
        return later -> {
            earlier.keySet().retainAll(writers(later, table).keySet());
            if (!earlier.isEmpty() && complainAt.isBefore(Instant.now())) {
                throw new TableStopped(
                        "Its capture begins when the transactions that have written to it end (%s). End any that was forgotten."
                                .formatted(String.join(", ", earlier.values())));
            }
            return earlier.isEmpty() ? end.point(later) : Optional.empty();
        };
    }

    private Map<String, String> writers(Connection connection, TableName table) throws SQLException {
        Map<String, String> writers = new TreeMap<>();
        Sql.query(
                        connection,
                        WRITERS,
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        dialect.quote(table),
                        dialect.quote(table))
                .forEach(writer -> writers.put(writer.getKey(), writer.getValue()));
        return writers;
    }

    @Override
    public void nudge(Connection connection) throws SQLException {
        end(connection);
    }

    @Override
    public Optional<SourceObjects> objects() {
        return Optional.of(new PostgresObjects(dialect, this::slot));
    }

    @Override
    public String show(BigInteger at) {
        return Slot.show(at);
    }

    private Slot slot(String database) {
        return Slot.of(pipeline, config.name(), database);
    }
}
