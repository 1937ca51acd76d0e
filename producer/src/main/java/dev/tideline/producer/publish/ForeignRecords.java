package dev.tideline.producer.publish;

import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.StateStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Notices records that someone else wrote to a table's topic, since compaction would keep one in place of the row with
 * its key. Each of our records and each marker takes one offset, so only a range that does not add up has to be read.
 */
final class ForeignRecords {
    /** @param offsets by partition, below which every record is ours or has been noticed */
    record Accounted(String topicId, List<Long> offsets) {}

    private final StateStore state;
    private final Key<Accounted> key;
    private final String topicId;
    private final List<Long> accounted;
    private final long[] lastTransaction;

    /** @param ends the topic's, from where a table that has no entry yet is watched */
    ForeignRecords(StateStore state, TableName table, Topic topic, List<Long> ends) {
        this.state = state;
        this.key = new Key<>("accounted/", Accounted.class).of(table);
        this.topicId = topic.id();
        this.accounted = new ArrayList<>(state.get(key)
                .filter(known ->
                        known.topicId().equals(topicId) && known.offsets().size() == ends.size())
                .map(Accounted::offsets)
                .orElse(ends));
        this.lastTransaction = new long[ends.size()];
        Arrays.fill(lastTransaction, -1);
    }

    /** Takes a batch's records as they were written, and returns the entry to commit with them. */
    synchronized ProducerRecord<byte[], byte[]> written(long transaction, int[] counts, Map<Integer, Long> ends) {
        ends.forEach((partition, end) -> {
            // The batches of one transaction share its marker.
            long start = accounted.get(partition) - (lastTransaction[partition] == transaction ? 1 : 0);
            if (start + counts[partition] == end) {
                accounted.set(partition, end + 1);
                lastTransaction[partition] = transaction;
            }
        });
        return entry();
    }

    synchronized boolean addsUpTo(List<Long> ends) {
        return accounted.equals(ends);
    }

    /**
     * Reads what does not add up. No batch may be on its way.
     *
     * @param found must have made its consequence durable when it returns
     */
    void look(TopicLog log, Runnable found) {
        List<Long> ends = log.pipeline().topics().offsets(log.topic(), Topics.Edge.STABLE);
        if (addsUpTo(ends)) {
            return;
        }
        List<Long> from = new ArrayList<>(log.starts());
        for (int partition = 0; partition < from.size(); partition++) {
            long known = accounted(partition);
            long end = ends.get(partition);
            // What was counted as a marker may be a record that came just before it.
            from.set(partition, known < end ? Math.max(from.get(partition), known - 1) : end);
        }
        AtomicBoolean foreign = new AtomicBoolean();
        log.read(from, ends, record -> foreign.compareAndSet(false, Records.schemaId(record) == null));
        if (foreign.get()) {
            found.run();
        }
        state.write(List.of(noticed(ends)));
    }

    private synchronized long accounted(int partition) {
        return accounted.get(partition);
    }

    private synchronized ProducerRecord<byte[], byte[]> noticed(List<Long> ends) {
        Collections.copy(accounted, ends);
        return entry();
    }

    private ProducerRecord<byte[], byte[]> entry() {
        return state.record(key, new Accounted(topicId, List.copyOf(accounted)));
    }
}
