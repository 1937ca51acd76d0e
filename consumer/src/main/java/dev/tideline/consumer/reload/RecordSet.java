package dev.tideline.consumer.reload;

import dev.tideline.common.kafka.Topic;
import dev.tideline.consumer.reject.Reject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** Some records of one topic, by their partitions and offsets, in about two bytes each at most. */
public final class RecordSet {
    private final Topic topic;
    private final Map<Integer, Roaring64Bitmap> offsets = new HashMap<>();

    public RecordSet(Topic topic) {
        this.topic = topic;
    }

    public void add(int partition, long offset) {
        in(partition).addLong(offset);
    }

    /** Adds the records of rejects, unless they were in an earlier topic of this name. */
    public void addAll(List<Reject> rejects) {
        rejects.stream()
                .filter(reject -> reject.topicId().equals(topic.id()))
                .forEach(reject -> add(reject.partition(), reject.offset()));
    }

    /** Adds a range of each partition. */
    public void addAll(List<Long> from, List<Long> to) {
        for (int partition = 0; partition < from.size(); partition++) {
            if (from.get(partition) < to.get(partition)) {
                in(partition).addRange(from.get(partition), to.get(partition));
            }
        }
    }

    public boolean contains(int partition, long offset) {
        Roaring64Bitmap some = offsets.get(partition);
        return some != null && some.contains(offset);
    }

    /** Where to start reading each partition: at its first record in the set, or else at its end. */
    List<Long> starts(List<Long> ends) {
        return IntStream.range(0, ends.size())
                .mapToObj(partition -> in(partition).isEmpty()
                        ? ends.get(partition)
                        : in(partition).first())
                .toList();
    }

    private Roaring64Bitmap in(int partition) {
        return offsets.computeIfAbsent(partition, none -> new Roaring64Bitmap());
    }
}
