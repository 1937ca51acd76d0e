package dev.tideline.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tideline.common.state.TableStatus;
import java.util.Locale;

/** A table's state on its way to one target, in rising order of concern. */
public enum Standing {
    RETIRED,
    IDLE,
    LOADING,
    BEHIND,
    BLOCKED,
    NOT_RUNNING,
    UNAUDITED,
    DIFFERS,
    RETRYING,
    STALLED,
    PAUSED;

    static Standing of(TableStatus.State state) {
        return valueOf(state.name());
    }

    public boolean isStuck() {
        return compareTo(RETRYING) >= 0;
    }

    /** Whether it comes from the audit. */
    public boolean doubtsRows() {
        return this == UNAUDITED || this == DIFFERS;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
