package dev.tideline.cli.service;

import static java.util.Objects.requireNonNull;

import dev.tideline.cli.command.Terminal;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.service.TableOutcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@code --once} reports: the tables that changed or need attention, by section. */
record Summary(Map<String, List<TableOutcome>> outcomes, Duration time) {
    private record Line(
            String section,
            String table,
            long upserts,
            long deletes,
            long rejects,
            @Nullable String problem,
            @Nullable Instant unsweptSince) {}

    /** Returns the exit code. */
    int print(Terminal terminal, boolean json) {
        List<Line> lines = new ArrayList<>();
        outcomes.forEach((section, tables) -> tables.stream()
                .sorted(Comparator.comparing(table -> table.table().toString()))
                .forEach(table -> lines.add(new Line(
                        section,
                        table.table().toString(),
                        table.upserts(),
                        table.deletes(),
                        table.rejects(),
                        table.problem(),
                        table.unsweptSince()))));
        int exit = outcomes.values().stream()
                .flatMap(List::stream)
                .mapToInt(TableOutcome::exitCode)
                .max()
                .orElse(0);
        if (json) {
            terminal.printJson(Map.of("tables", lines));
        } else {
            printText(terminal, lines, exit);
        }
        // A table that the source could not give has nothing to add in the target.
        Set<String> told = new HashSet<>();
        lines.stream()
                .filter(line -> line.problem() != null)
                .filter(line -> told.add(line.table().toLowerCase(Locale.ROOT)))
                .forEach(line ->
                        terminal.err().println(Secrets.mask("tideline: " + line.table() + ": " + line.problem())));
        if (lines.stream().anyMatch(line -> line.rejects() > 0)) {
            terminal.err()
                    .println("tideline: The target refused some rows. `tideline rejects list` says which and why.");
        }
        return exit;
    }

    private void printText(Terminal terminal, List<Line> lines, int exit) {
        List<List<String>> rows = lines.stream()
                .filter(line -> line.upserts() + line.deletes() + line.rejects() > 0)
                .map(line -> List.of(
                        line.table(),
                        line.section().equals("source") ? "published" : "applied",
                        String.valueOf(line.upserts()),
                        String.valueOf(line.deletes()),
                        String.valueOf(line.rejects())))
                .toList();
        if (!rows.isEmpty()) {
            terminal.printTable(List.of("TABLE", "STEP", "UPSERTS", "DELETES", "REJECTS"), rows);
        }
        List<Line> unswept =
                lines.stream().filter(line -> line.unsweptSince() != null).toList();
        for (Line line : unswept) {
            terminal.out()
                    .printf(
                            "%s was polled but not swept; it was last swept at %s.%n",
                            line.table(), requireNonNull(line.unsweptSince()).truncatedTo(ChronoUnit.SECONDS));
        }
        if (!unswept.isEmpty()) {
            terminal.out()
                    .println(
                            "Deletes, and updates that leave the watermark alone, wait for the next sweep. Add --full to sweep now.");
        }
        long tables = lines.stream().map(Line::table).distinct().count();
        long stuck = lines.stream()
                .filter(line -> line.problem() != null)
                .map(Line::table)
                .distinct()
                .count();
        terminal.out()
                .printf(
                        Locale.ROOT,
                        "%s%d %s caught up in %.1f s%s.%n",
                        stuck > 0 ? tables - stuck + " of " : "",
                        tables,
                        tables == 1 ? "table" : "tables",
                        time.toMillis() / 1000.0,
                        remark(rows.isEmpty() && exit == 0, unswept.size()));
    }

    private static String remark(boolean unchanged, int unswept) {
        if (unswept == 0) {
            return unchanged ? "; nothing had changed" : "";
        }
        return ", %d of them not swept%s"
                .formatted(unswept, unchanged ? "; nothing had changed that a poll can see" : "");
    }
}
