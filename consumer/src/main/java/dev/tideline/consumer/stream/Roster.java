package dev.tideline.consumer.stream;

import dev.tideline.common.Threads;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.destination.Adoption;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Routes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables that this consumer takes, kept up to date as the producer adds some and {@code tables-from} changes. */
final class Roster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
    private static final Duration REREAD = Duration.ofSeconds(10);

    /** Each update costs a pass over all tables, and may cost a rebalance. */
    private static final Duration REST_FOR_EACH_TABLE = Duration.ofMillis(3);

    private final Target target;
    private final TableFilter filter;
    private final AtomicBoolean changed = new AtomicBoolean(true);
    private final Runnable unwatch;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("routes"));
    private volatile Routes routes;
    private volatile Map<String, Published> byTopic = Map.of();
    private Map<TableName, Pause> refused = Map.of();
    private @Nullable Routes announced;
    private List<TablePattern> awaited = List.of();
    private long updateAt = System.nanoTime();

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own errors.
    Roster(Target target, TableFilter filter) throws SQLException {
        this.target = target;
        this.filter = filter;
        this.routes = target.routes();
        this.unwatch = target.pipeline().state().watch(Key.TABLES, () -> changed.set(true));
        if (routes.rules().query() != null) {
            timer.scheduleWithFixedDelay(this::reread, REREAD.toSeconds(), REREAD.toSeconds(), TimeUnit.SECONDS);
        }
    }

    Map<String, Published> byTopic() {
        return byTopic;
    }

    /** Tables that are published and wanted, but cannot be taken as configured. */
    Map<TableName, Pause> refused() {
        return refused;
    }

    /** The configured names that are neither a wildcard nor a published table. */
    List<TablePattern> unpublished() {
        return unpublished(routes.rules().patterns()).stream()
                .filter(pattern -> filter.includes(pattern.literal()))
                .toList();
    }

    private List<TablePattern> unpublished(List<TablePattern> names) {
        List<TableState> published =
                names.isEmpty() ? List.of() : target.pipeline().state().all(Key.TABLES);
        return names.stream()
                .filter(pattern -> !pattern.isWildcard())
                .filter(pattern -> published.stream().noneMatch(table -> pattern.matches(table.table())))
                .toList();
    }

    /** Returns whether anything may have changed since the last call. Unless it is urgent, changes are gathered. */
    boolean update(boolean urgent) {
        if ((!urgent && System.nanoTime() - updateAt < 0) || !changed.getAndSet(false)) {
            return false;
        }
        StateStore state = target.pipeline().state();
        List<Published> all = Published.all(state, routes);
        Map<TableName, TableName> rivals =
                Routes.rivals(all.stream().map(Published::route).toList());
        Map<String, Published> taken = new HashMap<>();
        Map<TableName, Pause> clashing = new HashMap<>();
        for (Published table :
                all.stream().filter(each -> filter.includes(each.name())).toList()) {
            TableName rival = rivals.get(table.name());
            boolean wasFirst = rival != null
                    && Adoption.of(state, target.name(), table.route())
                            .filter(known -> known.first().table().equals(table.name()))
                            .isPresent();
            if (rival == null || wasFirst) {
                taken.put(table.topic().name(), table);
            } else {
                clashing.put(table.name(), Routes.shared(table.route(), rival));
            }
        }
        Set<TableName> routed = all.stream().map(Published::name).collect(Collectors.toSet());
        Key<TableStatus> statuses = Key.statuses(target.service());
        state.write(state.all(statuses).stream()
                .filter(status -> !routed.contains(status.table())
                        && routes.of(status.table()).isEmpty())
                .map(status -> state.record(statuses.of(status.table()), null))
                .toList());
        announceAwaited(state);
        byTopic = taken;
        refused = clashing;
        updateAt = System.nanoTime() + all.size() * REST_FOR_EACH_TABLE.toNanos();
        return true;
    }

    /** Lets {@code status} show a misspelled name, which no wait could tell from a slow producer. */
    @SuppressWarnings("ReferenceEquality") // Each reading of the list is a new object.
    private void announceAwaited(StateStore state) {
        Routes now = routes;
        awaited = unpublished(now == announced ? awaited : now.rules().patterns());
        announced = now;
        Awaited names = awaited.isEmpty()
                ? null
                : new Awaited(awaited.stream().map(TablePattern::toString).toList());
        if (!state.get(Awaited.of(target.name())).equals(Optional.ofNullable(names))) {
            state.put(Awaited.of(target.name()), names);
        }
    }

    private void reread() {
        try {
            routes = target.routes();
            changed.set(true);
        } catch (SQLException | RuntimeException e) {
            LOG.warn(
                    "Keeping the last list of tables, since target.tables-from failed: {}",
                    Trouble.of(e, target.database()).reason());
        }
    }

    @Override
    public void close() {
        unwatch.run();
        timer.shutdownNow();
    }
}
