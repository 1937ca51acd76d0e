package dev.tideline.consumer.reject;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.Refusal;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A refused record. Compaction keeps the record itself for as long as it is its key's newest.
 *
 * @param schema null for a record that Tideline did not write
 * @param waiting it clashes with another row, and is retried often
 * @param landing the token of the transaction that is about to make it obsolete, or 0
 */
public record Reject(
        TableName table,
        String topicId,
        int partition,
        long offset,
        String key,
        boolean delete,
        @Nullable String schema,
        @Nullable String column,
        String reason,
        boolean waiting,
        Instant at,
        long landing) {

    static Reject of(TableName table, Topic topic, Change change, Refusal refusal) {
        return new Reject(
                table,
                topic.id(),
                change.partition(),
                change.offset(),
                change.keyText(),
                change.isDelete(),
                change.schema(),
                refusal.column(),
                refusal.reason(),
                refusal.failure().isClash(),
                Instant.now(),
                0);
    }

    /** The same, holding no copy of its own of what many rejects have in common. */
    Reject sharing(TableName same) {
        UnaryOperator<@Nullable String> shared = text -> text == null ? null : text.intern();
        return new Reject(
                same,
                topicId.intern(),
                partition,
                offset,
                key,
                delete,
                shared.apply(schema),
                shared.apply(column),
                reason.intern(),
                waiting,
                at,
                landing);
    }

    Reject landingIn(long token) {
        return new Reject(table, topicId, partition, offset, key, delete, schema, column, reason, waiting, at, token);
    }

    /** Tells it from any other reject of its table, so that a late writer can never overwrite or close a newer one. */
    String id() {
        return topicId + ":" + partition + ":" + offset;
    }

    /** What a newer version must have to close it. Nothing closes a foreign record. */
    String subject() {
        return schema == null ? id() : key;
    }
}
