package dev.tideline.cli.service;

import dev.tideline.cli.command.Session;
import dev.tideline.common.config.TargetConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.Worker;
import dev.tideline.consumer.audit.Auditing;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.objects.ObjectConsumer;
import dev.tideline.consumer.objects.ObjectStore;
import dev.tideline.consumer.stream.ConsumerWorker;
import java.sql.SQLException;

/** Opens the consumer that suits the target. */
public final class Consumers {
    private Consumers() {}

    /** If it runs {@code alone}, no producer runs in the same process. */
    public static Worker open(Session session, TableFilter filter, boolean rebind, boolean alone, Auditing auditing)
            throws SQLException {
        TargetConfig config = session.config().target();
        if (config.isObjectStore()) {
            ObjectStore store = session.own(
                    ObjectStore.open(config.database(), session.config().folder()));
            return session.own(new ObjectConsumer(session.pipeline(), config, store, filter, rebind));
        }
        Database database = session.target();
        Target target = session.own(Target.open(session.pipeline(), config, database, rebind));
        return session.own(new ConsumerWorker(target, filter, alone, auditing));
    }
}
