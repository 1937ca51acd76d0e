package dev.tideline.cli.web;

import dev.tideline.cli.status.Snapshot;
import dev.tideline.cli.status.Standing;
import dev.tideline.common.state.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides whether a process gets on with its work. A paused table does not count against it while others flow: a
 * restart would not fix that table, and would interrupt the rest.
 */
final class Health {
    /** Long enough for a deadlock to pass, or for a standby to take over. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private final Set<Service> own;
    private final Map<String, Instant> since = new TreeMap<>();

    Health(Set<Service> own) {
        this.own = own;
    }

    /** What has been wrong in every snapshot for longer than the grace. */
    List<String> problems(Snapshot snapshot) {
        Set<String> now = new HashSet<>();
        for (Snapshot.Line line : snapshot.tables()) {
            line.culprit()
                    .filter(service -> line.state() == Standing.RETRYING && own.contains(service))
                    .ifPresent(service ->
                            now.add("%s keeps failing in the %s.".formatted(line.table(), service.section())));
        }
        for (Service service : own) {
            if (snapshot.services().stream().noneMatch(seen -> seen.service().equals(service) && seen.active() > 0)) {
                now.add("No process of %s %s is at work.".formatted(service.section(), service.name()));
            }
            List<Snapshot.Line> its = snapshot.tables().stream()
                    .filter(line -> line.state() != Standing.RETIRED)
                    .filter(line ->
                            service.name().equals(service.section().equals("source") ? line.source() : line.target()))
                    .toList();
            if (!its.isEmpty()
                    && its.stream()
                            .allMatch(line ->
                                    line.state().isStuck() && line.culprit().equals(Optional.of(service)))) {
                now.add("Every table of %s %s is stuck.".formatted(service.section(), service.name()));
            }
        }
        since.keySet().retainAll(now);
        now.forEach(problem -> since.putIfAbsent(problem, snapshot.at()));
        return since.entrySet().stream()
                .filter(entry -> entry.getValue().plus(GRACE).isBefore(snapshot.at()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
