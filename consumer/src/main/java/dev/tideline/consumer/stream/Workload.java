package dev.tideline.consumer.stream;

import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Route;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the audit needs to know of a consumer's lanes. For the polling thread. */
record Workload(Target target, Collection<Lane> lanes, Collection<Published> tables) {
    /** A record that has waited for less than this is simply on its way. */
    private static final long BACKLOG_MILLIS = 3_000;

    /** Whoever holds a table's first partition audits it, unless that is stuck and has its own reason to give. */
    static Set<Route> audited(Lanes lanes) {
        return lanes.all().entrySet().stream()
                .filter(held ->
                        held.getKey().partition() == 0 && held.getValue().trouble() == null)
                .map(held -> held.getValue().table().route())
                .collect(Collectors.toSet());
    }

    boolean isWriting() {
        return lanes.stream().anyMatch(Lane::isBusy);
    }

    /** Whether a first load or a backlog is being applied. */
    boolean hasBacklog() {
        long old = System.currentTimeMillis() - BACKLOG_MILLIS;
        return tables.stream().anyMatch(this::isLoading)
                || lanes.stream()
                        .filter(lane -> lane.trouble() == null)
                        .flatMap(lane -> Stream.ofNullable(lane.feed().peek()))
                        .anyMatch(waiting -> waiting.timestamp() < old);
    }

    private boolean isLoading(Published table) {
        StateStore state = target.pipeline().state();
        Service source = Service.source(table.state().source());
        return !table.state().loaded() && !state.isPaused(source, table.name()) && state.isRunning(source);
    }
}
