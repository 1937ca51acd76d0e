package dev.tideline.consumer.reject;

import dev.tideline.common.format.Json;
import dev.tideline.common.kafka.CompactedMap;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One target's part of the rejects topic. */
public final class Rejects implements AutoCloseable {
    private static final int BATCH = 5_000;

    private final CompactedMap map;
    private final Key<Reject> family;

    public Rejects(Pipeline pipeline, String target) {
        this.map = new CompactedMap(
                pipeline.cluster(), pipeline.topics(), pipeline.names().rejects());
        this.family = new Key<>("", Reject.class).under(target);
    }

    /** Waits until all that was written before this call can be read. */
    public void catchUp() {
        map.catchUp();
    }

    public List<Reject> of(TableName table) {
        return map.under(family.under(table).text()).values().stream()
                .map(json -> Json.read(json, Reject.class).sharing(table))
                .sorted(Comparator.comparingInt(Reject::partition).thenComparingLong(Reject::offset))
                .toList();
    }

    public int count(TableName table) {
        return map.under(family.under(table).text()).size();
    }

    void put(Stream<Reject> rejects) {
        write(rejects.map(reject -> map.record(key(reject), Json.write(reject))));
    }

    public void remove(Collection<Reject> rejects) {
        write(rejects.stream().map(reject -> map.record(key(reject), null)));
    }

    private void write(Stream<ProducerRecord<byte[], byte[]>> records) {
        List<ProducerRecord<byte[], byte[]>> batch = new ArrayList<>();
        records.forEachOrdered(record -> {
            if (batch.add(record) && batch.size() == BATCH) {
                map.write(batch);
                batch.clear();
            }
        });
        map.write(batch);
    }

    private String key(Reject reject) {
        return family.under(reject.table()).of(reject.id()).text();
    }

    @Override
    public void close() {
        map.close();
    }
}
