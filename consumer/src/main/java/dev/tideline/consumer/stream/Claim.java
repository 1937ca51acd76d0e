package dev.tideline.consumer.stream;

import dev.tideline.common.kafka.DeleteHorizon;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.position.Checkpoints.Stored;
import dev.tideline.consumer.position.Commit;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.position.Handover;
import dev.tideline.consumer.position.Position;
import dev.tideline.consumer.position.Resume;
import dev.tideline.consumer.position.Rewind;
import dev.tideline.consumer.reject.OpenRejects;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to write one partition to its destination, and the transactions that use it. It ends with the first
 * failure that leaves any doubt, and the next claim reads the position afresh.
 */
final class Claim {
    private static final Logger LOG = LoggerFactory.getLogger(Claim.class);
    private static final Duration CONFIRM_WITHIN = Duration.ofSeconds(20);

    /** The work of one transaction. Returns the position that it leads to. */
    @FunctionalInterface
    interface Work {
        Position run(Connection connection) throws SQLException;
    }

    private final Target target;
    private final Destination destination;
    private final TopicPartition partition;
    private final Feed feed;
    private final @Nullable Checkpoints checkpoints;
    private final OpenRejects rejects;
    private Position position;
    private long token;

    private Claim(
            Target target,
            Destination destination,
            TopicPartition partition,
            Feed feed,
            @Nullable Checkpoints checkpoints,
            OpenRejects rejects,
            Position position,
            long token) {
        this.target = target;
        this.destination = destination;
        this.partition = partition;
        this.feed = feed;
        this.checkpoints = checkpoints;
        this.rejects = rejects;
        this.position = position;
        this.token = token;
    }

    static Claim take(Target target, Destination destination, Topic topic, TopicPartition partition, Feed feed)
            throws SQLException {
        Route route = destination.route();
        StateStore state = target.pipeline().state();
        Checkpoints checkpoints = target.checkpoints(route, true).orElse(null);
        boolean dropped = destination.forgetIfDropped(topic, false);
        Key<Handover> handoverKey = Handover.of(target.name()).of(partition);
        Optional<Handover> handover = state.get(handoverKey);
        Optional<Topic> followed = state.get(target.followed(route.source()));
        Commit found = target.group().commits(List.of(partition)).get(partition);
        boolean afresh = (dropped && !route.keepsVersions()) || (found != null && found.isForAnother(route));
        Commit commit = afresh && found != null && found.position() != null ? null : found;
        Claim claim = target.database().read(connection -> {
            target.engine().beginWriting(connection);
            Optional<Stored> stored = checkpoints == null ? Optional.empty() : checkpoints.seize(connection, partition);
            Position known = checkpoints == null
                    ? handover.flatMap(given -> given.positionAfter(found)).orElse(null)
                    : stored.filter(row -> row.destination().equals(route.identity()))
                            .map(Stored::position)
                            .orElse(null);
            Position position = resume(target.pipeline().topics(), route, topic, partition)
                    .from(
                            known,
                            checkpoints != null,
                            commit,
                            afresh || partition.partition() > 0 ? null : followed.orElse(null));
            if (route.keepsVersions() && known != null && commit != null && commit.position() == null) {
                reportRewind(target, route, partition, known, position);
            }
            OpenRejects rejects = new OpenRejects(
                    target.rejects(),
                    route,
                    topic,
                    Map.of(partition.partition(), stored.map(Stored::token).orElse(0L)));
            long token = checkpoints != null ? Checkpoints.newToken() : found == null ? 0 : found.token();
            if (checkpoints != null) {
                checkpoints.swap(
                        connection,
                        partition,
                        stored.map(Stored::token).orElse(null),
                        new Stored(route.identity(), position, token));
                connection.commit();
            }
            return new Claim(target, destination, partition, feed, checkpoints, rejects, position, token);
        });
        // An operator's offset wins only once, and an offset with no checkpoint must be safe before anything rests on
        // it.
        if (checkpoints == null || (commit != null && commit.position() == null)) {
            claim.confirm();
        } else {
            claim.announce();
        }
        if (handover.isPresent()) {
            state.put(handoverKey, null);
            state.catchUp();
        }
        if (checkpoints == null && partition.partition() == 0 && !followed.equals(Optional.of(topic))) {
            state.put(target.followed(route.source()), topic);
        }
        return claim;
    }

    /** Before the checkpoint moves back, since nothing could tell afterwards that it had. */
    private static void reportRewind(Target target, Route route, TopicPartition partition, Position was, Position now) {
        // A topic that was made again has published every row once more.
        long until = was.topicId().equals(now.topicId())
                ? was.offset()
                : target.pipeline()
                        .topics()
                        .offsets(List.of(partition), Topics.Edge.STABLE)
                        .getOrDefault(partition, 0L);
        if (now.offset() < until) {
            new Rewind(partition.partition(), until).record(target.pipeline().state(), target.name(), route);
            LOG.warn(
                    "{}: the group's offset in {} was reset, so offsets {} to {} are applied again. Its mode adds their rows a second time.",
                    route.source(),
                    partition,
                    now.offset(),
                    until - 1);
        }
    }

    private static Resume resume(Topics topics, Route route, Topic topic, TopicPartition partition) {
        return new Resume(
                route,
                topic,
                topics.offsets(List.of(partition), Topics.Edge.START).getOrDefault(partition, 0L),
                topics.offsets(List.of(partition), Topics.Edge.END).getOrDefault(partition, 0L),
                DeleteHorizon.of(topics, topic.name()).retained(),
                time -> topics.offsets(topic, time).get(partition.partition()));
    }

    Position position() {
        return position;
    }

    OpenRejects rejects() {
        return rejects;
    }

    /**
     * Runs work and moves the position in one transaction, then has the offset committed to Kafka.
     *
     * @param expected where the work is expected to lead, which saves a second write when it does
     */
    void transact(Position expected, Work work) throws SQLException {
        long next = Checkpoints.newToken();
        String table = destination.route().identity();
        try {
            position = target.database().read(connection -> {
                destination.begin(connection);
                if (checkpoints == null) {
                    destination.lock(connection);
                    token = next;
                    confirm();
                } else {
                    checkpoints.swap(connection, partition, token, new Stored(table, expected, next));
                }
                Position reached = work.run(connection);
                if (checkpoints != null && !reached.equals(expected)) {
                    checkpoints.swap(connection, partition, next, new Stored(table, reached, next));
                }
                rejects.beforeCommit(next);
                connection.commit();
                return reached;
            });
        } catch (SQLException | RuntimeException e) {
            rejects.afterRollback();
            throw e;
        }
        token = next;
        rejects.afterCommit();
        announce();
    }

    /** Fails if the checkpoint is not as this claim left it, as after a restore, or if the table is gone. */
    void audit() throws SQLException {
        boolean intact = target.database().read(connection -> {
            destination.probe(connection);
            return checkpoints == null
                    || checkpoints
                            .read(connection, partition)
                            .map(Stored::token)
                            .equals(Optional.of(token));
        });
        if (!intact) {
            throw new Fenced("the checkpoint has been changed");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A commit that fails is repeated.
    private void announce() {
        feed.commit(Commit.of(destination.route(), position, checkpoints != null, token));
    }

    private void confirm() {
        CompletableFuture<Boolean> taken = feed.commit(
                        Commit.of(destination.route(), position, checkpoints != null, token))
                .copy();
        if (!taken.completeOnTimeout(false, CONFIRM_WITHIN.toSeconds(), TimeUnit.SECONDS)
                .join()) {
            throw new Fenced("the group did not confirm the partition");
        }
    }
}
