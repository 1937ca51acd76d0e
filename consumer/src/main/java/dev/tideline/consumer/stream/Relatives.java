package dev.tideline.consumer.stream;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/** Orders tables by the target's foreign keys: a table whose chunk clashed waits until those that it depends on catch up. */
final class Relatives {
    /** A relative that applies nothing for this long is not waited for. */
    private static final Duration STANDSTILL = Duration.ofSeconds(15);

    /** Long enough for the producer's next poll to publish the relative's side of a large change. */
    private static final Duration NEXT_POLL = Duration.ofMillis(1500);

    private static final int MANY_ROWS = 200;

    private final Target target;
    private final Supplier<Collection<Published>> tables;
    private final BooleanSupplier finishing;
    private final Map<TableName, Set<TableName>> waitsFor = new ConcurrentHashMap<>();

    Relatives(Target target, Supplier<Collection<Published>> tables, BooleanSupplier finishing) {
        this.target = target;
        this.tables = tables;
        this.finishing = finishing;
    }

    /** Upserts wait for the destination's parents, and deletes for its children. */
    Wait waitFor(TableName table, TableName destination, boolean upserts, boolean deletes, int rows)
            throws SQLException {
        Set<String> related = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Catalog.ForeignKey key : target.database()
                .read(connection -> target.database().catalog().foreignKeys(connection, destination))) {
            if (key.child().name().equals(destination.name()) ? upserts : deletes) {
                related.add((key.child().name().equals(destination.name()) ? key.parent() : key.child()).name());
            }
        }
        Set<TableName> pending = ConcurrentHashMap.newKeySet();
        for (Published other : tables.get()) {
            if (!other.name().equals(table)
                    && related.contains(target.database()
                            .dialect()
                            .fold(other.route().template().name()))) {
                pending.add(other.name());
            }
        }
        waitsFor.put(table, pending);
        return new Wait(
                table, pending, Instant.now().plus(rows > MANY_ROWS && !pending.isEmpty() ? NEXT_POLL : Duration.ZERO));
    }

    void stopWaiting(TableName table) {
        waitsFor.remove(table);
    }

    private boolean leadsTo(TableName from, TableName to, Set<TableName> seen) {
        return from.equals(to)
                || (seen.add(from)
                        && waitsFor.getOrDefault(from, Set.of()).stream().anyMatch(next -> leadsTo(next, to, seen)));
    }

    /** One table's wait. */
    final class Wait {
        private final TableName table;
        private final Set<TableName> pending;
        private final Instant notBefore;
        private final Map<TableName, Map<TopicPartition, Long>> goals = new HashMap<>();
        private final Map<TableName, Long> lags = new HashMap<>();
        private Instant moved = Instant.now();

        private Wait(TableName table, Set<TableName> pending, Instant notBefore) {
            this.table = table;
            this.pending = pending;
            this.notBefore = notBefore;
        }

        boolean isOver() {
            if (Instant.now().isBefore(notBefore) && !finishing.getAsBoolean()) {
                return false;
            }
            pending.removeIf(this::isDone);
            if (pending.isEmpty() || moved.plus(STANDSTILL).isBefore(Instant.now())) {
                stopWaiting(table);
                return true;
            }
            return false;
        }

        private boolean isDone(TableName relative) {
            StateStore state = target.pipeline().state();
            Optional<TableState> published = state.get(Key.TABLES.of(relative));
            if (published.isEmpty()
                    || state.isPaused(target.service(), relative)
                    || leadsTo(relative, table, new HashSet<>())) {
                return true;
            }
            Service source = Service.source(published.get().source());
            if (!published.get().loaded()
                    && !finishing.getAsBoolean()
                    && state.isRunning(source)
                    && !state.isPaused(source, relative)) {
                moved = Instant.now();
                return false;
            }
            long lag = target.group()
                    .lag(goals.computeIfAbsent(
                            relative,
                            name -> target.pipeline()
                                    .topics()
                                    .offsets(published.get().topic().allPartitions(), Topics.Edge.END)));
            if (!Objects.equals(lags.put(relative, lag), lag) || waitsFor.containsKey(relative)) {
                moved = Instant.now();
            }
            return lag == 0;
        }
    }
}
