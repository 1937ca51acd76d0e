package dev.tideline.cli.tables;

import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.command.Terminal;
import dev.tideline.common.Problem;
import dev.tideline.common.config.Start;
import dev.tideline.consumer.audit.TableAudit;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.reload.RejectActions;
import dev.tideline.consumer.reload.Replay;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tideline replay}. */
@Command(
        name = "replay",
        description = "Apply a table's topic again, without touching the source.",
        footer = "%nExample: tideline replay --table dbo.CONTACTS --rebuild --dry-run")
public final class ReplayCommand extends ConfiguredCommand {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Only what was published since, such as 2027-01-02T09:00 (UTC) or \"3h ago\".")
    private @Nullable String from;

    @Option(names = "--rebuild", description = "Also remove the rows that the topic lacks.")
    private boolean rebuild;

    @Mixin
    private TableOption tables;

    @Mixin
    private DryRunOption dryRun;

    @Mixin
    private JsonOption json;

    @Override
    protected int run(Session session) throws SQLException {
        if (from != null && rebuild) {
            throw Problem.usage("--rebuild takes the whole topic. Leave --from out.");
        }
        Instant since = from == null ? null : Start.parse(from).instant(Instant.now());
        Terminal terminal = session.terminal();
        Target target = PublishedTarget.open(session);
        Replay replay = new Replay(target, terminal.progress(), since, rebuild, dryRun.isSet());
        EachTable each = new EachTable(terminal);
        Changes changes = new Changes();
        List<Published> chosen = PublishedTarget.tables(target, tables.filter());
        changes.converge(
                each,
                chosen,
                Published::name,
                (table, first) -> first || (rebuild && !table.route().keepsVersions())
                        ? replay.run(table)
                        : changes.lastingRefusals(table.name())
                                .plus(new RejectActions(target).retry(table, Reject::waiting)));
        if (!dryRun.isSet()) {
            chosen.forEach(table -> TableAudit.recheck(target, table.route()));
        }
        changes.print(terminal, json.isSet(), dryRun.isSet());
        each.raise(changes.tellRefusals(terminal) ? 1 : 0);
        return each.exitCode();
    }
}
