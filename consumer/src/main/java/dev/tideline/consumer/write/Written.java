package dev.tideline.consumer.write;

import java.util.List;
import java.util.stream.Stream;

/** What became of some changes. */
public record Written(long upserts, long deletes, List<Refusal> refusals) {
    public static final Written NOTHING = new Written(0, 0, List.of());

    public long rows() {
        return upserts + deletes;
    }

    /** See {@link Refusal#withoutValues}. */
    public Written withoutValues() {
        return new Written(
                upserts, deletes, refusals.stream().map(Refusal::withoutValues).toList());
    }

    public Written plus(Written other) {
        return new Written(
                upserts + other.upserts,
                deletes + other.deletes,
                Stream.concat(refusals.stream(), other.refusals.stream()).toList());
    }
}
