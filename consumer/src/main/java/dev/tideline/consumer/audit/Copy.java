package dev.tideline.consumer.audit;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetTable;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.format.Records;
import dev.tideline.common.model.Column;
import dev.tideline.common.model.Misfit;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Run;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Lineage;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Planner;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Store;
import dev.tideline.consumer.reload.TopicPrints;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A destination as it is now, laid out for reading. Nothing here locks or changes it. */
public final class Copy {
    private static final int PAGE_ROWS = 10_000;
    private static final int CHECK_EVERY = 256;

    /** A way to read the destination's rows. */
    @FunctionalInterface
    interface Rows {
        void read(TableReader.Sink sink) throws SQLException;
    }

    private final Database database;
    private final Located table;
    private final Layout layout;

    /** The source's schema, without the added columns that the destination does not have yet. */
    private final TableSchema held;

    /** Why a record with one of those columns cannot be compared; null if there are none. */
    private final @Nullable Pause incomplete;

    private Copy(Database database, Located table, Layout layout, TableSchema held, @Nullable Pause incomplete) {
        this.database = database;
        this.table = table;
        this.layout = layout;
        this.held = held;
        this.incomplete = incomplete;
    }

    /**
     * Throws {@link Pause} if the destination cannot be compared with rows of this schema.
     *
     * @param run the run whose table it is, where each has its own
     */
    public static Copy of(Database database, Route route, @Nullable Run run, TableSchema schema) throws SQLException {
        return of(database, route, run, schema, List::of);
    }

    /**
     * The same, but leaves out a column that the source has added and the destination lacks, since a running consumer
     * adds it only with the first record that has it.
     *
     * @param published the table's schemas; is asked only if the destination does not fit the newest
     */
    static Copy of(
            Database database,
            Route route,
            @Nullable Run run,
            TableSchema schema,
            Supplier<List<TableSchema>> published)
            throws SQLException {
        return database.read(connection -> {
            Located table = Located.find(connection, database.dialect(), route.destination(run));
            if (table.table() == null) {
                throw Pause.because(
                        "Table %s does not exist.".formatted(table.name()),
                        "`tideline run --once` creates and fills it.");
            }
            try {
                return new Copy(
                        database, table, plan(connection, database, route, table, schema, schema), schema, null);
            } catch (Pause e) {
                TableSchema held = held(database, route, table.table(), schema, published.get());
                if (held.equals(schema)) {
                    throw e;
                }
                return new Copy(database, table, plan(connection, database, route, table, schema, held), held, e);
            }
        });
    }

    private static TableSchema held(
            Database database, Route route, CatalogTable table, TableSchema schema, List<TableSchema> published) {
        List<Column> columns = schema.columns().stream()
                .filter(column -> schema.key().contains(column.name())
                        || published.stream().allMatch(other -> other.names().contains(column.name()))
                        || route.excludes(column.name())
                        || route.excludes(route.settings().rename().getOrDefault(column.name(), column.name()))
                        || spellings(database, route, column.name()).stream()
                                .anyMatch(name -> table.column(name).isPresent()))
                .toList();
        return new TableSchema(schema.table(), schema.engine(), columns, schema.key());
    }

    private static Layout plan(
            Connection connection,
            Database database,
            Route route,
            Located table,
            TableSchema schema,
            TableSchema newest)
            throws SQLException {
        return Planner.plan(
                        connection,
                        TargetEngines.of(database.dialect()),
                        route.forReading(),
                        table,
                        schema,
                        new Lineage(false, schema, newest))
                .layout()
                .withComputed();
    }

    public Layout layout() {
        return layout;
    }

    /** How to read the records of each schema, by its id. Leaves out those whose key is not today's. */
    Map<String, TopicPrints> prints(List<TableSchema> schemas) throws SQLException {
        Map<String, TopicPrints> prints = new HashMap<>();
        for (TableSchema schema : schemas) {
            try {
                Layout own = schema.equals(layout.schema())
                        ? layout
                        : database.read(connection -> plan(connection, database, layout.route(), table, schema, held));
                if (names(own.key()).equals(names(layout.key()))) {
                    prints.put(Records.schemaId(schema), new TopicPrints(own, layout));
                }
            } catch (Pause e) {
                LoggerFactory.getLogger(Copy.class).debug("Records of an older schema are not compared", e);
            }
        }
        return prints;
    }

    /** By id, the schemas with an added column that the destination lacks, and what to say of that. */
    Map<String, Pause> lacking(List<TableSchema> schemas) {
        Map<String, Pause> lacking = new HashMap<>();
        List<String> absent = layout.schema().names().stream()
                .filter(name -> !held.names().contains(name))
                .toList();
        for (TableSchema schema : schemas) {
            if (incomplete != null && schema.names().stream().anyMatch(absent::contains)) {
                lacking.put(Records.schemaId(schema), incomplete);
            }
        }
        return lacking;
    }

    /**
     * The columns that one of the published schemas fed, and that nothing feeds now.
     *
     * @param published is asked only if the destination has columns beside the source's
     */
    public List<String> unfed(Supplier<List<TableSchema>> published) {
        TargetTable settings = layout.route().settings();
        Set<String> accounted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(layout.fields().stream(), layout.own().stream()).forEach(field -> accounted.add(field.name()));
        settings.exclude().forEach(name -> accounted.addAll(spellings(database, layout.route(), name)));
        List<String> others = requireNonNull(table.table()).columns().stream()
                .filter(column -> column.origin() != CatalogColumn.Origin.COMPUTED)
                .map(CatalogColumn::name)
                .filter(name -> !accounted.contains(name))
                .toList();
        if (others.isEmpty()) {
            return others;
        }
        Set<String> fed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        published.get().stream()
                .flatMap(schema -> schema.names().stream())
                .forEach(name -> fed.addAll(
                        spellings(database, layout.route(), settings.rename().getOrDefault(name, name))));
        return others.stream().filter(fed::contains).toList();
    }

    private static List<String> spellings(Database database, Route route, String column) {
        String renamed = route.settings().rename().getOrDefault(column, column);
        return List.of(column, renamed, database.dialect().fold(renamed));
    }

    boolean hasRows(Connection connection) throws SQLException {
        return Sql.hasRows(connection, database.dialect(), database.dialect().only(layout.destination()));
    }

    /** The current rows, on a connection that the caller holds. */
    Rows rows(Connection connection) {
        return sink -> layout.reader(database.dialect()).scan(connection, Condition.ALWAYS, lenient(sink));
    }

    /** The current rows, by one statement. */
    Rows rows(Pace pace) {
        return sink -> scan(layout.reader(database.dialect()), pace, sink);
    }

    /** Every row, past versions included. */
    Rows versions(Pace pace) {
        TableReader current = layout.reader(database.dialect());
        return sink -> scan(keyed(current, current.key(), Condition.ALWAYS), pace, sink);
    }

    /**
     * The current rows, by short statements where an index allows that. Between two of them no connection, lock or
     * snapshot is held.
     */
    Rows pages(Pace pace) {
        return sink -> {
            Optional<List<Integer>> order = database.read(this::indexedKey);
            if (order.isEmpty()) {
                rows(pace).read(sink);
                return;
            }
            TableReader current = layout.reader(database.dialect());
            TableReader reader = keyed(current, order.get(), current.filter());
            AtomicReference<@Nullable String[]> last = new AtomicReference<>();
            TableReader.Sink noting = lenient(row -> {
                last.set(row);
                sink.accept(row);
            });
            for (Condition rest = Condition.ALWAYS; ; pace.rest()) {
                Condition where = rest;
                if (database.read(connection -> reader.page(connection, where, PAGE_ROWS, noting)) < PAGE_ROWS) {
                    return;
                }
                @Nullable String[] row = requireNonNull(last.get());
                List<String> key = order.get().stream()
                        .flatMap(i -> Stream.ofNullable(row[i]))
                        .toList();
                if (key.size() < order.get().size()) {
                    throw Pause.because(
                            "The key of one of its rows cannot be read.", "`tideline verify` names the column.");
                }
                rest = Condition.after(database.dialect(), reader.keyFields(), key);
            }
        };
    }

    /** The key's positions in the order of an index that starts with them, if pages in that order miss no row. */
    private Optional<List<Integer>> indexedKey(Connection connection) throws SQLException {
        List<String> key = names(layout.key());
        if (key.isEmpty()
                || layout.route().settings().mode() == Mode.APPEND
                || !layout.key().stream().map(Store::field).allMatch(this::canBePagedBy)) {
            return Optional.empty();
        }
        List<String> columns = names(layout.stores());
        return database.catalog().indexes(connection, layout.destination()).stream()
                .map(index -> index.columns().stream().limit(key.size()).toList())
                .filter(leading -> leading.containsAll(key))
                .findFirst()
                .map(leading -> leading.stream().map(columns::indexOf).toList());
    }

    private boolean canBePagedBy(Field field) {
        return !field.nullable() && database.dialect().sortsAsItCompares(field.type());
    }

    private void scan(TableReader reader, Pace pace, TableReader.Sink sink) throws SQLException {
        database.read(connection -> {
            Timeouts.allowLongStatements(connection);
            long began = System.nanoTime();
            AtomicLong rows = new AtomicLong();
            return reader.scan(connection, Condition.ALWAYS, lenient(row -> {
                if (rows.incrementAndGet() % CHECK_EVERY == 0) {
                    pace.holding(Duration.ofNanos(System.nanoTime() - began));
                }
                sink.accept(row);
            }));
        });
    }

    /** Tideline cannot have written a value that it cannot read, so its row is compared with a NULL there. */
    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private static TableReader.Sink lenient(TableReader.Sink sink) {
        return new TableReader.Sink() {
            @Override
            public void accept(@Nullable String[] row) throws SQLException {
                sink.accept(row);
            }

            @Override
            public void unreadable(@Nullable String[] row, Field field, Misfit reason) throws SQLException {
                sink.accept(row);
            }
        };
    }

    private static TableReader keyed(TableReader reader, List<Integer> key, Condition filter) {
        return new TableReader(reader.dialect(), reader.from(), reader.fields(), key, filter, reader.precondition());
    }

    private static List<String> names(List<Store> stores) {
        return stores.stream().map(store -> store.field().name()).toList();
    }
}
