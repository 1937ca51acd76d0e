package dev.tideline.cli.follow;

import static java.util.stream.Collectors.joining;

import dev.tideline.cli.broker.EmbeddedKafka;
import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.command.Terminal;
import dev.tideline.common.Problem;
import dev.tideline.common.model.Column;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tideline schema}. */
@Command(
        name = "schema",
        description = "Print a published table's columns, or what another tool needs to read its topic.",
        footer = "%nExample: tideline schema --table dbo.CONTACTS --for flink")
public final class SchemaCommand extends ConfiguredCommand {
    private enum Tool {
        CONNECT,
        FLINK,
        KSQLDB
    }

    private record Described(
            String table, String topic, String id, String engine, List<String> key, List<Column> columns) {}

    @Option(names = "--for", paramLabel = "TOOL", description = "connect, flink or ksqldb.")
    private @Nullable Tool tool;

    @Mixin
    private TableOption tables;

    @Mixin
    private JsonOption json;

    @Override
    protected int run(Session session) {
        Terminal terminal = session.terminal();
        StateStore state = session.publishedPipeline().state();
        List<TableState> selected = tables.published(state);
        if (selected.isEmpty()) {
            throw Problem.usage("No table has been published yet. Run `tideline produce --once` first.");
        }
        Path login = session.config().kafka().isEmpty()
                ? EmbeddedKafka.clientFile(session.config().dataDir())
                : null;
        if (login != null && (tool == Tool.CONNECT || tool == Tool.KSQLDB)) {
            terminal.err()
                    .printf(
                            "tideline: The embedded broker's address and login are in %s. Add them to the %s.%n",
                            login,
                            tool == Tool.CONNECT
                                    ? "worker's properties, once as they are and once with the prefix `consumer.`"
                                    : "server's properties");
        }
        if (tool == Tool.CONNECT) {
            if (selected.size() > 1) {
                throw Problem.usage("A connector's converters hold the schema of one table. Name it with --table.");
            }
            TableSchema schema = state.schemaOf(selected.get(0));
            Map<String, String> settings =
                    ConnectSettings.of(schema, selected.get(0).topic().name());
            List<String> inexact = ConnectSettings.inexact(schema);
            if (!inexact.isEmpty()) {
                terminal.err()
                        .printf(
                                "tideline: %s: Connect reads NaN and infinities as 0 in %s. If the source has such values, cast those columns to text in a `query`, or take them out of the printed schema.%n",
                                schema.table(), String.join(", ", inexact));
            }
            if (json.isSet()) {
                terminal.printJson(settings);
            } else {
                terminal.out().print(ConnectSettings.asProperties(settings));
            }
        } else if (tool != null) {
            if (json.isSet()) {
                throw Problem.usage("Flink and ksqlDB take SQL, not JSON. Leave out --json.");
            }
            Map<String, String> client =
                    StreamingSql.flinkClient(session.cluster().properties(), login);
            terminal.out()
                    .print(selected.stream()
                            .map(table -> tool == Tool.FLINK
                                    ? StreamingSql.flink(
                                            state.schemaOf(table), table.topic().name(), client)
                                    : StreamingSql.ksqlDb(
                                            state.schemaOf(table), table.topic().name()))
                            .collect(joining("\n")));
        } else {
            print(
                    terminal,
                    selected.stream()
                            .map(table -> describe(table, state.schemaOf(table)))
                            .toList());
        }
        return 0;
    }

    private static Described describe(TableState table, TableSchema schema) {
        return new Described(
                table.table().toString(),
                table.topic().name(),
                table.schema(),
                schema.engine(),
                schema.key(),
                schema.columns());
    }

    private void print(Terminal terminal, List<Described> described) {
        if (json.isSet()) {
            terminal.printJson(Map.of("tables", described));
            return;
        }
        for (Described table : described) {
            terminal.out().printf("%s: topic %s, schema %s%n", table.table(), table.topic(), table.id());
            terminal.printTable(
                    List.of("COLUMN", "SOURCE TYPE", "KIND", "NULL", "KEY"),
                    table.columns().stream()
                            .map(column -> List.of(
                                    column.name(),
                                    column.type().declared(),
                                    column.type().kind().name().toLowerCase(Locale.ROOT),
                                    column.nullable() ? "yes" : "no",
                                    table.key().contains(column.name())
                                            ? String.valueOf(table.key().indexOf(column.name()) + 1)
                                            : ""))
                            .toList());
            terminal.out().println();
        }
    }
}
