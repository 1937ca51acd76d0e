package dev.tideline.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.tideline.cli.Tideline;
import dev.tideline.cli.broker.EmbeddedKafka;
import dev.tideline.cli.broker.Loopback;
import dev.tideline.cli.command.StopSignal;
import dev.tideline.cli.command.Terminal;
import dev.tideline.common.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tideline demo}. It runs the real commands on a configuration of its own, in a folder that it removes. */
@Command(
        name = "demo",
        description = "Run the whole pipeline on embedded parts, then prove both sides equal.",
        footer = "%nExample: tideline demo --once")
public final class DemoCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--once", description = "Make one round of changes and exit, instead of going on until Ctrl-C.")
    private boolean once;

    @Override
    public Integer call() throws IOException, SQLException {
        Terminal terminal = Terminal.of(spec);
        terminal.out().print("""
                Tideline demo. Nothing is installed, and nothing is left behind.
                  Source  H2 in SQL Server mode, standing in for SQL Server
                  Kafka   a real broker, inside this process
                  Target  H2 in Oracle mode, standing in for Oracle
                """);
        terminal.out().flush();
        Path folder = Files.createTempDirectory("tideline-demo");
        Path dataDir = folder.resolve(".tideline");
        // The broker is held open here, so that it outlives each of the commands.
        try (DemoDatabases databases = new DemoDatabases();
                EmbeddedKafka broker = EmbeddedKafka.open(dataDir);
                InputStream yaml = requireNonNull(DemoCommand.class.getResourceAsStream("tideline.yaml"))) {
            Path file = folder.resolve("tideline.yaml");
            Files.copy(yaml, file);
            String page = Loopback.address(Loopback.freePort());
            terminal.out().printf("  Page    http://%s/ (the broker is at %s)%n", page, broker.bootstrapServers());
            terminal.out().printf("  Login   %s, for other Kafka tools%n%n", EmbeddedKafka.clientFile(dataDir));
            Map<String, String> env = Map.of(
                    "DEMO_SOURCE", databases.sourceUrl(), "DEMO_TARGET", databases.targetUrl(), "DEMO_HTTP", page);
            return show(
                    terminal,
                    databases,
                    (stop, command) -> Tideline.run(
                            new Terminal(env, terminal.out(), terminal.err(), terminal.interactive(), stop),
                            Stream.concat(command.stream(), Stream.of("-c", file.toString()))
                                    .toArray(String[]::new)));
        } finally {
            Utils.delete(folder.toFile());
        }
    }

    private int show(Terminal terminal, DemoDatabases databases, BiFunction<StopSignal, List<String>, Integer> tideline)
            throws SQLException {
        PrintWriter out = terminal.out();
        StopSignal stopService = new StopSignal();
        out.println("$ tideline run");
        CompletableFuture<Integer> service = CompletableFuture.supplyAsync(
                () -> tideline.apply(stopService, List.of("run")),
                task -> Threads.named("demo").newThread(task).start());
        try {
            LiveChanges changes =
                    new LiveChanges(databases, out, () -> terminal.stop().isRaised() || service.isDone());
            changes.awaitLoad();
            out.println(once ? "\nChanging the source:" : "\nChanging the source until you press Ctrl-C:");
            int round = 1;
            do {
                changes.round(round++);
            } while (!once && !service.isDone() && !terminal.stop().await(Duration.ofSeconds(2)));
        } finally {
            stopService.raise();
            service.join();
        }
        int exit = service.join();
        if (exit == 0 && terminal.stop().isRaised()) {
            out.println("\n$ tideline run --once --full");
            exit = tideline.apply(new StopSignal(), List.of("run", "--once", "--full"));
        }
        if (exit != 0) {
            return exit;
        }
        out.println("\n$ tideline verify");
        return tideline.apply(new StopSignal(), List.of("verify"));
    }
}
