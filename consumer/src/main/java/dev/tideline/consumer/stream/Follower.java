package dev.tideline.consumer.stream;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.config.OnError;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Position;
import dev.tideline.consumer.position.RunMark;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.reload.Reload;
import dev.tideline.consumer.stream.Feed.Chunk;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.ChunkWriter.Clashes;
import dev.tideline.consumer.write.Refusal;
import dev.tideline.consumer.write.TransactionLost;
import dev.tideline.consumer.write.Written;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Applies one claimed partition, a step at a time. */
final class Follower {

    private final Target target;
    private final Published table;
    private final Feed feed;
    private final Tally tally;
    private final Destination destination;
    private final Claim claim;
    private final ChunkSize size;
    private final @Nullable RunKeeper runs;
    private final long firstOffset;
    private long refuseBelow;
    private Chunk clashed = new Chunk(List.of(), 0);

    Follower(Target target, Published table, TopicPartition partition, Feed feed, Tally tally) throws SQLException {
        this.target = target;
        this.table = table;
        this.feed = feed;
        this.tally = tally;
        Route route = table.route();
        if (route.followsRuns() && table.topic().partitions() > 1) {
            throw Pause.setUp(
                    "Overwriting, `before`, `after`, {run} and {date} need a topic with one partition, and %s has %d."
                            .formatted(table.topic().name(), table.topic().partitions()),
                    "Set partitions: 1 in the source, or do without them.");
        }
        this.destination = new Destination(target, route, true);
        this.claim = Claim.take(target, destination, table.topic(), partition, feed);
        this.firstOffset = claim.position().offset();
        this.size = new ChunkSize(route.settings().chunk());
        StateStore state = target.pipeline().state();
        this.runs = route.followsRuns() ? new RunKeeper(state, target.database().dialect(), destination, claim) : null;
        if (!route.isDated() || claim.position().offset() > 0) {
            destination.prepare(schema());
        }
        resume();
    }

    long offset() {
        return claim.position().offset();
    }

    /** Where it began. */
    long firstOffset() {
        return firstOffset;
    }

    /** Fetches from the position again. A route that overwrites reads its topic by itself. */
    void resume() {
        if (!table.route().overwrites()) {
            feed.restart(offset());
        }
    }

    /** Applies a chunk, or a run that overwrites. Returns whether there was any. */
    boolean step() throws SQLException {
        boolean applied = (runs != null && table.route().overwrites()) ? overwrite(runs) : applyChunk();
        if (runs != null) {
            runs.closeIfOver();
        }
        return applied;
    }

    /** Whether a run is awaited that no record will announce. */
    boolean awaitsRun() {
        return table.route().overwrites() || claim.position().run().isOpen();
    }

    private boolean applyChunk() throws SQLException {
        if (!feed.hasNews()) {
            return false;
        }
        long before = Long.MAX_VALUE;
        Change first = feed.peek();
        if (runs != null && first != null) {
            Optional<Run> run = runs.runOf(first.offset());
            if (run.isPresent()) {
                runs.enter(run.get(), schema());
                before = run.get().ends().get(0);
            }
        }
        Chunk chunk = feed.take(size.rows(), first == null ? 0 : before);
        destination.expect(feed.upcoming(size.rows()));
        long started = System.nanoTime();
        try {
            apply(chunk.changes(), chunk.next(), offset() < refuseBelow ? Clashes.REFUSE : Clashes.GIVE_UP);
        } catch (ChunkWriter.ForeignKeyClash e) {
            clashed = chunk;
            throw e;
        }
        size.took(chunk.changes().size(), Duration.ofNanos(System.nanoTime() - started));
        return true;
    }

    /** Lets go of the chunk that met a foreign key, and says what to wait for. When it comes again, its clashes are kept as rejects. */
    Relatives.Wait giveWay(Relatives relatives) throws SQLException {
        feed.shut();
        List<Change> changes = clashed.changes();
        refuseBelow = clashed.next();
        clashed = new Chunk(List.of(), 0);
        return relatives.waitFor(
                table.name(),
                destination.layout().destination(),
                changes.stream().anyMatch(change -> !change.isDelete()),
                table.route().overwrites() || changes.stream().anyMatch(Change::isDelete),
                changes.size());
    }

    /** Returns how many rows landed. */
    private long apply(List<Change> changes, long next, Clashes clashes) throws SQLException {
        destination.prepare(changes);
        try {
            return commit(changes, next, connection -> destination.write(connection, changes, clashes))
                    .rows();
        } catch (SQLException e) {
            // An error at the commit, or one that ends the transaction, cannot be traced under a savepoint.
            SQLException error = e instanceof TransactionLost lost ? lost.error() : e;
            Failure failure = target.database().classify(error);
            if (!failure.isTheRows() || changes.isEmpty()) {
                throw error;
            }
            if (failure == Failure.FOREIGN_KEY && clashes == Clashes.GIVE_UP) {
                throw new ChunkWriter.ForeignKeyClash();
            }
            if (changes.size() > 1) {
                int half = changes.size() / 2;
                return apply(
                                changes.subList(0, half),
                                Math.max(offset(), changes.get(half).offset()),
                                clashes)
                        + apply(changes.subList(half, changes.size()), next, clashes);
            }
            Refusal refusal = new Refusal(changes.get(0), null, null, Sql.message(error), failure);
            refusal.stopIfTold(table.route());
            return commit(changes, next, connection -> new Written(0, 0, List.of(refusal)))
                    .rows();
        }
    }

    /** The position stays if a row was refused that no record asked for, since no reject can stand for that. */
    private Written commit(List<Change> changes, long next, Database.Work<Written> work) throws SQLException {
        Position moved = claim.position().movedTo(next);
        AtomicReference<Written> result = new AtomicReference<>(Written.NOTHING);
        // A script may commit, and must not commit a position that is ahead of its rows.
        boolean scripted = table.route().settings().upsertSql() != null
                || table.route().settings().deleteSql() != null;
        claim.transact(scripted ? claim.position() : moved, connection -> {
            Written written = work.run(connection);
            claim.rejects().settle(changes, written.refusals());
            result.set(written);
            Position reached = unrecorded(written).isPresent() ? claim.position() : moved;
            return reached.with(moved.run()
                    .plus(
                            written.rows(),
                            written.refusals().stream()
                                    .anyMatch(refusal -> !refusal.failure().isClash())));
        });
        Written written = requireNonNull(result.get());
        tally.add(table.name(), written);
        return written;
    }

    private static Optional<Refusal> unrecorded(Written written) {
        return written.refusals().stream()
                .filter(refusal -> refusal.change() == null)
                .findFirst();
    }

    private boolean overwrite(RunKeeper keeper) throws SQLException {
        Optional<Run> last = keeper.lastEnded();
        RunMark mark = claim.position().run();
        if (last.isEmpty()
                || (last.get().id() == mark.id()
                        && offset() >= last.get().ends().get(0))) {
            return false;
        }
        Pipeline pipeline = target.pipeline();
        // Records of an open transaction may belong to a run that the state does not show yet.
        long end = pipeline.topics().offsets(table.topic(), Topics.Edge.STABLE).get(0);
        pipeline.state().catchUp();
        Run run = keeper.lastEnded().orElse(last.get());
        TableState state = pipeline.state().get(Key.TABLES.of(table.name())).orElse(table.state());
        if (!state.loaded()) {
            return false;
        }
        // Only the run's own marker can lie between its last record and the end, and Kafka would count it as lag.
        long next = Math.max(run.ends().get(0), keeper.isNewest(run) ? end : 0);
        keeper.enter(run, schema());
        Reload reload = Reload.overwrite(target, destination, state, offset(), run.ends());
        Optional<Refusal> kept =
                unrecorded(commit(List.of(), next, connection -> reload.run(connection, claim.rejects())));
        if (kept.isPresent() && refuseBelow < next) {
            clashed = new Chunk(List.of(), next);
            throw new ChunkWriter.ForeignKeyClash();
        }
        if (kept.isPresent()) {
            throw Pause.because(
                    "%s keeps a row that the source lacks. %s"
                            .formatted(
                                    destination.layout().destination(),
                                    kept.get().describe()),
                    "Remove that row, or whatever keeps it there.");
        }
        return true;
    }

    /** Whether there are rejects to try again, of those that clashed or of the others. */
    boolean hasRejects(boolean waiting) {
        return (waiting || table.route().settings().onError() == OnError.REJECT)
                && claim.rejects().any(waiting);
    }

    /** Tries those that lie before an offset again, as many together as fit. Returns whether any landed. */
    boolean retry(boolean waiting, long before) throws SQLException {
        Deque<Reject> rejects = claim.rejects()
                .retriable(reject -> reject.waiting() == waiting && reject.offset() < Math.min(before, offset()));
        long landed = 0;
        while (!rejects.isEmpty()) {
            landed += apply(claim.rejects().nextRecords(target.pipeline(), rejects), offset(), Clashes.UNTANGLE);
        }
        if (landed > 0) {
            tally.retryLanded();
        }
        return landed > 0;
    }

    /** The destination's columns. If they have changed since this follower began, it is fenced. */
    List<String> shape() throws SQLException {
        destination.prepare(List.<Change>of());
        return destination.shape();
    }

    /** Notices a restore or a dropped table while nothing flows. */
    void audit() throws SQLException {
        claim.audit();
    }

    void paused() throws SQLException {
        if (runs != null) {
            runs.paused();
        }
    }

    private TableSchema schema() {
        StateStore state = target.pipeline().state();
        return state.schemaOf(state.get(Key.TABLES.of(table.name())).orElse(table.state()));
    }
}
