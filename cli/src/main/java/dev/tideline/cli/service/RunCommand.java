package dev.tideline.cli.service;

import dev.tideline.cli.command.Session;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.Worker;
import dev.tideline.consumer.audit.Auditing;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tideline run}. */
@Command(
        name = "run",
        description = "Run the producer and the consumer in one process.",
        footer = "%nExample: tideline run --once")
public final class RunCommand extends ServiceCommand {
    @Mixin
    private ProducerOptions producer;

    @Override
    Map<String, Worker> workers(Session session, TableFilter filter, boolean rebind) throws SQLException {
        // A mistake in either database's settings is reported before Kafka is started or touched.
        session.source();
        if (!session.config().target().isObjectStore()) {
            session.target();
        }
        Map<String, Worker> workers = new LinkedHashMap<>();
        workers.put("source", producer.open(session, filter, rebind));
        workers.put("target", Consumers.open(session, filter, rebind, false, Auditing.of(isOnce(), producer.isFull())));
        return workers;
    }
}
