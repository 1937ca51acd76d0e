package dev.tideline.consumer.audit;

import java.time.Duration;

/** How an audit gives way to other work. Either method may throw {@link Postponed}. */
interface Pace {
    Pace FULL_SPEED = () -> {};

    /** Called often while no connection is held. May wait. */
    void rest();

    /** Called often during a statement that has held its connection for this long. Never waits. */
    default void holding(Duration time) {
        rest();
    }

    /** How long it has waited so far, which is no part of an audit's cost. */
    default Duration rested() {
        return Duration.ZERO;
    }
}
