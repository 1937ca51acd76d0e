package dev.tideline.consumer.audit;

import dev.tideline.common.format.Json;
import dev.tideline.common.format.Records;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.reload.RecordSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The records whose rejects an operator has dropped. Their rows are meant to differ.
 *
 * @param offsets by partition
 */
public record DroppedRejects(String topicId, Map<Integer, List<Long>> offsets) {
    private static final int PER_ENTRY = 20_000;

    /** Call before the rejects are removed. Each drop has entries of its own, so that two never overwrite each other. */
    public static void add(StateStore state, String target, TableName table, List<Reject> rejects) {
        rejects.stream().collect(Collectors.groupingBy(Reject::topicId)).forEach((topicId, all) -> {
            for (int from = 0; from < all.size(); from += PER_ENTRY) {
                Map<Integer, List<Long>> offsets = all.subList(from, Math.min(all.size(), from + PER_ENTRY)).stream()
                        .collect(Collectors.groupingBy(
                                Reject::partition, Collectors.mapping(Reject::offset, Collectors.toList())));
                DroppedRejects dropped = new DroppedRejects(topicId, offsets);
                state.put(family(target, table).of(Long.toHexString(Records.hash(Json.write(dropped)))), dropped);
            }
        });
    }

    static void readInto(RecordSet records, StateStore state, String target, Published table) {
        state.all(family(target, table.name())).stream()
                .filter(dropped -> dropped.topicId().equals(table.topic().id()))
                .forEach(dropped -> dropped.offsets()
                        .forEach((partition, offsets) -> offsets.forEach(offset -> records.add(partition, offset))));
    }

    private static Key<DroppedRejects> family(String target, TableName table) {
        return new Key<>("dropped/", DroppedRejects.class).under(target).under(table);
    }
}
