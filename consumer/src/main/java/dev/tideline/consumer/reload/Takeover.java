package dev.tideline.consumer.reload;

import dev.tideline.common.db.Failure;
import dev.tideline.common.kafka.Topic;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.position.Checkpoints.Stored;
import dev.tideline.consumer.position.Commit;
import dev.tideline.consumer.position.Handover;
import dev.tideline.consumer.position.Position;
import dev.tideline.consumer.position.RunMark;
import dev.tideline.consumer.reject.OpenRejects;
import dev.tideline.consumer.write.Written;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Lets a command write a table beside a running service. Its one transaction seizes the checkpoint of every partition,
 * so the service waits for it, finds itself fenced, and goes on from wherever the command left off.
 */
public final class Takeover {
    private static final Duration LOCK_PATIENCE = Duration.ofMinutes(2);

    /** What a command does while it holds the table. */
    @FunctionalInterface
    public interface Work {
        Written run(Connection connection, Takeover held) throws SQLException;
    }

    private final Map<Integer, Position> positions;
    private final OpenRejects rejects;
    private final Topic topic;
    private boolean moved;

    private Takeover(Topic topic, Map<Integer, Position> positions, OpenRejects rejects) {
        this.topic = topic;
        this.positions = positions;
        this.rejects = rejects;
    }

    /** The next offset that the target would apply in a partition; 0 if that is not known. */
    public long offset(int partition) {
        Position position = positions.get(partition);
        return position == null || !position.topicId().equals(topic.id()) ? 0 : position.offset();
    }

    public OpenRejects rejects() {
        return rejects;
    }

    void moveTo(List<Long> offsets) {
        moved = true;
        for (int partition = 0; partition < offsets.size(); partition++) {
            Position before = positions.get(partition);
            positions.put(
                    partition,
                    Position.at(topic, offsets.get(partition)).with(before == null ? RunMark.NONE : before.run()));
        }
    }

    /** The destination has been prepared. A dry run is rolled back, and tells nobody. */
    public static Written run(Target target, Destination destination, Topic topic, boolean dryRun, Work work)
            throws SQLException {
        Checkpoints checkpoints =
                dryRun ? null : target.checkpoints(destination.route(), true).orElse(null);
        Instant deadline = Instant.now().plus(LOCK_PATIENCE);
        while (true) {
            try {
                return target.database()
                        .read(connection -> once(connection, target, destination, topic, checkpoints, dryRun, work));
            } catch (SQLException e) {
                if (target.database().classify(e) != Failure.CONTENTION
                        || Instant.now().isAfter(deadline)) {
                    throw e;
                }
            }
        }
    }

    private static Written once(
            Connection connection,
            Target target,
            Destination destination,
            Topic topic,
            @Nullable Checkpoints checkpoints,
            boolean dryRun,
            Work work)
            throws SQLException {
        Route route = destination.route();
        destination.begin(connection);
        target.engine().allowLongTransaction(connection);
        Map<Integer, Long> tokens = new HashMap<>();
        Map<Integer, Position> positions = new HashMap<>();
        if (checkpoints == null && !dryRun) {
            destination.lock(connection);
        }
        Map<TopicPartition, Commit> commits =
                checkpoints == null ? target.group().commits(topic.allPartitions()) : Map.of();
        for (TopicPartition partition : topic.allPartitions()) {
            Optional<Stored> stored = checkpoints == null ? Optional.empty() : checkpoints.seize(connection, partition);
            tokens.put(partition.partition(), stored.map(Stored::token).orElse(0L));
            stored.filter(row -> row.destination().equals(route.identity()))
                    .map(Stored::position)
                    .or(() -> Optional.ofNullable(commits.get(partition))
                            .filter(commit -> !commit.isForAnother(route))
                            .map(Commit::position))
                    .ifPresent(position -> positions.put(partition.partition(), position));
        }
        Takeover held = new Takeover(topic, positions, new OpenRejects(target.rejects(), route, topic, tokens));
        Written written = work.run(connection, held);
        if (dryRun) {
            return written;
        }
        long token = Checkpoints.newToken();
        for (Map.Entry<Integer, Position> entry : positions.entrySet()) {
            long before = tokens.getOrDefault(entry.getKey(), 0L);
            if (checkpoints != null) {
                checkpoints.swap(
                        connection,
                        topic.partition(entry.getKey()),
                        before == 0 ? null : before,
                        new Stored(route.identity(), entry.getValue(), token));
            }
        }
        held.rejects.beforeCommit(token);
        connection.commit();
        held.rejects.afterCommit();
        Handover.tell(
                target.pipeline().state(),
                target.name(),
                topic,
                held.moved && checkpoints == null ? positions : Map.of(),
                commits);
        return written;
    }
}
