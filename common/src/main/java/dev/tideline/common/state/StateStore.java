package dev.tideline.common.state;

import dev.tideline.common.Problem;
import dev.tideline.common.format.Json;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.CompactedMap;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The state topic, with types. */
public final class StateStore implements AutoCloseable {
    /** The version of everything that this release stores. */
    public static final int FORMAT = 1;

    private record Format(int version) {}

    private static final Key<Format> FORMAT_KEY = new Key<>("format", Format.class);

    private final CompactedMap map;
    private final Map<String, TableSchema> schemas = new ConcurrentHashMap<>();

    private StateStore(CompactedMap map) {
        this.map = map;
    }

    /** Reads the topic, which must exist. Writes nothing. */
    public static StateStore open(Cluster cluster, Topics topics) {
        StateStore store =
                new StateStore(new CompactedMap(cluster, topics, topics.names().state()));
        try {
            store.refresh();
            int version = store.get(FORMAT_KEY).map(Format::version).orElse(FORMAT);
            if (version > FORMAT) {
                throw Problem.usage(
                        "Pipeline %s is stored in format %d, and this release reads format %d. Upgrade Tideline."
                                .formatted(topics.names().pipeline(), version, FORMAT));
            }
            return store;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Records the format in a new pipeline. */
    public void initialize() {
        if (get(FORMAT_KEY).isEmpty()) {
            put(FORMAT_KEY, new Format(FORMAT));
        }
    }

    public <T> Optional<T> get(Key<T> key) {
        return Optional.ofNullable(map.get(key.text())).map(json -> Json.read(json, key.type()));
    }

    public <T> List<T> all(Key<T> family) {
        return map.under(family.text()).values().stream()
                .map(json -> Json.read(json, family.type()))
                .toList();
    }

    /** A schema is committed with its first row, so one that is absent even after catching up never existed. */
    public Optional<TableSchema> schema(String id) {
        if (!schemas.containsKey(id)) {
            if (map.get(Key.schema(id).text()) == null) {
                map.catchUp();
            }
            get(Key.schema(id)).ifPresent(schema -> schemas.put(id, schema));
        }
        return Optional.ofNullable(schemas.get(id));
    }

    public TableSchema schemaOf(TableState table) {
        return schema(table.schema())
                .orElseThrow(() ->
                        Problem.failed("The state topic lacks the schema of %s. Run `tideline produce --once --full`."
                                .formatted(table.table())));
    }

    /** Every schema that a table has been published with, in no order. */
    public List<TableSchema> schemasOf(TableName table) {
        String family = Key.schema("").text();
        return map.under(family).keySet().stream()
                .flatMap(key -> schema(key.substring(family.length())).stream())
                .filter(schema -> schema.table().equals(table))
                .toList();
    }

    /** The runs that are still kept, oldest first. */
    public List<Run> runs(TableName table) {
        return all(Key.runs(table)).stream()
                .sorted(Comparator.comparingLong(Run::id))
                .toList();
    }

    public Optional<Run> newestRun(TableName table) {
        return all(Key.runs(table)).stream().max(Comparator.comparingLong(Run::id));
    }

    public Optional<TableStatus> status(Service service, TableName table) {
        return get(Key.statuses(service).of(table));
    }

    public boolean isPaused(Service service, TableName table) {
        return status(service, table)
                .filter(status -> status.state() == TableStatus.State.PAUSED)
                .isPresent();
    }

    /** Whether some process is running this service now. */
    public boolean isRunning(Service service) {
        Instant now = Instant.now();
        return all(Key.heartbeats(service)).stream().anyMatch(beat -> beat.isActiveAt(now));
    }

    /** The record that sets an entry, or removes it if the value is null. */
    public <T> ProducerRecord<byte[], byte[]> record(Key<T> key, @Nullable T value) {
        return map.record(key.text(), value == null ? null : Json.write(value));
    }

    /** Writes outside any transaction. The entry can be read after {@link #refresh}. */
    public <T> void put(Key<T> key, @Nullable T value) {
        write(List.of(record(key, value)));
    }

    public void write(List<ProducerRecord<byte[], byte[]>> records) {
        map.write(records);
    }

    /** Runs the listener, which must be quick, whenever an entry of the family changes. Returns what stops that. */
    public Runnable watch(Key<?> family, Runnable listener) {
        return map.watch(key -> {
            if (key.startsWith(family.text())) {
                listener.run();
            }
        });
    }

    /** See {@link CompactedMap#catchUp}. */
    public void catchUp() {
        map.catchUp();
    }

    /** See {@link CompactedMap#refresh}. */
    public void refresh() {
        map.refresh();
    }

    @Override
    public void close() {
        map.close();
    }
}
