package dev.tideline.cli.tables;

import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.command.Terminal;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.audit.DroppedRejects;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.reject.Rejects;
import dev.tideline.consumer.reload.RejectActions;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tideline rejects}. */
@Command(
        name = "rejects",
        description = "List, retry or drop the rows that the target refused.",
        footer = "%nExample: tideline rejects retry --table dbo.CONTACTS --key '{\"id\":613}'")
public final class RejectsCommand extends ConfiguredCommand {
    private enum Action {
        LIST,
        RETRY,
        DROP
    }

    private record Line(
            String table,
            String key,
            String operation,
            @Nullable String column,
            String reason,
            boolean waiting,
            int partition,
            long offset,
            Instant at) {}

    @CommandLine.Parameters(arity = "0..1", paramLabel = "list|retry|drop", description = "Default: list.")
    private Action action = Action.LIST;

    @Option(
            names = "--key",
            paramLabel = "JSON",
            description = "Only this row, by its key as `list` shows it. May be repeated.")
    private List<String> keys = new ArrayList<>();

    @Mixin
    private TableOption tables;

    @Mixin
    private DryRunOption dryRun;

    @Mixin
    private JsonOption json;

    @Override
    protected int run(Session session) throws SQLException {
        Terminal terminal = session.terminal();
        if (action == Action.RETRY && !dryRun.isSet()) {
            return retry(session, Set.copyOf(chosen(session).keySet()));
        }
        Map<TableName, List<Reject>> chosen = chosen(session);
        List<Reject> all = chosen.values().stream().flatMap(List::stream).toList();
        if (action == Action.LIST || dryRun.isSet() || all.isEmpty()) {
            list(terminal, all);
            return action == Action.LIST && !all.isEmpty() ? 1 : 0;
        }
        Target target = PublishedTarget.open(session);
        List<Published> affected = affected(target, chosen.keySet());
        chosen.forEach((table, some) -> DroppedRejects.add(target.pipeline().state(), target.name(), table, some));
        target.rejects().remove(all);
        affected.forEach(new RejectActions(target)::tellOfDrop);
        list(terminal, all);
        terminal.err().printf("Dropped %d. `tideline replay` would try their rows again.%n", all.size());
        return 0;
    }

    /** Leaves out the tables that have none. */
    private Map<TableName, List<Reject>> chosen(Session session) {
        Pipeline pipeline = session.publishedPipeline();
        Map<TableName, List<Reject>> chosen = new LinkedHashMap<>();
        try (Rejects rejects = new Rejects(pipeline, session.config().target().name())) {
            rejects.catchUp();
            for (TableState table : tables.published(pipeline.state())) {
                chosen.put(
                        table.table(),
                        rejects.of(table.table()).stream()
                                .filter(this::isChosen)
                                .toList());
            }
        }
        chosen.values().removeIf(List::isEmpty);
        return chosen;
    }

    private int retry(Session session, Set<TableName> chosen) throws SQLException {
        Terminal terminal = session.terminal();
        if (chosen.isEmpty()) {
            list(terminal, List.of());
            return 0;
        }
        Target target = PublishedTarget.open(session);
        RejectActions actions = new RejectActions(target);
        EachTable each = new EachTable(terminal);
        Changes changes = new Changes();
        changes.converge(
                each,
                affected(target, chosen),
                Published::name,
                (table, first) -> actions.retry(table, this::isChosen));
        changes.print(terminal, json.isSet(), false);
        changes.tellRefusals(terminal);
        target.rejects().catchUp();
        each.raise(
                chosen.stream()
                                .flatMap(table -> target.rejects().of(table).stream())
                                .anyMatch(this::isChosen)
                        ? 1
                        : 0);
        return each.exitCode();
    }

    private static List<Published> affected(Target target, Set<TableName> chosen) throws SQLException {
        return PublishedTarget.tables(target, TableFilter.ALL).stream()
                .filter(table -> chosen.contains(table.name()))
                .toList();
    }

    private boolean isChosen(Reject reject) {
        return keys.isEmpty() || keys.stream().map(String::strip).anyMatch(reject.key()::equals);
    }

    private void list(Terminal terminal, List<Reject> rejects) {
        List<Line> lines = rejects.stream()
                .map(reject -> new Line(
                        reject.table().toString(),
                        reject.key(),
                        reject.delete() ? "delete" : "upsert",
                        reject.column(),
                        reject.reason(),
                        reject.waiting(),
                        reject.partition(),
                        reject.offset(),
                        reject.at().truncatedTo(ChronoUnit.SECONDS)))
                .toList();
        if (json.isSet()) {
            terminal.printJson(Map.of("rejects", lines));
        } else if (lines.isEmpty()) {
            terminal.out().println("No rejects.");
        } else {
            terminal.printTable(
                    List.of("TABLE", "KEY", "CHANGE", "COLUMN", "SINCE", "REASON"),
                    lines.stream()
                            .map(line -> List.of(
                                    line.table(),
                                    line.key(),
                                    line.operation(),
                                    Objects.toString(line.column(), ""),
                                    line.at().toString(),
                                    line.reason() + (line.waiting() ? " (waiting for another row)" : "")))
                            .toList());
        }
    }
}
