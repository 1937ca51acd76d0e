package dev.tideline.producer.cdc;

import dev.tideline.common.Problem;
import dev.tideline.common.config.SourceConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.SourceObjects;
import dev.tideline.producer.cdc.stream.LogStream;
import dev.tideline.producer.select.SourceTables;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a source's log-captured tables share for as long as one publisher lasts. It is idle until it has work. */
public final class LogCapture implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogCapture.class);

    private final @Nullable ChangeLog log;
    private final SourceConfig config;
    private final Database database;
    private final StateStore state;
    private final Retention retention;
    private final LogStream.Needed upkeep;
    private @Nullable LogStream stream;
    private boolean closed;

    public LogCapture(SourceConfig config, Database database, SourceTables tables, Pipeline pipeline) {
        this.log = ChangeLogs.of(pipeline.names().pipeline(), config, database).orElse(null);
        this.config = config;
        this.database = database;
        this.state = pipeline.state();
        this.retention = new Retention(state, Service.source(config.name()));
        this.upkeep = Optional.ofNullable(log)
                .flatMap(ChangeLog::objects)
                .<LogStream.Needed>map(objects -> new Upkeep(objects, config, database, tables, state, retention))
                .orElse((reading, cutOff) -> Optional.empty());
    }

    /** Looks after what an earlier run has made on the source, even if no table reads the log in this one. */
    public void takeOver() throws SQLException {
        SourceObjects objects = log == null ? null : log.objects().orElse(null);
        try {
            if (log != null && objects != null && database.read(objects::state).isPresent()) {
                // Before any table is opened, which may discard the bookmark that shows it.
                retention.ownsSlot();
                stream(log);
            }
        } catch (SQLException e) {
            if (database.classify(e).isPassing()) {
                throw e;
            }
            LOG.debug("This server has no slots or publications that the login can see", e);
        }
    }

    public Tracker tracker(Channel channel) {
        if (log == null) {
            throw Problem.usage(ChangeLogs.unsupported(channel.table().name()).message());
        }
        LogStream running = stream(log);
        running.requireSafeSettings();
        return new LogTracker(channel, log, running, retention, state);
    }

    /** Hears that a table, of any kind of capture, waits for its operator. */
    public void paused(TableName table) {
        retention.paused(table);
    }

    private synchronized LogStream stream(ChangeLog changes) {
        if (closed) {
            throw new CancellationException();
        }
        if (stream == null) {
            stream = new LogStream(changes, database, config.debezium(), upkeep);
        }
        return stream;
    }

    /** Without a last release, a source that is read once a night would keep two days of log. */
    @Override
    public synchronized void close() {
        closed = true;
        if (stream != null) {
            stream.close();
            upkeep.from(false, table -> {});
        }
    }
}
