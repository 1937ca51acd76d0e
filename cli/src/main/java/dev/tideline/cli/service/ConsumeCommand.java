package dev.tideline.cli.service;

import dev.tideline.cli.command.Session;
import dev.tideline.common.Problem;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.Worker;
import dev.tideline.consumer.audit.Auditing;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tideline consume}. */
@Command(
        name = "consume",
        description = "Apply the published changes to the target.",
        footer = "%nExample: tideline consume -c warehouse.yaml")
public final class ConsumeCommand extends ServiceCommand {
    @Option(names = "--full", description = "Audit every table, and repair what differs from its topic.")
    private boolean full;

    @Override
    Map<String, Worker> workers(Session session, TableFilter filter, boolean rebind) throws SQLException {
        if (full && session.config().target().isObjectStore()) {
            throw Problem.usage(
                    "--full audits the tables of a database, and target.url names object storage. Leave it out.");
        }
        return Map.of("target", Consumers.open(session, filter, rebind, true, Auditing.of(isOnce(), full)));
    }
}
