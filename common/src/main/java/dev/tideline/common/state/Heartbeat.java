package dev.tideline.common.state;

import dev.tideline.common.config.TablePattern;
import dev.tideline.common.model.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sign of life from one process.
 *
 * @param role {@code active}, {@code standby}, or {@code stopped} after a clean stop
 * @param only the patterns of its {@code --table}; null if it works on every table
 */
public record Heartbeat(
        String process, String role, Instant at, @Nullable List<String> only) {
    public static final Duration EVERY = Duration.ofSeconds(4);
    public static final String ACTIVE = "active";
    public static final String STANDBY = "standby";
    public static final String STOPPED = "stopped";

    public Heartbeat(String process, String role, Instant at) {
        this(process, role, at, null);
    }

    public boolean covers(TableName table) {
        return only == null || only.stream().map(TablePattern::parse).anyMatch(pattern -> pattern.matches(table));
    }

    public boolean isActiveAt(Instant now) {
        return role.equals(ACTIVE) && at.plus(EVERY.multipliedBy(3)).isAfter(now);
    }
}
