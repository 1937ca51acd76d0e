package dev.tideline.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that keeps rows from a target, but is no state of a table on its way there.
 *
 * @param target null unless it is one target's
 */
public record Gap(Kind kind, @Nullable String target, String reason, String next) {

    /** What is lacking. */
    public enum Kind {
        /** No fault where only other Kafka clients read the topics. */
        NO_CONSUMER,
        NOT_PUBLISHED,
        NO_TOPIC;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static Gap noConsumer() {
        return new Gap(
                Kind.NO_CONSUMER,
                null,
                "Nothing is applying the published changes, since no consumer takes these tables.",
                "Start one with `tideline consume`, unless only other Kafka clients read the topics.");
    }

    static Gap noConsumer(String target) {
        return new Gap(
                Kind.NO_CONSUMER,
                target,
                "Nothing is applying the published changes to target %s.".formatted(target),
                "Start its consumer with `tideline consume`.");
    }

    static Gap notPublished(String target, List<String> names) {
        return new Gap(
                Kind.NOT_PUBLISHED,
                target,
                "Target %s waits for %s, which no producer has begun to publish."
                        .formatted(target, StatusText.some(names)),
                "Unless a producer is only just starting, check the names in target.tables against source.tables.");
    }

    static Gap noTopic(List<String> tables) {
        return new Gap(
                Kind.NO_TOPIC,
                null,
                "Kafka no longer has the topic of %s.".formatted(StatusText.some(tables)),
                "Run `tideline produce --once` to publish it again.");
    }
}
