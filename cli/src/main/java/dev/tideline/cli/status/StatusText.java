package dev.tideline.cli.status;

import static java.util.stream.Collectors.joining;

import dev.tideline.cli.command.Terminal;
import dev.tideline.common.config.Durations;
import dev.tideline.common.config.Secrets;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot for a terminal. What to do comes last, where it stays on the screen however many tables there are. */
record StatusText(Snapshot snapshot) {
    private static final int NAMED = 3;

    void print(Terminal terminal) {
        PrintWriter out = terminal.out();
        terminal.printTable(
                List.of(
                        "TABLE",
                        "TARGET",
                        "STATE",
                        "WATERMARK",
                        "CAPTURE LAG",
                        "APPLY LAG",
                        "LAST SWEEP",
                        "LAST AUDIT",
                        "REJECTS"),
                snapshot.tables().stream().map(this::row).toList());
        out.println();
        snapshot.services().forEach(service -> out.println(service.title() + ": " + describe(service)));

        Map<String, Set<String>> advice = new LinkedHashMap<>();
        for (Snapshot.Line line : snapshot.tables()) {
            Optional.ofNullable(line.audit())
                    .map(AuditLine::skipped)
                    .ifPresent(why -> advice.computeIfAbsent("not audited.\n  " + why, text -> new LinkedHashSet<>())
                            .add(line.table()));
        }
        snapshot.tables().stream()
                .filter(line -> line.reason() != null)
                .sorted(Comparator.comparing(Snapshot.Line::state))
                .forEach(line -> advice.computeIfAbsent(advice(line), text -> new LinkedHashSet<>())
                        .add(line.table()));
        snapshot.tables().stream()
                .filter(line -> line.rejects() > 0)
                .forEach(line -> advice.computeIfAbsent(
                                "the target refused some rows.\n  Next: `tideline rejects list` says which and why.",
                                text -> new LinkedHashSet<>())
                        .add(line.table()));
        advice.forEach((text, tables) -> out.printf("%n%s: %s%n", some(List.copyOf(tables)), Secrets.mask(text)));
        snapshot.gaps().forEach(gap -> out.printf("%n%s%n  Next: %s%n", gap.reason(), gap.next()));
    }

    /** The first few names, and how many more there are. */
    static String some(List<String> names) {
        String first = names.stream().limit(NAMED).collect(joining(", "));
        return names.size() > NAMED ? first + " and " + (names.size() - NAMED) + " more" : first;
    }

    private static String advice(Snapshot.Line line) {
        String where = line.culprit()
                .filter(service -> line.state() != Standing.NOT_RUNNING)
                .map(service -> " in " + service.section() + " " + service.name())
                .orElse("");
        return words(line.state()) + where + ".\n  " + line.reason()
                + (line.next() == null ? "" : "\n  Next: " + line.next());
    }

    private List<String> row(Snapshot.Line line) {
        return List.of(
                line.table(),
                Objects.toString(line.target(), "-"),
                words(line.state()),
                Objects.toString(line.watermark(), "-"),
                Durations.format(Duration.ofSeconds(line.captureLagSeconds())),
                line.target() == null ? "-" : Durations.format(Duration.ofSeconds(line.applyLagSeconds())),
                ago(line.lastSweep()),
                ago(line.lastAudit()),
                String.valueOf(line.rejects()));
    }

    private static String words(Standing state) {
        return state.toString().replace('-', ' ');
    }

    private String describe(Presence service) {
        String standby = service.standby() > 0 ? ", " + service.standby() + " on standby" : "";
        return service.active() > 0
                ? service.active() + " running" + standby
                : "not running, last at work " + ago(service.lastActive()) + standby;
    }

    private String ago(@Nullable Instant time) {
        return time == null
                ? "-"
                : Durations.format(Duration.ofSeconds(Math.max(
                                0, Duration.between(time, snapshot.at()).toSeconds()))) + " ago";
    }
}
