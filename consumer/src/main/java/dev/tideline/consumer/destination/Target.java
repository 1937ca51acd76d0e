package dev.tideline.consumer.destination;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Binding;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Routes;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.position.Group;
import dev.tideline.consumer.reject.Rejects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One target of a pipeline: its database, and what Kafka keeps for it. Any thread may use it. */
public final class Target implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Target.class);

    private final Pipeline pipeline;
    private final TargetConfig config;
    private final Database database;
    private final String identity;
    private final TargetEngine engine;
    private final Rejects rejects;
    private final Map<TableName, Optional<Checkpoints>> checkpoints = new ConcurrentHashMap<>();
    private final Set<TableName> saidToLackCheckpoint = new HashSet<>();
    private final Map<Connection, Set<String>> stagingBySession = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile @Nullable Routes lastRoutes;

    private Target(Pipeline pipeline, TargetConfig config, Database database, String identity) {
        this.identity = identity;
        this.pipeline = pipeline;
        this.config = config;
        this.database = database;
        this.engine = TargetEngines.of(database.dialect());
        this.rejects = new Rejects(pipeline, config.name());
    }

    /** Refuses a database other than the one that the target's name is bound to, unless told to rebind. */
    public static Target open(Pipeline pipeline, TargetConfig config, Database database, boolean rebind)
            throws SQLException {
        String identity = database.read(database.catalog()::identity);
        Target target = new Target(pipeline, config, database, identity);
        try {
            Binding.require(pipeline.state(), target.service(), identity, rebind, target::forget);
            return target;
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    /** See {@link Binding#confirm}. */
    public void requireBound() {
        Binding.confirm(pipeline.state(), service(), identity);
    }

    private void forget() {
        group().forget();
        for (TableState table : pipeline.state().all(Key.TABLES)) {
            pipeline.state().put(followed(table.table()), null);
        }
        pipeline.state().catchUp();
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    public String name() {
        return config.name();
    }

    public Service service() {
        return Service.target(config.name());
    }

    public Database database() {
        return database;
    }

    public TargetEngine engine() {
        return engine;
    }

    public Rejects rejects() {
        return rejects;
    }

    public Group group() {
        return new Group(pipeline.cluster().admin(), pipeline.names().group(config.name()));
    }

    /** Holds the topic that this target last started on, which outlives the group's offsets. */
    public Key<Topic> followed(TableName table) {
        return new Key<>("followed/", Topic.class).under(config.name()).of(table);
    }

    /** Reads {@code tables-from} again. */
    public Routes routes() throws SQLException {
        Routes routes = Routes.read(database, config);
        lastRoutes = routes;
        return routes;
    }

    /** As {@link #routes} last read them, for a caller that holds a connection. Every route has come from there. */
    Routes lastRoutes() {
        return requireNonNull(lastRoutes);
    }

    /** The checkpoint table beside a route's destination, for a caller that holds a connection. Creates nothing. */
    Optional<Checkpoints> checkpointsIn(Connection connection, Route route) throws SQLException {
        TableName schema = route.template().sibling("");
        return checkpoints.containsKey(schema)
                ? checkpoints.getOrDefault(schema, Optional.empty())
                : Checkpoints.find(connection, engine.dialect(), route, config.name());
    }

    /** The checkpoint table beside a route's destination. Pauses a mode that is not safe without one. */
    public synchronized Optional<Checkpoints> checkpoints(Route route, boolean create) throws SQLException {
        TableName schema = route.template().sibling("");
        Optional<Checkpoints> found = checkpoints.getOrDefault(schema, Optional.empty());
        if (found.isEmpty()) {
            found = Checkpoints.open(
                    database, engine, route, config.name(), create && !checkpoints.containsKey(schema));
            checkpoints.put(schema, found);
        }
        if (found.isEmpty() && create && route.settings().mode() != Mode.MERGE) {
            TableName name = database.read(connection -> Checkpoints.locate(connection, engine.dialect(), route))
                    .name();
            throw Pause.setUp(
                    "Its mode cannot repeat a chunk, so it needs %s, which the login can neither write nor create."
                            .formatted(name),
                    Pause.run(Checkpoints.ddl(engine, name))
                            + " Then grant the login SELECT, INSERT, UPDATE and DELETE on it.");
        }
        if (found.isEmpty() && create && saidToLackCheckpoint.add(schema)) {
            LOG.info(
                    "Running without a checkpoint, since the login may neither write nor create {}. A restore of the target is noticed only by the audit.",
                    route.template().sibling(Checkpoints.NAME));
        }
        return found;
    }

    /** Creates a staging table that lasts for one session, unless this one has it. Commits. */
    void ensureIn(Connection connection, Staging staging) throws SQLException {
        Set<String> made =
                stagingBySession.computeIfAbsent(connection.unwrap(Connection.class), session -> new HashSet<>());
        if (!made.contains(staging.table())) {
            Sql.execute(connection, staging.create());
            connection.commit();
            made.add(staging.table());
        }
    }

    @Override
    public void close() {
        rejects.close();
    }
}
