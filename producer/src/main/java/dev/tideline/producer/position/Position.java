package dev.tideline.producer.position;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Service;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The producer's own entry for one table in the state topic.
 *
 * @param loadedTo while a load in key order goes on, the last key that it published, or nothing at its start
 * @param sweepOwed the topic is known or likely to differ from the source, whatever the schedule says
 * @param skipped why rows could not be published, by key
 * @param moreSkipped there were more such rows than {@code skipped} has room for
 * @param tracker whatever the table's kind of capture needs
 */
public record Position(
        TableName table,
        Basis basis,
        boolean loaded,
        @Nullable List<String> loadedTo,
        boolean sweepOwed,
        Swept swept,
        Map<String, String> skipped,
        boolean moreSkipped,
        @Nullable JsonNode tracker) {

    public static Key<Position> all(Service service) {
        return new Key<>("position/", Position.class).under(service);
    }

    public Position owingSweep() {
        return new Position(table, basis, loaded, loadedTo, true, swept, skipped, moreSkipped, tracker);
    }

    /**
     * The last sweep or, before any, the load.
     *
     * @param clean the digest of the source and the topic's ends when the two were last found equal
     */
    public record Swept(Instant at, long millis, @Nullable String clean) {}
}
