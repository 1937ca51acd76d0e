package dev.tideline.cli.status;

import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.common.Problem;
import dev.tideline.common.config.Config;
import dev.tideline.common.config.Durations;
import dev.tideline.common.model.Names;
import dev.tideline.common.state.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tideline status}. */
@Command(
        name = "status",
        description = "Show each table's state, lag and next step.",
        footer = "%nExample: tideline status --max-lag 15m")
public final class StatusCommand extends ConfiguredCommand {
    @Option(
            names = "--max-lag",
            paramLabel = "DURATION",
            description = "Exit 1 if a table's capture lag or apply lag is longer.")
    private @Nullable Duration maxLag;

    @Option(
            names = "--target",
            paramLabel = "NAME",
            description = "Only this target. Default: every target of the pipeline.")
    private @Nullable String target;

    @Mixin
    private TableOption tables;

    @Mixin
    private JsonOption json;

    @Override
    protected int run(Session session) {
        Snapshot snapshot = narrowed(withOwnTarget(
                session.own(new Survey(session.publishedPipeline())).take(tables.filter()), session.config()));
        List<String> alarms = alarms(snapshot, session.config().hasTarget() || target != null);
        if (json.isSet()) {
            session.terminal().printJson(snapshot);
        } else {
            new StatusText(snapshot).print(session.terminal());
        }
        alarms.forEach(alarm -> session.terminal().err().println("tideline: " + alarm));
        return alarms.isEmpty() ? 0 : 1;
    }

    /** A target that has never run, or whose group Kafka has dropped, is unknown to Kafka while the others look well. */
    private static Snapshot withOwnTarget(Snapshot snapshot, Config config) {
        String name;
        try {
            name = config.target().name();
        } catch (Problem e) {
            // This command needs neither that section nor its secrets.
            return snapshot;
        }
        if (snapshot.tables().stream().allMatch(line -> line.target() == null)
                || snapshot.services().stream().map(Presence::service).anyMatch(Service.target(name)::equals)) {
            return snapshot;
        }
        List<Gap> gaps = Stream.concat(Stream.of(Gap.noConsumer(name)), snapshot.gaps().stream())
                .toList();
        return new Snapshot(snapshot.pipeline(), snapshot.at(), snapshot.services(), snapshot.tables(), gaps);
    }

    private Snapshot narrowed(Snapshot all) {
        if (target == null) {
            return all;
        }
        List<String> known = all.services().stream()
                .filter(service -> service.section().equals("target"))
                .map(Presence::name)
                .toList();
        String name = Names.find(target.strip(), known, each -> each)
                .orElseThrow(() -> Problem.usage("No target named %s has run. The pipeline has %s."
                        .formatted(target, known.isEmpty() ? "none yet" : String.join(", ", known))));
        return new Snapshot(
                all.pipeline(),
                all.at(),
                all.services().stream()
                        .filter(service -> service.section().equals("source")
                                || service.name().equals(name))
                        .toList(),
                all.tables().stream().filter(line -> name.equals(line.target())).toList(),
                all.gaps().stream()
                        .filter(gap -> gap.target() == null || name.equals(gap.target()))
                        .toList());
    }

    /** A service that was stopped on purpose is no alarm by itself: that is how a pipeline looks between two runs. */
    private List<String> alarms(Snapshot snapshot, boolean expectsTarget) {
        List<String> alarms = new ArrayList<>();
        snapshot.services().stream()
                .filter(Presence::died)
                .forEach(service -> alarms.add("The %s went silent.".formatted(service.title())));
        count(snapshot, line -> line.state().isStuck(), "Stuck", alarms);
        count(snapshot, line -> line.state() == Standing.DIFFERS, "Not equal", alarms);
        count(snapshot, line -> line.state() == Standing.UNAUDITED, "Cannot be audited", alarms);
        count(snapshot, line -> line.rejects() > 0, "With rejects", alarms);
        Duration limit = maxLag;
        if (limit != null) {
            count(
                    snapshot,
                    line -> Duration.ofSeconds(line.lagSeconds()).compareTo(limit) > 0,
                    "More than %s behind".formatted(Durations.format(limit)),
                    alarms);
        }
        snapshot.gaps().stream()
                .filter(gap -> expectsTarget || gap.kind() != Gap.Kind.NO_CONSUMER)
                .forEach(gap -> alarms.add(gap.reason()));

        return alarms;
    }

    private static void count(Snapshot snapshot, Predicate<Snapshot.Line> test, String label, List<String> alarms) {
        List<String> names = snapshot.tables().stream()
                .filter(test)
                .map(Snapshot.Line::table)
                .distinct()
                .toList();
        if (!names.isEmpty()) {
            alarms.add(label + ": " + StatusText.some(names) + ".");
        }
    }
}
