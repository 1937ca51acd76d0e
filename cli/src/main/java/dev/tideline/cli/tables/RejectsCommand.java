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
        Pipeline pipeline = session.publishedPipeline();
        Rejects rejects =
                session.own(new Rejects(pipeline, session.config().target().name()));
        rejects.catchUp();
        Map<TableName, List<Reject>> chosen = new LinkedHashMap<>();
        for (TableState table : tables.published(pipeline.state())) {
            chosen.put(
                    table.table(),
                    rejects.of(table.table()).stream().filter(this::isChosen).toList());
        }
        chosen.values().removeIf(List::isEmpty);
        List<Reject> all = chosen.values().stream().flatMap(List::stream).toList();
        if (action == Action.LIST || dryRun.isSet() || all.isEmpty()) {
            list(terminal, all);
            return action == Action.LIST && !all.isEmpty() ? 1 : 0;
        }
        Target target = PublishedTarget.open(session);
        RejectActions actions = new RejectActions(target);
        List<Published> affected = PublishedTarget.tables(target, TableFilter.ALL).stream()
                .filter(table -> chosen.containsKey(table.name()))
                .toList();
        if (action == Action.DROP) {
            chosen.forEach((table, some) -> DroppedRejects.add(pipeline.state(), target.name(), table, some));
            rejects.remove(all);
            affected.forEach(actions::tellOfDrop);
            list(terminal, all);
            terminal.err().printf("Dropped %d. `tideline replay` would try their rows again.%n", all.size());
            return 0;
        }
        EachTable each = new EachTable(terminal);
        Changes changes = new Changes();
        changes.converge(each, affected, Published::name, (table, first) -> actions.retry(table, this::isChosen));
        changes.print(terminal, json.isSet(), false);
        changes.tellRefusals(terminal);
        rejects.catchUp();
        each.raise(
                chosen.keySet().stream()
                                .flatMap(table -> rejects.of(table).stream())
                                .anyMatch(this::isChosen)
                        ? 1
                        : 0);
        return each.exitCode();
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
                                    line.reason() + (line.waiting() ? " (retried unasked)" : "")))
                            .toList());
        }
    }
}
