package dev.tideline.consumer.destination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.format.RecordReader;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Lineage;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Planner;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.write.Children;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds the published table behind a destination's name, whichever process applies it. */
public record CopiedTables(Target target) implements Children {
    /** The route whose destination this is, however the configuration spells it. */
    public static Optional<Route> routeTo(TableName table, Dialect dialect, List<Route> routes) {
        Function<TableName, String> folded =
                name -> name.parts().stream().map(dialect::fold).collect(joining("."));
        return routes.stream()
                .filter(route -> folded.apply(route.template()).equalsIgnoreCase(folded.apply(table)))
                .max(Comparator.comparing(route -> route.template().equals(table)));
    }

    @Override
    public Optional<Child> copied(TableName table) {
        Map<Route, Published> all = new HashMap<>();
        Published.all(target.pipeline().state(), target.lastRoutes()).forEach(each -> all.put(each.route(), each));
        return routeTo(table, target.database().dialect(), List.copyOf(all.keySet()))
                .map(route -> new Copied(target, requireNonNull(all.get(route)), table));
    }

    private record Copied(Target target, Published table, TableName name) implements Child {
        @Override
        public Route route() {
            return table.route();
        }

        @Override
        public boolean hasWaitingDeletes() {
            return target.rejects().of(table.name()).stream().anyMatch(reject -> reject.waiting() && reject.delete());
        }

        /** Takes whatever each of the table's own transactions takes first. */
        @Override
        public void lock(Connection connection) throws SQLException {
            Optional<Checkpoints> checkpoints = target.checkpointsIn(connection, table.route());
            if (checkpoints.isPresent()) {
                checkpoints.get().seizeAll(connection, table.topic());
            } else {
                Optional<TableName> staging = table.route().staging();
                target.engine()
                        .lock(
                                connection,
                                staging.isEmpty()
                                        ? name
                                        : Located.find(connection, dialect(), staging.get())
                                                .name());
            }
        }

        @Override
        public Layout layout(Connection connection) throws SQLException {
            TableSchema schema = target.pipeline().state().schemaOf(table.state());
            Route route = table.route().forReading().allowingDdl();
            Located found = Located.find(connection, dialect(), name);
            return Planner.plan(connection, target.engine(), route, found, schema, new Lineage(false, schema, schema))
                    .layout();
        }

        @Override
        public List<@Nullable String[]> waiting(Connection connection, boolean deletesOnly) throws SQLException {
            target.rejects().catchUp();
            List<Reject> rejects = target.rejects().of(table.name()).stream()
                    .filter(reject -> reject.waiting() && (reject.delete() || !deletesOnly))
                    .filter(reject -> reject.topicId().equals(table.topic().id()))
                    .filter(reject -> table.state().schema().equals(reject.schema()))
                    .toList();
            if (rejects.isEmpty()) {
                return List.of();
            }
            LongPredicate committed = committed(connection);
            Layout layout = layout(connection);
            RecordReader reader = new RecordReader(layout.schema());
            List<@Nullable String[]> keys = new ArrayList<>();
            for (Reject reject : rejects) {
                if (!committed.test(reject.landing())) {
                    keys.add(layout.fitKey(reader.key(reject.key().getBytes(UTF_8))));
                }
            }
            return keys;
        }

        /** A reject is removed only after the transaction that closes it, and bears that one's token until then. */
        private LongPredicate committed(Connection connection) throws SQLException {
            Optional<Checkpoints> checkpoints = target.checkpointsIn(connection, table.route());
            if (checkpoints.isEmpty()) {
                return token -> token != 0;
            }
            Set<Long> tokens = new HashSet<>();
            for (TopicPartition partition : table.topic().allPartitions()) {
                checkpoints.get().read(connection, partition).ifPresent(stored -> tokens.add(stored.token()));
            }
            return tokens::contains;
        }

        private Dialect dialect() {
            return target.database().dialect();
        }
    }
}
