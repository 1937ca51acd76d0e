package dev.tideline.producer.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.format.Json;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.Point;
import dev.tideline.producer.cdc.log.Standing;
import dev.tideline.producer.cdc.stream.Change;
import dev.tideline.producer.cdc.stream.Inbox;
import dev.tideline.producer.cdc.stream.LogStream;
import dev.tideline.producer.cdc.stream.RowDecoder;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Publishes one table's changes from the log, also between the pieces of its first load.
 *
 * <p>A change is published only once queries can see its transaction. So whatever a load, sweep or lookup reads
 * afterwards is at least as new, and what they read ahead of the log is followed by the changes that lead up to it.
 */
final class LogTracker implements Tracker {
    private static final Duration SOON = Duration.ofMillis(100);
    private static final Duration SAVE_IDLE_EVERY = Duration.ofSeconds(20);

    private final Channel channel;
    private final TableName name;
    private final ChangeLog log;
    private final LogStream stream;
    private final Retention retention;
    private final Joining joining;
    private final ChangeWriter writer;
    private final Arrears arrears = new Arrears();
    private @Nullable Inbox inbox;
    private @Nullable Bookmark bookmark;
    private ChangeLog.@Nullable Mark end;
    private @Nullable Point goal;
    private @Nullable String stalled;
    private boolean sweepWanted;
    private boolean logsEveryColumn = true;
    private Instant inspectAgain = Instant.EPOCH;
    private Instant saveAgain = Instant.EPOCH;

    LogTracker(Channel channel, ChangeLog log, LogStream stream, Retention retention, StateStore state) {
        this.channel = channel;
        this.name = channel.table().name();
        this.log = log;
        this.stream = stream;
        this.retention = retention;
        this.joining = new Joining(log, channel.table().rows().schema(), state);
        this.writer = new ChangeWriter(channel, this::passed, () -> sweepWanted = true);
        this.bookmark = Bookmark.of(channel.ledger().tracker());
    }

    @Override
    public Duration prepare() throws SQLException {
        if (inbox != null && inbox.isOpen()) {
            return Duration.ZERO;
        }
        database().write(joining::enable);
        retention.join(name);
        Joining.Joined joined = database()
                .read(connection -> joining.join(connection, bookmark))
                .orElse(null);
        if (joined == null) {
            return SOON;
        }
        requireSameColumns();
        if (joined.fresh() && !List.of().equals(channel.ledger().loadedTo())) {
            wantSweep();
        }
        writer.prepare(joined.standing());
        logsEveryColumn = channel.table().rows().reader().fields().stream()
                .map(Field::name)
                .allMatch(joined.standing().logged());
        bookmark = joined.bookmark();
        save(true);
        channel.outlet().flush();
        inbox = stream.subscribe(
                name,
                new RowDecoder(
                        channel.table().rows().reader(),
                        log.connect(),
                        joined.standing().logged()),
                joined.bookmark().point());
        return Duration.ZERO;
    }

    @Override
    public boolean follow(boolean thorough, Runnable wake, Runnable sweep) throws SQLException {
        Inbox open = requireNonNull(inbox);
        if (!thorough) {
            end = null;
            goal = null;
        } else if (goal == null) {
            goal = database().read(this::findGoal).orElse(null);
        }
        Inbox.Delivery delivery = open.peek(wake);
        if (!delivery.busy()) {
            arrears.clear();
        }
        Point reached = goal;
        if (!delivery.changes().isEmpty() || thorough || inspectAgain.isBefore(Instant.now())) {
            publish(open, delivery);
        }
        if (sweepWanted) {
            sweepWanted = false;
            sweep.run();
        }
        if (!open.isOpen()) {
            return false;
        }
        stream.check();
        retention.flowing(name);
        if (thorough && (reached == null || bookmark().point().isBefore(reached))) {
            return false;
        }
        end = null;
        goal = null;
        return true;
    }

    private Optional<Point> findGoal(Connection connection) throws SQLException {
        if (end == null) {
            end = log.end(connection);
        }
        Optional<Point> point = end.point(connection);
        if (point.isPresent() && !end.isCertain()) {
            wantSweep();
        }
        return point;
    }

    /** The log is inspected after the delivery was taken, so a gap within it is seen before the position moves on. */
    private void publish(Inbox open, Inbox.Delivery delivery) throws SQLException {
        Standing standing =
                database().read(connection -> log.inspect(connection, name)).orElse(null);
        if (standing == null
                || !standing.identity().equals(bookmark().identity())
                || !standing.holds(bookmark().point())) {
            open.close();
            end = null;
            goal = null;
            return;
        }
        stalled = standing.stalled();
        inspectAgain = Instant.now().plus(stream.inspectEvery());
        List<Change> visible = delivery.changes().stream()
                .takeWhile(change -> !standing.unseen().test(change.transaction()))
                .toList();
        if (!visible.isEmpty()) {
            requireSameColumns();
            channel.outlet().begin(channel.ledger().isLoaded() ? "cdc" : Outlet.LOAD);
            try {
                writer.write(visible);
            } finally {
                open.discard(bookmark().point());
            }
        }
        if (visible.size() == delivery.changes().size()) {
            Point point = bookmark().point().orLater(delivery.reached());
            boolean quiet = standing.lastChange() != null && !point.isBefore(standing.lastChange());
            bookmark = bookmark().at(quiet ? point.orLater(standing.newest()) : point);
        }
        if (delivery.busy()) {
            arrears.note(Instant.now(), standing.newest(), bookmark().point());
        }
        save(!visible.isEmpty());
        if (channel.ledger().isLoaded() && !visible.isEmpty()) {
            channel.outlet().end(false);
        } else {
            channel.outlet().flush();
        }
    }

    /** The log would give a widened column's values with no sign that the schema is out of date. */
    private void requireSameColumns() throws SQLException {
        channel.source().requireUnchanged();
    }

    private void passed(Point point) {
        bookmark = bookmark().at(point);
        if (sweepWanted) {
            wantSweep();
        }
        save(true);
    }

    /** The debt is committed with the position that passes its cause. */
    private void wantSweep() {
        sweepWanted = true;
        channel.ledger().sweepOwed(true);
    }

    /** A filter or a computed column may depend on the clock or on another table, which leaves no trace in the log. */
    @Override
    public boolean missesNothing() {
        return logsEveryColumn && !writer.isFiltered();
    }

    @Override
    public void upserted(byte[] key, byte[] value, @Nullable String[] row) {
        writer.published(key, true);
    }

    @Override
    public void deleted(byte[] key) {
        writer.published(key, false);
    }

    @Override
    public void save(boolean now) {
        if (bookmark != null && (now || saveAgain.isBefore(Instant.now()))) {
            channel.ledger().tracker(Json.MAPPER.valueToTree(bookmark));
            saveAgain = Instant.now().plus(SAVE_IDLE_EVERY);
        }
    }

    @Override
    public Optional<String> position() {
        return Optional.ofNullable(Bookmark.of(channel.ledger().tracker()))
                .map(saved -> log.show(saved.point().at()));
    }

    @Override
    public Optional<Instant> behindSince() {
        return arrears.since(Instant.now());
    }

    @Override
    public Optional<String> stalled() {
        return Optional.ofNullable(stalled);
    }

    @Override
    public void close() {
        retention.leave(name);
        if (inbox != null) {
            inbox.close();
        }
    }

    private Bookmark bookmark() {
        return requireNonNull(bookmark);
    }

    private Database database() {
        return channel.table().rows().database();
    }
}
