package dev.tideline.consumer.destination;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.OnError;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Stage;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Refusal;
import dev.tideline.consumer.write.Written;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One route's table, with a chunk writer for each schema that is met. For one thread at a time. */
public final class Destination {
    /** How long the catalog is trusted, in case a DBA changes the table. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(5);

    private final Target target;
    private final Route route;
    private final boolean alter;
    private final Map<String, ChunkWriter> writers = new HashMap<>();
    private final Set<String> retired = new HashSet<>();
    private TableName name;
    private boolean absent;
    private @Nullable Located described;
    private Instant describedAt = Instant.MIN;

    /** With {@code alter} false it runs no DDL, and pauses if some is needed. */
    public Destination(Target target, Route route, boolean alter) {
        this.target = target;
        this.route = route;
        this.alter = alter;
        this.name = route.destination(
                route.isDated()
                        ? target.pipeline().state().newestRun(route.source()).orElse(null)
                        : null);
    }

    public Route route() {
        return route;
    }

    /** Writes to this run's table from now on, where each run has its own. */
    public void use(Run run) {
        if (!route.destination(run).equals(name)) {
            name = route.destination(run);
            writers.clear();
        }
    }

    /** Returns whether the table is absent. Only then may it be created, and once: see {@link Absence}. */
    public boolean forgetIfDropped(Topic topic, boolean forReplay) throws SQLException {
        absent = new Absence(target, route, topic).settle(forReplay);
        return absent;
    }

    /** Fails if the table that was prepared is gone. Cheaper than asking the catalog. */
    public void probe(Connection connection) throws SQLException {
        if (described != null && described.table() != null && !route.isDated()) {
            Sql.execute(
                    connection,
                    "SELECT 1 FROM " + target.database().dialect().quote(described.name()) + " WHERE 1 = 0");
        }
    }

    /** Makes the table ready for these changes. Call outside any transaction. */
    public void prepare(List<Change> changes) throws SQLException {
        Set<String> ids = new LinkedHashSet<>();
        String last = null;
        for (Change change : changes) {
            String id = change.schema();
            if (id != null && !id.equals(last)) {
                ids.add(id);
                last = id;
            }
        }
        prepareAll(ids.stream()
                .map(target.pipeline().state()::schema)
                .flatMap(Optional::stream)
                .filter(this::isOurs)
                .toList());
    }

    public ChunkWriter prepare(TableSchema schema) throws SQLException {
        prepareAll(List.of(schema));
        return Optional.ofNullable(writers.get(Records.schemaId(schema)))
                .orElseThrow(() -> Pause.because(
                        "The source's key is not the one that was published.", "Run `tideline run --once` first."));
    }

    /** Makes the table ready for each of these schemas, in this order. */
    public void prepareAll(List<TableSchema> schemas) throws SQLException {
        writers.values().forEach(ChunkWriter::refresh);
        if (!writers.isEmpty()
                && describedAt.plus(TRUSTED_FOR).isBefore(Instant.now())
                && target.database().read(this::hasChanged)) {
            throw new Fenced("the table has been changed");
        }
        for (int i = 0; i < schemas.size(); i++) {
            TableSchema schema = schemas.get(i);
            String id = Records.schemaId(schema);
            if (!writers.containsKey(id) && !retired.contains(id) && !schema.equals(newest(schema))) {
                // Else a column that is newer than this process knows would pass for one that was dropped.
                target.pipeline().state().catchUp();
            }
            if (schema.key().isEmpty()
                    && !newest(schema).key().isEmpty()
                    && route.settings().mode() != Mode.APPEND) {
                // The table has been given a key, and all its rows published again under it.
                retired.add(id);
            } else if (!writers.containsKey(id)) {
                Preparation.Ready ready = new Preparation(target, route, absent || route.isDated())
                        .prepare(name, schema, newest(schema), alter);
                absent = false;
                if (ready.ranDdl() && !writers.isEmpty()) {
                    // The other writers were laid out on the table as it was.
                    writers.clear();
                    i = -1;
                }
                writers.put(
                        id,
                        new ChunkWriter(
                                target.database(),
                                target.engine(),
                                ready.layout(),
                                new CopiedTables(target),
                                takesInserts(ready)));
                described = ready.table();
                describedAt = Instant.now();
            }
        }
    }

    /** Starts a transaction on a connection, which first gets the staging tables that it lacks. */
    public void begin(Connection connection) throws SQLException {
        for (ChunkWriter writer : writers.values()) {
            if (alter
                    && writer.layout().stage() instanceof Stage.Own own
                    && own.staging().shared() == null) {
                target.ensureIn(connection, own.staging());
            }
        }
        target.engine().beginWriting(connection);
    }

    /** Keeps out other writers of this route until the transaction ends, where there is no checkpoint to do that. */
    public void lock(Connection connection) throws SQLException {
        if (writers.isEmpty()) {
            return;
        }
        Layout layout = layout();
        TableName table = layout.stage() instanceof Stage.Users staging ? staging.name() : layout.destination();
        target.engine().lock(connection, table);
    }

    /** The layout of any schema that has been prepared. */
    public Layout layout() {
        return writers.values().iterator().next().layout();
    }

    /** Empty for a record that is not one of this table's, or is from before it had a key. */
    public Optional<ChunkWriter> writerFor(Change change) {
        String id = change.schema();
        ChunkWriter writer = id == null ? null : writers.get(id);
        if (writer == null
                && id != null
                && !retired.contains(id)
                && target.pipeline().state().schema(id).filter(this::isOurs).isPresent()) {
            throw new Fenced("the source has a new schema");
        }
        return Optional.ofNullable(writer);
    }

    /** Hears of the changes that follow those which are about to be written. */
    public void expect(List<Change> changes) {
        String schema = changes.isEmpty() ? null : changes.get(0).schema();
        ChunkWriter writer = schema == null ? null : writers.get(schema);
        if (writer != null) {
            writer.expect(changes.stream()
                    .takeWhile(change -> Objects.equals(change.schema(), schema))
                    .toList());
        }
    }

    /** Writes prepared changes, in their order. */
    public Written write(Connection connection, List<Change> changes, ChunkWriter.Clashes clashes) throws SQLException {
        Written written = Written.NOTHING;
        for (int from = 0, to = 0; from < changes.size(); from = to) {
            Change first = changes.get(from);
            while (to < changes.size() && Objects.equals(changes.get(to).schema(), first.schema())) {
                to++;
            }
            Optional<ChunkWriter> writer = writerFor(first);
            List<Change> alike = changes.subList(from, to);
            if (writer.isPresent()) {
                written = written.plus(writer.get().write(connection, alike, clashes));
            } else if (!retired.contains(first.schema())) {
                written = written.plus(foreign(alike));
            }
        }
        if (!written.refusals().isEmpty() && hasChanged(connection)) {
            throw new Fenced("the table has been changed, and may now take what it refused");
        }
        return written;
    }

    private Written foreign(List<Change> changes) {
        List<Refusal> refusals = changes.stream()
                .map(change -> new Change(
                        change.partition(), change.offset(), change.timestamp(), change.key(), change.value(), null))
                .map(change -> new Refusal(
                        change, null, null, "the record was not written by Tideline for this table", Failure.ROW))
                .toList();
        if (route.settings().onError() == OnError.STOP) {
            throw Pause.because(refusals.get(0).describe(), "Set on-error: reject to get past it.");
        }
        return new Written(0, 0, refusals);
    }

    private boolean isOurs(TableSchema schema) {
        return schema.table().equals(route.source());
    }

    private TableSchema newest(TableSchema fallback) {
        StateStore state = target.pipeline().state();
        return state.get(Key.TABLES.of(route.source())).map(state::schemaOf).orElse(fallback);
    }

    private boolean hasChanged(Connection connection) throws SQLException {
        describedAt = Instant.now();
        return described != null
                && !shape(described.table())
                        .equals(shape(target.database()
                                .catalog()
                                .describe(connection, described.name())
                                .orElse(null)));
    }

    /** Stands for the table's columns as they were last prepared. */
    public List<String> shape() {
        return shape(described == null ? null : described.table());
    }

    private static List<String> shape(@Nullable CatalogTable table) {
        return table == null
                ? List.of()
                : table.columns().stream()
                        .map(column -> column.name() + column.declared() + column.nullable())
                        .toList();
    }

    /** Only SQL Server can be told to drop a repeated key without a word, and never on a table of our making. */
    private boolean takesInserts(Preparation.Ready ready) throws SQLException {
        Dialect dialect = target.database().dialect();
        if (!(ready.layout().stage() instanceof Stage.Own)
                || (!ready.layout().created() && dialect.name().equals("sqlserver"))) {
            return false;
        }
        String table = dialect.quote(ready.layout().destination());
        return !target.database().read(connection -> Sql.hasRows(connection, dialect, table));
    }
}
