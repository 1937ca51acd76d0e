package dev.tideline.cli.service;

import dev.tideline.cli.command.Session;
import dev.tideline.common.Problem;
import dev.tideline.common.Progress;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.Worker;
import dev.tideline.producer.DryRun;
import dev.tideline.producer.Producer;
import dev.tideline.producer.flow.Goal;
import dev.tideline.producer.flow.Source;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of commands that run a producer. */
public final class ProducerOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--full",
            description = "Sweep every table first. With run, also audit each one and repair what differs.")
    private boolean full;

    @Option(
            names = "--allow-deletes",
            description =
                    "Sweep first, and let that sweep delete more than max-shrink allows, or reload a table whose key has changed.")
    private boolean allowDeletes;

    @Option(
            names = "--dry-run",
            description = "With produce --once: say what a sweep would publish, and publish nothing.")
    private boolean dryRun;

    /** As if {@code --full} had been given. */
    public static ProducerOptions sweeping() {
        ProducerOptions options = new ProducerOptions();
        options.full = true;
        return options;
    }

    boolean isFull() {
        return full;
    }

    public Worker open(Session session, TableFilter filter, boolean rebind) {
        if (dryRun && !isProduceOnce()) {
            throw Problem.usage(
                    "--dry-run only compares the source with its topics. Use `tideline produce --once --dry-run`.");
        }
        Source source = Source.of(session.config().source(), session.source(), filter);
        Progress progress = session.terminal().progress();
        if (dryRun) {
            return session.own(new DryRun(source, session.existingPipeline().orElse(null), progress));
        }
        source.lookAhead();
        return session.own(
                new Producer(source, session.pipeline(), progress, Goal.Asked.flags(full, allowDeletes), rebind));
    }

    private boolean isProduceOnce() {
        return command != null
                && command.name().equals("produce")
                && command.findOption("--once").<Boolean>getValue();
    }
}
