package dev.tideline.cli.service;

import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.web.StatusServer;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Service;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a producer, a consumer or both, until stopped or, with {@code --once}, until they have caught up. */
abstract class ServiceCommand extends ConfiguredCommand {
    @Option(names = "--once", description = "Catch up, report and exit.")
    private boolean once;

    @Option(names = "--rebind", description = "Tie the configured name to this database, in place of the one it had.")
    private boolean rebind;

    @Mixin
    private TableOption tables;

    @Mixin
    private JsonOption json;

    /** The workers, each named by its section, in the order in which rows pass through them. */
    abstract Map<String, Worker> workers(Session session, TableFilter filter, boolean rebind) throws SQLException;

    final boolean isOnce() {
        return once;
    }

    @Override
    protected final boolean stopsItself() {
        return true;
    }

    @Override
    protected final int run(Session session) throws SQLException {
        long started = System.nanoTime();
        InetSocketAddress http = session.config().http();
        Map<String, Worker> workers = workers(session, tables.filter(), rebind);
        // A run that only catches up may well stand beside a service that has the port.
        if (http != null && !once) {
            Set<Service> own = workers.keySet().stream().map(session::service).collect(Collectors.toSet());
            LoggerFactory.getLogger(ServiceCommand.class)
                    .info("The status page is at {}", StatusServer.serve(session, http, own));
        }
        return new Services(workers, session.terminal()).runAndReport(once, started, json.isSet());
    }
}
