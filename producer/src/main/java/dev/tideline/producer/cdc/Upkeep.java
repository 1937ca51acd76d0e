package dev.tideline.producer.cdc;

import dev.tideline.common.config.SourceConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.cdc.log.SourceObjects;
import dev.tideline.producer.cdc.stream.LogStream;
import dev.tideline.producer.position.Position;
import dev.tideline.producer.select.SourceTables;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the slot and the publication from harming the source, and removes what no table uses any more. */
final class Upkeep implements LogStream.Needed {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration LIST_EVERY = Duration.ofMinutes(1);

    /** Longer than a connector of another process takes to start again. */
    private static final Duration OTHER_READER_GONE_AFTER = Duration.ofMinutes(1);

    private final SourceObjects objects;
    private final SourceConfig config;
    private final Database database;
    private final SourceTables tables;
    private final StateStore state;
    private final Retention retention;
    private final Set<String> warnings = new HashSet<>();

    /** What was published when this process took over, or for it. Anything else is the work of its successor. */
    private @Nullable Set<TableName> ours;

    private @Nullable CdcTables listing;
    private boolean dropped;
    private volatile boolean unread;
    private Instant listAgain = Instant.EPOCH;
    private Instant removeAfter = Instant.EPOCH;

    Upkeep(
            SourceObjects objects,
            SourceConfig config,
            Database database,
            SourceTables tables,
            StateStore state,
            Retention retention) {
        this.objects = objects;
        this.config = config;
        this.database = database;
        this.tables = tables;
        this.state = state;
        this.retention = retention;
    }

    /** Never fails: whatever cannot be read or done leaves everything as it is, until the next time. */
    @Override
    public synchronized Optional<BigInteger> from(boolean reading, Consumer<TableName> cutOff) {
        unread = false;
        try {
            SourceObjects.State log = database.read(objects::state).orElse(null);
            if (log == null) {
                return Optional.empty();
            }
            unread = !log.inUse();
            log.tables().stream()
                    .filter(SourceObjects.Published::refusesWrites)
                    .forEach(
                            published -> unpublish(
                                    published.table(),
                                    "PostgreSQL refuses the application's updates and deletes while it is published with this replica identity"));
            if (!retention.ownsSlot() && listing(false).listed().isEmpty() && !reading) {
                warnOfUnknownSlot(log);
                return Optional.empty();
            }
            Retention.Needed needed = retention.needed(listing(false), log);
            needed.abandoned().forEach(cutOff);
            if (log.inUse() && !reading) {
                removeAfter = Instant.now().plus(OTHER_READER_GONE_AFTER);
            }
            if (removeAfter.isBefore(Instant.now())) {
                removeUnused(log, needed.holders());
            }
            BigInteger from = needed.from();
            if (from != null && !reading) {
                database.write(connection -> objects.release(connection, from));
            }
            return Optional.ofNullable(from);
        } catch (SQLException | RuntimeException e) {
            LOG.debug("The slot and the publication stay as they are for now", e);
            return Optional.empty();
        }
    }

    @Override
    public boolean isUnread() {
        return unread;
    }

    private void removeUnused(SourceObjects.State log, Set<TableName> holders) throws SQLException {
        if (ours == null) {
            ours = new HashSet<>();
            log.tables().forEach(published -> ours.add(published.table()));
        }
        CdcTables known = listing(false);
        ours.addAll(known.listed());
        dropped &= known.listed().isEmpty();
        if (known.listed().isEmpty() && holders.isEmpty()) {
            if (!dropped
                    && retention.ownsSlot()
                    && !isAwaited(log)
                    && !log.inUse()
                    && listing(true).listed().isEmpty()) {
                dropped = attempt(
                        connection -> {
                            objects.drop(connection);
                            retention.slotDropped();
                        },
                        "Dropping the replication slot and the publication",
                        "no table uses 'capture: cdc' any more");
            }
            return;
        }
        List<TableName> unused = log.tables().stream()
                .map(SourceObjects.Published::table)
                .filter(ours::contains)
                .filter(table -> !known.listed().contains(table) && !holders.contains(table) && wasCopied(table))
                .toList();
        Set<TableName> listed = listing(!unused.isEmpty()).listed();
        for (TableName table : unused) {
            if (!listed.contains(table) && unpublish(table, "it no longer uses 'capture: cdc'")) {
                ours.remove(table);
            }
        }
    }

    /** A DBA may have made the publication ahead of the privileges that let the login see its tables. */
    private boolean isAwaited(SourceObjects.State log) throws SQLException {
        CdcTables known = listing(false);
        return log.keptFrom() == null
                && log.tables().stream().anyMatch(published -> known.isMissing(published.table()));
    }

    private void warnOfUnknownSlot(SourceObjects.State log) throws SQLException {
        if (!log.inUse() && !isAwaited(log)) {
            warn("The source has a replication slot or a publication with this pipeline's name, which this pipeline's"
                    + " state has no record of using, so both stay. A slot that nobody reads keeps all log."
                    + " Unless another copy of the pipeline needs them, run: " + database.read(objects::dropByHand));
        }
    }

    private void warn(String warning) {
        if (warnings.add(warning)) {
            LOG.warn("{}", warning);
        }
    }

    /** A name that this source has never had may be that of a table which has been renamed for a moment. */
    private boolean wasCopied(TableName table) {
        return state.get(Position.all(Service.source(config.name())).of(table)).isPresent();
    }

    private boolean unpublish(TableName table, String reason) {
        return attempt(
                connection -> objects.unpublish(connection, table),
                "Taking %s out of the publication".formatted(table),
                reason);
    }

    /** Returns false if it is worth trying again. */
    private boolean attempt(Database.Step step, String action, String reason) {
        try {
            database.write(step);
            LOG.info("{}, since {}.", action, reason);
            return true;
        } catch (SQLException e) {
            warn("%s failed: %s. Ask a DBA to do it, since %s.".formatted(action, Sql.message(e), reason));
            return database.classify(e) == Failure.RIGHTS;
        }
    }

    private CdcTables listing(boolean afresh) throws SQLException {
        if (listing == null || afresh || listAgain.isBefore(Instant.now())) {
            listing = CdcTables.read(tables, config.tables());
            listAgain = Instant.now().plus(LIST_EVERY);
        }
        return listing;
    }
}
