package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.cli.check.CheckCommand;
import dev.tideline.cli.command.StopSignal;
import dev.tideline.cli.command.Terminal;
import dev.tideline.cli.demo.DemoCommand;
import dev.tideline.cli.follow.SchemaCommand;
import dev.tideline.cli.follow.TailCommand;
import dev.tideline.cli.follow.ViewsCommand;
import dev.tideline.cli.service.ConsumeCommand;
import dev.tideline.cli.service.ProduceCommand;
import dev.tideline.cli.service.RunCommand;
import dev.tideline.cli.setup.InitCommand;
import dev.tideline.cli.status.RunsCommand;
import dev.tideline.cli.status.StatusCommand;
import dev.tideline.cli.tables.PlanCommand;
import dev.tideline.cli.tables.RejectsCommand;
import dev.tideline.cli.tables.ReplayCommand;
import dev.tideline.cli.tables.VerifyCommand;
import dev.tideline.common.config.Durations;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.config.TablePattern;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.bridge.SLF4JBridgeHandler;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code tideline} program. */
@Command(
        name = "tideline",
        description = "Keeps tables in one database equal to tables in another, through Kafka.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Tideline.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            CheckCommand.class,
            PlanCommand.class,
            RunCommand.class,
            ProduceCommand.class,
            ConsumeCommand.class,
            StatusCommand.class,
            RunsCommand.class,
            VerifyCommand.class,
            ReplayCommand.class,
            RejectsCommand.class,
            TailCommand.class,
            SchemaCommand.class,
            ViewsCommand.class,
            CompletionCommand.class
        },
        footer = "%nExample: tideline demo --once%nEach command has its own --help.")
public final class Tideline implements Supplier<Terminal> {
    private static final Duration STOP_WITHIN = Duration.ofSeconds(20);

    private final Terminal terminal;

    private Tideline(Terminal terminal) {
        this.terminal = terminal;
    }

    @SuppressWarnings(
            "SystemConsoleNull") // Console.isTerminal is newer than Java 17. At worst a log gets progress bars.
    public static void main(String[] args) {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        Terminal terminal = new Terminal(
                System.getenv(), writer(System.out), writer(System.err), System.console() != null, new StopSignal());
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            terminal.stop().raise();
            Runtime.getRuntime()
                    .halt(exit.completeOnTimeout(3, STOP_WITHIN.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }));
        exit.complete(run(terminal, args));
        System.exit(exit.join());
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Terminal terminal, String... args) {
        Arrays.stream(args).forEach(Secrets::registerUrlWithin);
        try {
            return commandLine(terminal).execute(args);
        } catch (OutOfMemoryError e) {
            return Errors.report(e, terminal.err());
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
    }

    static CommandLine commandLine(Terminal terminal) {
        return new CommandLine(new Tideline(terminal))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Durations::parse)
                .registerConverter(TablePattern.class, TablePattern::parse)
                .setParameterExceptionHandler((error, given) -> Errors.usage(error, terminal.err()))
                .setExecutionExceptionHandler((error, command, parsed) -> Errors.report(error, terminal.err()));
    }

    @Override
    public Terminal get() {
        return terminal;
    }

    private static PrintWriter writer(PrintStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tideline " + Tideline.class.getPackage().getImplementationVersion()};
        }
    }
}
