package dev.tideline.cli.setup;

import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.command.Terminal;
import dev.tideline.common.Problem;
import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Database;
import dev.tideline.common.model.TableName;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tideline init}. */
@Command(
        name = "init",
        description = "Read the source, and write a first configuration.",
        footer = {
            "%nExample: tideline init --source-user sync --target-user loader \\",
            "           --source 'jdbc:sqlserver://db1;databaseName=crm' \\",
            "           --target jdbc:oracle:thin:@//db2:1521/ERP"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class InitCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The file to write. Default: tideline.yaml.")
    private Path file = Path.of("tideline.yaml");

    @Option(names = "--source", required = true, paramLabel = "URL", description = "The source's JDBC URL.")
    private String sourceUrl;

    @Option(names = "--target", required = true, paramLabel = "URL", description = "The target's JDBC URL.")
    private String targetUrl;

    @Option(names = "--source-user", paramLabel = "NAME", description = "Default: the URL's, or SOURCE_USER.")
    private @Nullable String sourceUser;

    @Option(names = "--target-user", paramLabel = "NAME", description = "Default: the URL's, or TARGET_USER.")
    private @Nullable String targetUser;

    @Option(
            names = "--source-password",
            paramLabel = "TEXT",
            arity = "0..1",
            interactive = true,
            description = "Asked for if no text follows. Default: the URL's, or SOURCE_PASSWORD. It is never written.")
    private @Nullable String sourcePassword;

    @Option(
            names = "--target-password",
            paramLabel = "TEXT",
            arity = "0..1",
            interactive = true,
            description = "The same, or TARGET_PASSWORD.")
    private @Nullable String targetPassword;

    @Option(names = "--pipeline", paramLabel = "NAME", description = "Default: the source database's name.")
    private @Nullable String pipeline;

    @Mixin
    private TableOption tables;

    @Override
    public Integer call() throws SQLException {
        Terminal terminal = Terminal.of(spec);
        if (Files.exists(file)) {
            throw Problem.usage(
                    file + " exists already, and is left as it is. Remove it, or name another file with -c FILE.");
        }
        if (pipeline != null && !pipeline.equals(topicSafe(pipeline))) {
            throw Problem.usage(
                    "--pipeline becomes part of Kafka's names. Use up to 64 letters, digits, - and _, and do not start with _.");
        }
        Address source = address("source", sourceUrl, terminal.env()).as(sourceUser, sourcePassword);
        Address target = address("target", targetUrl, terminal.env()).as(targetUser, targetPassword);

        Draft draft;
        List<Guess> guesses;
        try (Database database = openSource(source)) {
            guesses = database.read(connection -> guesses(database.catalog(), connection));
            draft = new Draft(pipeline != null ? pipeline : database.read(InitCommand::nameOf), terminal.env());
        }
        draft.source(source, guesses);
        ExistingTables tried = ExistingTables.of(target, guesses, terminal);
        draft.target(tried.address(), guesses, tried.undecided().keySet());
        try {
            Files.writeString(file, draft.text(), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw Problem.usage("Cannot write %s (%s). Check that its folder exists and may be written."
                    .formatted(file, e.getClass().getSimpleName()));
        }
        report(terminal.out(), guesses, draft, tried);
        return 0;
    }

    private static Address address(String section, String url, Map<String, String> env) {
        Address typed = Address.parse("--" + section, url);
        String prefix = section.toUpperCase(Locale.ROOT);
        return typed.as(env.get(prefix + "_USER"), env.get(prefix + "_PASSWORD"))
                .as(typed.user(), typed.password());
    }

    private static Database openSource(Address source) {
        try {
            return Database.open("source", source.database());
        } catch (Problem e) {
            throw e.isUsage()
                    ? Problem.usage(
                            e.getMessage() + " Here they are given by --source-user, SOURCE_PASSWORD and --source.")
                    : e;
        }
    }

    private List<Guess> guesses(Catalog catalog, Connection connection) throws SQLException {
        List<TableName> names = catalog.tables(connection, null).stream()
                .filter(table -> !table.view()
                        && !table.name().name().toLowerCase(Locale.ROOT).startsWith("tideline_"))
                .map(Catalog.Listed::name)
                .sorted(Comparator.comparing(TableName::toString))
                .toList();
        if (names.isEmpty()) {
            throw Problem.usage(
                    "The login sees no table in the source. Check the database named in --source, and the login's rights.");
        }
        List<Guess> guesses = new ArrayList<>();
        for (TableName name : tables.filter().select(names, table -> table)) {
            Optional<CatalogTable> table = catalog.describe(connection, name);
            if (table.isPresent()) {
                List<String> columns =
                        table.get().columns().stream().map(CatalogColumn::name).toList();
                guesses.add(Guess.of(
                        table.get(),
                        table.get().primaryKey().isEmpty() ? catalog.indexes(connection, name) : List.of(),
                        catalog.rowSecurity()
                                .ofTable(connection, name, columns, false)
                                .orElse(null)));
            }
        }
        return guesses;
    }

    private static String nameOf(Connection connection) throws SQLException {
        String name = Optional.ofNullable(connection.getCatalog())
                .orElse(connection.getMetaData().getUserName());
        return topicSafe(Objects.toString(name, "").toLowerCase(Locale.ROOT));
    }

    private static String topicSafe(String name) {
        String safe = name.replaceAll("[^\\w-]+", "-").replaceFirst("^_+", "");
        return safe.isEmpty() ? "main" : safe.substring(0, Math.min(64, safe.length()));
    }

    private void report(PrintWriter out, List<Guess> guesses, Draft draft, ExistingTables target) {
        long polled =
                guesses.stream().filter(table -> table.watermark() != null).count();
        out.printf(
                "Wrote %s with %d %s: %d polled by a watermark, %d compared.%n",
                file, guesses.size(), guesses.size() == 1 ? "table" : "tables", polled, guesses.size() - polled);
        for (Guess table : guesses) {
            String undecided = target.undecided().get(table.table());
            if (undecided != null) {
                out.printf(
                        "%s has no key, and %s, so it is not loaded until you choose. Name a `key` in the source, or set in the target `mode: append`, which keeps those rows, `mode: overwrite`, which removes them, or another `table` with one of these modes.%n",
                        table.table(), undecided);
            } else if (table.key().isEmpty() && target.address().url().startsWith("jdbc:")) {
                out.printf(
                        "%s has no key, so its mode is overwrite: it replaces all rows of the target's table.%n",
                        table.table());
            }
            if (table.paused() != null) {
                out.printf("%s: %s%n", table.table(), table.paused());
            }
            if (!table.masked().isEmpty()) {
                out.printf(
                        "%s: left out %s, whose values are masked for this login.%n",
                        table.table(), String.join(", ", table.masked()));
            }
            if (!table.uncarried().isEmpty()) {
                out.printf(
                        "%s: left out %s, whose type Tideline cannot carry.%n",
                        table.table(), String.join(", ", table.uncarried()));
            }
        }
        target.triggers().forEach(out::println);
        if (!draft.unset().isEmpty()) {
            out.printf("The file holds no password. Set %s in the environment.%n", String.join(" and ", draft.unset()));
        }
        String option = file.equals(Path.of("tideline.yaml")) ? "" : " -c " + file;
        out.printf("Next: `tideline check%s`, then `tideline run%1$s`.%n", option);
    }
}
