package dev.tideline.consumer.audit;

import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.kafka.DeleteHorizon;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Rewind;
import dev.tideline.consumer.reload.Prints;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Counts the versions that an {@code append} or {@code history} table holds more often than they were published. */
public final class Repeats {
    private Repeats() {}

    /**
     * For {@code verify}. After compaction a version that the topic once had twice would pass for a repeat, so an
     * older topic is counted only if its offsets are known to have been reset.
     */
    public static long in(Copy copy, Pipeline pipeline, String target) throws SQLException {
        Route route = copy.layout().route();
        Optional<TableState> table = pipeline.state()
                .get(Key.TABLES.of(route.source()))
                .filter(state ->
                        pipeline.topics().describe(state.topic().name()).isPresent());
        if (table.isEmpty()
                || (Rewind.of(pipeline.state(), target, route).isEmpty()
                        && mayBeCompacted(pipeline, table.get().topic()))) {
            return 0;
        }
        return count(copy, new PublishedRows(pipeline, table.get(), copy), Pace.FULL_SPEED);
    }

    static long count(Copy copy, PublishedRows published, Pace pace) throws SQLException {
        try (RowDiffer differ = new RowDiffer()) {
            Prints prints = new Prints(copy.layout());
            copy.versions(pace).read(row -> differ.actual(Prints.bytes(prints.hash(row)), 0, RowDiffer.NO_PAYLOAD));
            published.read(pace, (change, reader) -> {
                if (!change.isDelete()) {
                    differ.expected(Prints.bytes(reader.content(change)), 0, RowDiffer.NO_PAYLOAD);
                }
            });
            AtomicLong repeats = new AtomicLong();
            differ.pairs(pair -> repeats.addAndGet(
                    pair.expected() == null ? 0 : Math.max(0, pair.actualCount() - pair.expectedCount())));
            return repeats.get();
        }
    }

    private static boolean mayBeCompacted(Pipeline pipeline, Topic topic) {
        Instant safeFrom = Instant.now()
                .minus(DeleteHorizon.of(pipeline.topics(), topic.name()).uncompacted());
        List<Long> young = pipeline.topics().offsets(topic, safeFrom);
        List<Long> ends = pipeline.topics().offsets(topic, Topics.Edge.END);
        return IntStream.range(0, ends.size()).anyMatch(p -> ends.get(p) > 0 && young.get(p) != 0);
    }
}
