package dev.tideline.producer.cdc.stream;

import dev.tideline.producer.cdc.log.Point;
import org.jspecify.annotations.Nullable;

/**
 * One row's change. With neither image it stands for a change that names no key, such as a TRUNCATE.
 *
 * @param transaction its id where the log has one, else zero
 * @param before holds the key that the row had, if the log gives one
 * @param after holds the key that the row has now, unless it was deleted
 * @param whole {@code after} holds every column exactly
 * @param bytes about how much memory it takes
 */
public record Change(
        Point point,
        long transaction,
        @Nullable String @Nullable [] before,
        @Nullable String @Nullable [] after,
        boolean whole,
        long bytes) {

    boolean isDelete() {
        return before != null && after == null;
    }
}
