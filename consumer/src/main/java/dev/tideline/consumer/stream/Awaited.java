package dev.tideline.consumer.stream;

import dev.tideline.common.state.Key;
import java.util.List;

/** The names in a target's {@code tables} that matched no published table when its consumer last looked. */
public record Awaited(List<String> names) {
    public static Key<Awaited> of(String target) {
        return new Key<>("awaited/", Awaited.class).of(target);
    }
}
