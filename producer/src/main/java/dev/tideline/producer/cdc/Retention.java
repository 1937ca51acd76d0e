package dev.tideline.producer.cdc;

import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.cdc.log.SourceObjects;
import dev.tideline.producer.position.Position;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says how much of the log a source still needs. It goes only by positions that Kafka has committed. */
final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    /**
     * Saved, so that a series of separate runs adds up to one pause.
     *
     * @param at the table's position, which moves when the pause is over
     * @param end where the log ended when the table was first found paused there
     */
    record Pause(BigInteger at, BigInteger end) {}

    /**
     * @param from null while a table that has no position yet may need all of the log
     * @param holders the tables that it is kept for
     * @param abandoned the tables that have been paused for too long
     */
    record Needed(@Nullable BigInteger from, Set<TableName> holders, Set<TableName> abandoned) {}

    private final StateStore state;
    private final Service service;
    private final Set<TableName> members = ConcurrentHashMap.newKeySet();
    private final Set<TableName> paused = ConcurrentHashMap.newKeySet();
    private @Nullable Boolean owner;

    Retention(StateStore state, Service service) {
        this.state = state;
        this.service = service;
    }

    /** Keeps the log for a table, also before it has saved a position. */
    void join(TableName table) {
        members.add(table);
    }

    void leave(TableName table) {
        members.remove(table);
    }

    /** Hears of an attempt that failed for a reason that will not pass by itself. */
    void paused(TableName table) {
        paused.add(table);
    }

    /** Hears that a table's changes are being published. */
    void flowing(TableName table) {
        paused.remove(table);
    }

    /**
     * Whether this state has followed the slot; a copy of the pipeline that has other state gives its slot the same name.
     * The answer is saved, since a table's bookmark goes when its capture changes.
     */
    synchronized boolean ownsSlot() {
        if (owner == null) {
            owner = state.get(ownerKey()).isPresent();
        }
        if (!owner
                && state.all(Position.all(service)).stream().anyMatch(saved -> Bookmark.of(saved.tracker()) != null)) {
            state.put(ownerKey(), true);
            owner = true;
        }
        return owner;
    }

    /** A later slot of this name may be someone else's. */
    synchronized void slotDropped() {
        state.put(ownerKey(), null);
        owner = false;
    }

    private Key<Boolean> ownerKey() {
        return new Key<>("log-owner/", Boolean.class).of(service);
    }

    /** The earliest position of any configured table, even of one that this run leaves out. */
    Needed needed(CdcTables tables, SourceObjects.State log) {
        Set<TableName> unsaved = new HashSet<>(members);
        unsaved.removeAll(paused);
        Set<TableName> holders = new HashSet<>();
        Set<TableName> abandoned = new HashSet<>();
        BigInteger keptFrom = log.keptFrom();
        BigInteger from = log.end();
        for (Position position : state.all(Position.all(service))) {
            TableName table = position.table();
            Bookmark saved = Bookmark.of(position.tracker());
            if (saved == null || keptFrom == null || saved.point().at().compareTo(keptFrom) < 0) {
                continue;
            }
            boolean missing = !unsaved.remove(table) && tables.isMissing(table);
            if ((missing || paused.contains(table))
                    && isOverdue(table, saved.point().at(), log)) {
                abandoned.add(table);
            } else if (missing || members.contains(table) || tables.listed().contains(table)) {
                holders.add(table);
                from = from.min(saved.point().at());
            }
        }
        return new Needed(unsaved.isEmpty() ? from : null, holders, abandoned);
    }

    private boolean isOverdue(TableName table, BigInteger at, SourceObjects.State log) {
        Key<Pause> key = new Key<>("log-pause/", Pause.class).under(service).of(table);
        Optional<Pause> pause = state.get(key).filter(known -> known.at().equals(at));
        if (pause.isEmpty()) {
            state.put(key, new Pause(at, log.end()));
            return false;
        }
        boolean overdue = log.end().subtract(pause.get().end()).compareTo(log.allowance()) > 0;
        if (overdue) {
            LOG.warn(
                    "{}: The source has written over {} MB of log while it was paused or missing, so that log is no longer kept for it. A sweep closes the gap when it goes on.",
                    table,
                    log.allowance().shiftRight(20));
        }
        return overdue;
    }
}
