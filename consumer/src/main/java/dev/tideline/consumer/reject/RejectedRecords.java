package dev.tideline.consumer.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Pipeline;
import dev.tideline.consumer.write.Change;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Gets the records of one writer's rejects back, from memory or from their topic, a bounded page at a time. */
final class RejectedRecords {
    private static final long HELD_BYTES = 8 << 20;

    private final Topic topic;
    private final Map<String, Change> held = new HashMap<>();
    private long heldBytes;

    /** By reject, for those whose record is known to be the newest of its key that this writer has met. */
    private final Map<String, Integer> weights = new HashMap<>();

    RejectedRecords(Topic topic) {
        this.topic = topic;
    }

    void keep(Reject reject, Change change) {
        weights.put(reject.id(), change.weight());
        if (heldBytes + change.weight() <= HELD_BYTES && held.put(reject.id(), change) == null) {
            heldBytes += change.weight();
        }
    }

    void forget(Reject reject) {
        weights.remove(reject.id());
        Change dropped = held.remove(reject.id());
        heldBytes -= dropped == null ? 0 : dropped.weight();
    }

    /** Takes rejects off the front of a queue, and returns their records. Hands over those that have a newer version. */
    List<Change> page(Pipeline pipeline, Deque<Reject> wanted, Consumer<Reject> superseded) {
        weigh(
                pipeline,
                wanted.stream()
                        .filter(reject -> !weights.containsKey(reject.id()))
                        .toList());
        List<Reject> page = new ArrayList<>();
        for (long bytes = 0; bytes < OpenRejects.RETRIED_BYTES && !wanted.isEmpty(); ) {
            Reject reject = wanted.remove();
            Integer weight = weights.get(reject.id());
            if (weight == null) {
                superseded.accept(reject);
            } else {
                page.add(reject);
                bytes += weight;
            }
        }
        Map<String, Change> found = new HashMap<>();
        read(
                pipeline,
                page.stream().filter(reject -> !held.containsKey(reject.id())).toList(),
                false,
                (reject, change) -> {
                    if (change.offset() == reject.offset()) {
                        found.put(reject.key(), change);
                    }
                });
        List<Change> changes = new ArrayList<>();
        for (Reject reject : page) {
            Change change = held.containsKey(reject.id()) ? held.get(reject.id()) : found.get(reject.key());
            if (change != null) {
                changes.add(change);
            } else if (reject.delete()) {
                changes.add(tombstone(reject));
            } else {
                superseded.accept(reject);
            }
        }
        return changes;
    }

    /** Reads to the end of the topic, so that a retry can never undo a newer version. */
    private void weigh(Pipeline pipeline, List<Reject> rejects) {
        rejects.stream()
                .filter(Reject::delete)
                .forEach(reject -> weights.put(reject.id(), tombstone(reject).weight()));
        read(pipeline, rejects, true, (reject, change) -> {
            if (change.offset() == reject.offset()) {
                weights.put(reject.id(), change.weight());
            } else if (change.offset() > reject.offset()) {
                weights.remove(reject.id());
            }
        });
    }

    /** Kafka drops even a key's newest tombstone in the end. */
    private static Change tombstone(Reject reject) {
        return new Change(
                reject.partition(),
                reject.offset(),
                reject.at().toEpochMilli(),
                reject.key().getBytes(UTF_8),
                null,
                reject.schema());
    }

    /** Hands over the records with these rejects' keys, from the first reject to the last or to the topic's end. */
    private void read(Pipeline pipeline, List<Reject> rejects, boolean toEnd, BiConsumer<Reject, Change> action) {
        if (rejects.isEmpty()) {
            return;
        }
        List<Long> starts = pipeline.topics().offsets(topic, Topics.Edge.START);
        List<Long> ends = pipeline.topics().offsets(topic, Topics.Edge.END);
        List<Long> from = new ArrayList<>(ends);
        List<Long> to = new ArrayList<>(toEnd ? ends : starts);
        Map<String, Reject> byKey = new HashMap<>();
        for (Reject reject : rejects) {
            int partition = reject.partition();
            from.set(partition, Math.max(starts.get(partition), Math.min(from.get(partition), reject.offset())));
            to.set(partition, Math.min(ends.get(partition), Math.max(to.get(partition), reject.offset() + 1)));
            byKey.put(reject.key(), reject);
        }
        pipeline.scanner().read(topic, from, to, record -> {
            Change change = Change.of(record);
            Reject reject = change.schema() == null ? null : byKey.get(change.keyText());
            if (reject != null) {
                action.accept(reject, change);
            }
        });
    }
}
