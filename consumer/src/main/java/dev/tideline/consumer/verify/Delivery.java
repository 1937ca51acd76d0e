package dev.tideline.consumer.verify;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Threads;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.audit.Copy;
import dev.tideline.consumer.audit.Repeats;
import dev.tideline.consumer.position.Group;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What a running pipeline carries to one table, as {@code verify} needs to know it. */
public final class Delivery {
    /** A poll, and the margin after which a late commit is read again. */
    private static final Duration CAPTURE = Duration.ofMillis(1500);

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** @param from the target's offsets at some moment, by partition number */
    private record Mark(Pipeline pipeline, Topic topic, List<Long> from) {}

    private final Supplier<Optional<Pipeline>> existing;
    private final String target;
    private final TableName table;
    private final BiConsumer<StateStore, Service> sweep;
    private @Nullable Mark mark;

    /** @param sweep has the named producer sweep the table now, and waits for that */
    public Delivery(
            Supplier<Optional<Pipeline>> existing,
            String target,
            TableName table,
            BiConsumer<StateStore, Service> sweep) {
        this.existing = existing;
        this.target = target;
        this.table = table;
        this.sweep = sweep;
    }

    /** Waits for the changes committed by now to arrive. Returns false, at once, if nothing is carrying any. Attempts count from 1. */
    boolean await(int attempt) {
        return existing.get().map(pipeline -> await(pipeline, attempt)).orElse(false);
    }

    /** Every schema that the table has been published with. */
    List<TableSchema> schemas() {
        return existing.get().map(pipeline -> pipeline.state().schemasOf(table)).orElse(List.of());
    }

    /** See {@link Repeats}. */
    long repeats(Copy copy) throws SQLException {
        Optional<Pipeline> pipeline = existing.get();
        return pipeline.isEmpty() ? 0 : Repeats.in(copy, pipeline.get(), target);
    }

    /** Hands over every record that the target can have applied since the first wait. */
    void records(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        Mark since = requireNonNull(mark);
        List<Long> ends = since.pipeline().topics().offsets(since.topic(), Topics.Edge.STABLE);
        since.pipeline().scanner().read(since.topic(), since.from(), ends, action);
    }

    private boolean await(Pipeline pipeline, int attempt) {
        StateStore state = pipeline.state();
        Optional<TableState> published = state.get(Key.TABLES.of(table));
        if (published.isEmpty() || !isAtWork(state, Service.target(target))) {
            return false;
        }
        Group group = new Group(pipeline.cluster().admin(), pipeline.names().group(target));
        if (mark == null) {
            mark = mark(pipeline, group, published.get().topic());
        }
        Service source = Service.source(published.get().source());
        if (isAtWork(state, source)) {
            Threads.pause(CAPTURE);
            // What a poll has not brought may be a hard delete, which is in flight until the next sweep.
            if (attempt == 2) {
                sweep.accept(state, source);
            }
        }
        Map<TopicPartition, Long> ends =
                pipeline.topics().offsets(published.get().topic().allPartitions(), Topics.Edge.STABLE);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (group.lag(ends) > 0 && Instant.now().isBefore(deadline) && isAtWork(state, Service.target(target))) {
            Threads.pause(Duration.ofMillis(100));
        }
        return true;
    }

    private static Mark mark(Pipeline pipeline, Group group, Topic topic) {
        List<Long> from = new ArrayList<>(pipeline.topics().offsets(topic, Topics.Edge.START));
        group.commits(topic.allPartitions())
                .forEach((partition, commit) ->
                        from.set(partition.partition(), Math.max(from.get(partition.partition()), commit.offset())));
        return new Mark(pipeline, topic, from);
    }

    private boolean isAtWork(StateStore state, Service service) {
        return state.isRunning(service) && !state.isPaused(service, table);
    }
}
