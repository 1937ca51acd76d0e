package dev.tideline.cli.tables;

import dev.tideline.cli.command.Terminal;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.audit.Finding;
import dev.tideline.consumer.verify.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What {@code verify} prints. */
record VerdictReport(Map<TableName, Verdict> verdicts, Map<TableName, String> problems) {
    private record Sample(String difference, String key, List<String> columns) {}

    private record Line(
            String table,
            long rows,
            long missing,
            long extra,
            long changed,
            long unproven,
            long unreadable,
            long repeated,
            List<String> unfed,
            List<Sample> samples) {}

    List<Object> lines() {
        List<Object> lines = new ArrayList<>(compared());
        problems.forEach(
                (table, problem) -> lines.add(new TreeMap<>(Map.of("table", table.toString(), "problem", problem))));
        return lines;
    }

    void print(Terminal terminal) {
        List<Line> lines = compared();
        if (!lines.isEmpty()) {
            terminal.printTable(
                    List.of("TABLE", "ROWS", "MISSING", "EXTRA", "CHANGED"),
                    lines.stream()
                            .map(line -> List.of(
                                    line.table(),
                                    "" + line.rows(),
                                    "" + line.missing(),
                                    "" + line.extra(),
                                    "" + line.changed()))
                            .toList());
        }
        for (Line line : lines) {
            for (Sample sample : line.samples()) {
                String columns = sample.columns().isEmpty() ? "" : " (" + String.join(", ", sample.columns()) + ")";
                terminal.out().println(line.table() + " " + sample.difference() + " " + sample.key() + columns);
            }
            if (line.unreadable() > 0) {
                terminal.out()
                        .printf(
                                Locale.ROOT,
                                "%s: %,d %s not be read from the source. Correct the values, or leave them out with 'where' or 'exclude'.%n",
                                line.table(),
                                line.unreadable(),
                                line.unreadable() == 1 ? "row could" : "rows could");
            }
            if (line.repeated() > 0) {
                terminal.out()
                        .printf(
                                Locale.ROOT,
                                "%s: %,d %s repeated, as after a reset of its offsets. Delete the repeats, or run `tideline replay --rebuild --table %1$s` to empty the table and fill it from the topic.%n",
                                line.table(),
                                line.repeated(),
                                line.repeated() == 1 ? "row is" : "rows are");
            }
            if (!line.unfed().isEmpty()) {
                terminal.out()
                        .println(line.table() + ": "
                                + Finding.unfed(line.unfed()).message());
            }
        }
        long unproven = lines.stream().mapToLong(Line::unproven).sum();
        if (unproven > 0) {
            terminal.out()
                    .printf(
                            Locale.ROOT,
                            "Unproven: %,d busy %s, published with other columns than the source has now. Verify again once the producer has the same columns.%n",
                            unproven,
                            unproven == 1 ? "row" : "rows");
        }
        List<TableName> differing = verdicts.entrySet().stream()
                .filter(table -> table.getValue().differences() > 0)
                .map(Map.Entry::getKey)
                .toList();
        if (!differing.isEmpty()) {
            terminal.out()
                    .printf(
                            "%d of %d tables %s.%s%n",
                            differing.size(),
                            verdicts.size(),
                            differing.size() == 1 ? "differs" : "differ",
                            // A table whose repair was refused has been given its own next step.
                            problems.keySet().containsAll(differing)
                                    ? ""
                                    : " `tideline verify --repair` makes the target equal to the source.");
        } else if (problems.isEmpty() && verdicts.values().stream().allMatch(Verdict::isEqual)) {
            terminal.out()
                    .printf(
                            Locale.ROOT,
                            "Equal: %,d rows in %d %s.%n",
                            lines.stream().mapToLong(Line::rows).sum(),
                            lines.size(),
                            lines.size() == 1 ? "table" : "tables");
        }
    }

    private List<Line> compared() {
        List<Line> lines = new ArrayList<>();
        verdicts.forEach((table, verdict) -> lines.add(new Line(
                table.toString(),
                verdict.rows(),
                verdict.missing(),
                verdict.extra(),
                verdict.changed(),
                verdict.unproven(),
                verdict.unreadable(),
                verdict.repeated(),
                verdict.unfed(),
                verdict.samples().stream()
                        .map(sample -> new Sample(
                                sample.difference().name().toLowerCase(Locale.ROOT), sample.key(), sample.columns()))
                        .toList())));
        return lines;
    }
}
