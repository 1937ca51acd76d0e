package dev.tideline.consumer.position;

import dev.tideline.common.state.Key;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.layout.Route;
import java.util.List;

/**
 * An operator has reset the offset of a partition whose table keeps every version, so records are applied a second
 * time. It is on record until an audit finds no repeats.
 *
 * @param until the offset from which records are new again
 */
public record Rewind(int partition, long until) {

    public static List<Rewind> of(StateStore state, String target, Route route) {
        return state.all(family(target, route));
    }

    /** Keeps the further end of two rewinds that overlap. */
    public void record(StateStore state, String target, Route route) {
        Key<Rewind> key = family(target, route).of(partition);
        if (state.get(key).filter(earlier -> earlier.until() > until).isEmpty()) {
            state.put(key, this);
        }
    }

    public void forget(StateStore state, String target, Route route) {
        state.put(family(target, route).of(partition), null);
    }

    private static Key<Rewind> family(String target, Route route) {
        return new Key<>("rewind/", Rewind.class).under(target).under(route.identity());
    }
}
