package dev.tideline.producer.cdc.stream;

import dev.tideline.common.Threads;
import dev.tideline.producer.cdc.log.Connect;
import dev.tideline.producer.cdc.log.Point;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts one engine's events into inboxes, in bounded memory, and gives each change its point. */
final class Router implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    private static final long MOST_BYTES = 24 << 20;
    private static final long WORTH_A_TURN = 8 << 20;
    private static final long MOST_HELD_BYTES = 8 << 20;
    private static final long RELEASE_BYTES = 1 << 20;
    /** A batch of this many events has more behind it, so its tables wait for a larger share. */
    private static final int BACKLOG = 256;

    private static final Duration QUIET_AFTER = Duration.ofSeconds(3);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private static final class Route {
        final int number;
        final Inbox inbox;
        final List<Change> batch = new ArrayList<>();
        Point last = Point.ORIGIN;

        Route(int number, Inbox inbox) {
            this.number = number;
            this.inbox = inbox;
        }
    }

    private final Connect connect;
    private final Map<String, Route> routes = new HashMap<>();
    private final List<Route> numbered = new ArrayList<>();
    private final BooleanSupplier stopped;
    private volatile @Nullable HeldChanges held;
    private long releasedBytes;
    private Point passed = Point.ORIGIN;
    private boolean afterHeartbeat;
    private Instant busyUntil = Instant.EPOCH;

    Router(Connect connect, List<Inbox> inboxes, BooleanSupplier stopped) {
        this.connect = connect;
        this.stopped = stopped;
        inboxes.forEach(inbox -> numbered.add(new Route(numbered.size(), inbox)));
        numbered.forEach(route -> routes.put(EventTopics.of(route.inbox.table()), route));
    }

    void route(List<SourceRecord> events) {
        for (SourceRecord event : events) {
            BigInteger at = connect.position(event.sourceOffset());
            if (at != null && event.value() instanceof Struct value) {
                take(event, value, at);
            }
        }
        deliver(events.size() < BACKLOG ? 0 : WORTH_A_TURN);
    }

    /** @param worthATurn a table with no more bytes than this waiting is not woken */
    private void deliver(long worthATurn) {
        releasedBytes = 0;
        if (held != null || routes.values().stream().anyMatch(route -> !route.batch.isEmpty())) {
            busyUntil = Instant.now().plus(QUIET_AFTER);
        }
        boolean busy = busyUntil.isAfter(Instant.now());
        for (Route route : routes.values()) {
            route.inbox.add(route.batch, passed, busy);
            route.batch.clear();
            if (route.inbox.bytes() > worthATurn) {
                route.inbox.wake();
            }
        }
        awaitRoom();
    }

    /** While it reads, a connector sends a heartbeat only behind a change. So two in a row mean that it is idle. */
    private void take(SourceRecord event, Struct value, BigInteger at) {
        boolean heartbeat = event.topic().startsWith(Engine.HEARTBEATS);
        Point now = heartbeat && afterHeartbeat ? connect.idleAt(at) : Point.before(at);
        if (passed.isBefore(now)) {
            endTransaction();
            passed = now;
        }
        afterHeartbeat = heartbeat;
        Route route = routes.get(event.topic());
        if (route != null) {
            route.last = new Point(at, route.last.at().equals(at) ? route.last.changes() + 1 : 1);
            long transaction = event.sourceOffset().get("txId") instanceof Long id ? id : 0;
            add(route, route.inbox.decoder().decode(value, route.last, transaction));
        }
    }

    private void add(Route route, Change change) {
        if (held == null && change.isDelete()) {
            held = new HeldChanges(MOST_HELD_BYTES);
        }
        HeldChanges open = held;
        if (open != null && (change.isDelete() || open.holds(route.number))) {
            open.add(route.number, route.inbox.decoder().keyHash(change), change);
        } else {
            route.batch.add(change);
        }
    }

    /** Comes before {@code passed} moves on, since an inbox takes no change from behind that. */
    private void endTransaction() {
        try (HeldChanges ended = held) {
            held = null;
            if (ended != null) {
                ended.release(this::release);
            }
        }
    }

    private void release(int table, Change change) {
        numbered.get(table).batch.add(change);
        releasedBytes += change.bytes();
        if (releasedBytes > RELEASE_BYTES) {
            deliver(WORTH_A_TURN);
            if (stopped.getAsBoolean()) {
                throw new CancellationException();
            }
        }
    }

    /** A table that takes nothing is cut off, so that the others go on. It later reads the log again from its position. */
    private void awaitRoom() {
        Instant giveUp = Instant.now().plus(LONGEST_WAIT);
        while (!stopped.getAsBoolean() && inboxes().mapToLong(Inbox::bytes).sum() > MOST_BYTES) {
            Inbox fullest =
                    inboxes().max(Comparator.comparingLong(Inbox::bytes)).orElseThrow();
            if (routes.size() > 1 && giveUp.isBefore(Instant.now())) {
                LOG.debug("{} takes no changes at present, so the log is read on without it", fullest.table());
                fullest.close();
            }
            fullest.wake();
            Threads.pause(Duration.ofMillis(5));
        }
    }

    private Stream<Inbox> inboxes() {
        return routes.values().stream().map(route -> route.inbox);
    }

    @Override
    public void close() {
        HeldChanges open = held;
        if (open != null) {
            open.close();
        }
    }
}
