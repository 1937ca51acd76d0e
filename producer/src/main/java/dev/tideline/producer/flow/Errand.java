package dev.tideline.producer.flow;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One table's way to a goal. Only work that begins after the table has taken it up counts. */
final class Errand {
    /**
     * @param trouble null if the table caught up cleanly
     * @param unsweptSince the last sweep, if the table needs sweeps and this one was left for later
     */
    record Result(@Nullable Trouble trouble, @Nullable Instant unsweptSince) {}

    final Goal goal;
    final CompletableFuture<Result> result = new CompletableFuture<>();

    boolean takenUp;
    boolean loadsAll;
    boolean polled;
    boolean sweeping;

    @Nullable
    Instant unsweptSince;

    Errand(Goal goal) {
        this.goal = goal;
    }
}
