package dev.tideline.consumer.position;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One schema's {@code TIDELINE_CHECKPOINT}. Every write puts a new random token in the row, so a writer that does not
 * know the current token has been overtaken, or the database has been restored.
 */
public final class Checkpoints {
    public static final String NAME = "TIDELINE_CHECKPOINT";

    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
    private static final List<String> KEY = List.of("target_name", "topic", "partition_no");
    private static final List<String> VALUES =
            List.of("destination", "topic_id", "next_offset", "fresh_at", "run_id", "run_phase", "run_rows", "token");
    private static final Map<String, Integer> TEXT =
            Map.of("target_name", 100, "topic", 255, "destination", 500, "topic_id", 40, "run_phase", 10);

    /** A row of the table. */
    public record Stored(String destination, Position position, long token) {}

    private final Dialect dialect;
    private final String table;
    private final String target;

    private Checkpoints(Dialect dialect, TableName table, String target) {
        this.dialect = dialect;
        this.table = dialect.quote(table);
        this.target = target;
    }

    public static List<String> ddl(TargetEngine engine, TableName name) {
        Dialect dialect = engine.dialect();
        List<Field> columns = Stream.concat(KEY.stream(), VALUES.stream())
                .map(column -> {
                    Integer size = TEXT.get(column);
                    ColumnType type = size == null
                            ? ColumnType.of(Kind.INTEGER, "bigint", 64)
                            : ColumnType.of(Kind.TEXT, "text", size, Trait.NATIONAL);
                    return new Field(dialect.fold(column), dialect.mappingFor(type, "", KEY.contains(column)), false);
                })
                .toList();
        return engine.ddl()
                .create(new TableDesign(
                        name, columns, KEY.stream().map(dialect::fold).toList(), null, List.of()));
    }

    public static Located locate(Connection connection, Dialect dialect, Route route) throws SQLException {
        return Located.find(connection, dialect, route.template().sibling(NAME));
    }

    /**
     * Opens the table beside a route's destination; empty if the login has no right to write or create it. Any other
     * lasting error pauses, since a target that could have a checkpoint must not lose it to a full tablespace.
     */
    public static Optional<Checkpoints> open(
            Database database, TargetEngine engine, Route route, String target, boolean create) throws SQLException {
        Located found = database.read(connection -> locate(connection, engine.dialect(), route));
        if (found.table() == null && !create) {
            return Optional.empty();
        }
        Checkpoints checkpoints = new Checkpoints(engine.dialect(), found.name(), target);
        // If this fails because another process was quicker, the probe succeeds.
        SQLException uncreated = found.table() == null ? attempt(database, ddl(engine, found.name())) : null;
        String probe = "UPDATE %s SET %s = 0 WHERE 1 = 0".formatted(checkpoints.table, checkpoints.column("token"));
        SQLException unwritten = attempt(database, List.of(probe));
        if (unwritten == null) {
            checkpoints.requireRollback(database, engine, found.name());
            return Optional.of(checkpoints);
        }
        SQLException cause = uncreated == null ? unwritten : uncreated;
        if (database.classify(cause) == Failure.RIGHTS) {
            LOG.debug("No checkpoint table: {}", Sql.message(cause));
            return Optional.empty();
        }
        throw Pause.because(
                "Could not %s %s: %s."
                        .formatted(uncreated == null ? "write" : "create", found.name(), Sql.message(cause)),
                "Mend that in the database; no row is lost. The login needs SELECT, INSERT, UPDATE and DELETE on that table.");
    }

    /** Empty if there is no such table. */
    public static Optional<Checkpoints> find(Connection connection, Dialect dialect, Route route, String target)
            throws SQLException {
        return Optional.ofNullable(locate(connection, dialect, route).table())
                .map(found -> new Checkpoints(dialect, found.name(), target));
    }

    /** The checkpoint moves before the rows, so one that a failure does not take back would lose them. */
    private void requireRollback(Database database, TargetEngine engine, TableName name) throws SQLException {
        TopicPartition probe = new TopicPartition("probe-" + newToken(), 0);
        boolean stayed = database.read(connection -> {
            Savepoint savepoint = connection.setSavepoint();
            swap(connection, probe, null, unclaimed());
            dialect.rollBack(connection, savepoint);
            return read(connection, probe).isPresent();
        });
        if (stayed) {
            database.write(connection -> clear(connection, probe.topic()));
            throw Pause.setUp(
                    "The target cannot roll back what is written to %s, so a failed chunk would lose or repeat rows."
                            .formatted(name),
                    database.read(connection -> engine.toRollBack(connection, name))
                            .map(sql -> Pause.run(List.of(sql)))
                            .orElse("Use a database and a driver with transactions and savepoints."));
        }
    }

    /** A row for no destination, which every reader takes for none. */
    private static Stored unclaimed() {
        return new Stored("-", new Position("-", 0, 0, RunMark.NONE), newToken());
    }

    /** Returns the error, unless it is a passing one or the login's. */
    private static @Nullable SQLException attempt(Database database, List<String> statements) throws SQLException {
        try {
            database.write(connection -> Sql.execute(connection, statements));
            return null;
        } catch (SQLException e) {
            if (database.classify(e).isPassing() || database.classify(e) == Failure.LOGIN) {
                throw e;
            }
            return e;
        }
    }

    public static long newToken() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    public Optional<Stored> read(Connection connection, TopicPartition partition) throws SQLException {
        return Sql.query(
                        connection,
                        "SELECT %s FROM %s WHERE %s"
                                .formatted(columns(VALUES, "", ", "), table, columns(KEY, " = ?", " AND ")),
                        row -> new Stored(
                                row.getString(1),
                                new Position(
                                        row.getString(2),
                                        row.getLong(3),
                                        row.getLong(4),
                                        new RunMark(
                                                row.getLong(5),
                                                RunMark.Phase.valueOf(row.getString(6)),
                                                row.getLong(7))),
                                row.getLong(8)),
                        target,
                        partition.topic(),
                        partition.partition())
                .stream()
                .findFirst();
    }

    /** Reads the row, and keeps others from writing it until the transaction ends. */
    public Optional<Stored> seize(Connection connection, TopicPartition partition) throws SQLException {
        Sql.update(
                connection,
                "UPDATE %s SET %s = %2$s WHERE %s".formatted(table, column("token"), columns(KEY, " = ?", " AND ")),
                target,
                partition.topic(),
                partition.partition());
        return read(connection, partition);
    }

    /** Keeps every writer of a topic out until the transaction ends, also one that has yet to begin. */
    public void seizeAll(Connection connection, Topic topic) throws SQLException {
        for (TopicPartition partition : topic.allPartitions()) {
            if (seize(connection, partition).isEmpty()) {
                swap(connection, partition, null, unclaimed());
            }
        }
    }

    /** Writes the row if it still has the expected token or, with none, if it is still absent. Throws {@link Fenced} if not. */
    public void swap(Connection connection, TopicPartition partition, @Nullable Long expected, Stored next)
            throws SQLException {
        Position position = next.position();
        List<Object> values = new ArrayList<>(List.of(
                next.destination(),
                position.topicId(),
                position.offset(),
                position.freshAt(),
                position.run().id(),
                position.run().phase().name(),
                position.run().rows(),
                next.token(),
                target,
                partition.topic(),
                partition.partition()));
        if (expected == null) {
            insert(connection, values);
            return;
        }
        values.add(expected);
        String update = "UPDATE %s SET %s WHERE %s AND %s = ?"
                .formatted(table, columns(VALUES, " = ?", ", "), columns(KEY, " = ?", " AND "), column("token"));
        if (Sql.update(connection, update, values.toArray()) != 1) {
            throw new Fenced("another writer has moved the checkpoint");
        }
    }

    /** Forgets how far a topic was applied. */
    public void clear(Connection connection, String topic) throws SQLException {
        Sql.update(
                connection,
                "DELETE FROM %s WHERE %s".formatted(table, columns(KEY.subList(0, 2), " = ?", " AND ")),
                target,
                topic);
    }

    private void insert(Connection connection, List<Object> values) throws SQLException {
        try {
            Sql.update(
                    connection,
                    "INSERT INTO %s (%s, %s) VALUES (?%s)"
                            .formatted(
                                    table,
                                    columns(VALUES, "", ", "),
                                    columns(KEY, "", ", "),
                                    ", ?".repeat(values.size() - 1)),
                    values.toArray());
        } catch (SQLException e) {
            if (dialect.classify(e) == Failure.UNIQUE) {
                throw new Fenced("another writer has made the checkpoint");
            }
            throw e;
        }
    }

    private String column(String name) {
        return dialect.quote(dialect.fold(name));
    }

    private String columns(List<String> names, String suffix, String separator) {
        return names.stream().map(name -> column(name) + suffix).collect(joining(separator));
    }
}
