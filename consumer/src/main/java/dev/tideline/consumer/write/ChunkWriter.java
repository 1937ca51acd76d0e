package dev.tideline.consumer.write;

import dev.tideline.common.config.Deletes;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.format.RecordReader;
import dev.tideline.common.model.Misfit;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Stage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** Writes changes of one schema to one destination, inside the caller's transaction. For one thread at a time. */
public final class ChunkWriter {
    /** Fewer rows than this are as quickly tried one by one. */
    private static final int FEW = 8;

    /** What to do about a row whose parent is missing, or whose child remains. */
    public enum Clashes {
        /** Throw {@link ForeignKeyClash}, so that the caller can wait for the other table. */
        GIVE_UP,
        REFUSE,
        /** Refuse only those that cannot land even together. */
        UNTANGLE
    }

    /** A chunk met a foreign key. Its transaction must be rolled back. */
    public static final class ForeignKeyClash extends RuntimeException {
        private static final long serialVersionUID = 1;

        public ForeignKeyClash() {
            super(null, null, false, false);
        }
    }

    private final Database database;
    private final TargetEngine engine;
    private final Layout layout;
    private final RecordReader reader;
    private final ReadAhead ahead = new ReadAhead(this::decode);
    private final Applier applier;
    private final SideEffects effects;
    private final Savepoints savepoints;
    private final CascadingDeletes cascades;
    private final CascadingUpdates updates;
    private final TableTriggers triggers;
    private final ReadBack readBack;
    private final Orphans orphans;
    private final Swaps swaps;
    private final Sifter sifter = new Sifter(error -> failure(error).isTheRows());
    private boolean direct;
    private boolean emptied;

    /** If the destination is known to be empty, rows go straight in for as long as their keys are new. */
    public ChunkWriter(Database database, TargetEngine engine, Layout layout, Children children, boolean empty) {
        this.database = database;
        this.engine = engine;
        this.layout = layout;
        this.reader = new RecordReader(layout.schema());
        this.effects = new SideEffects(engine, layout.destination());
        this.savepoints = new Savepoints(database, this::checkDeferred);
        this.cascades = new CascadingDeletes(database, engine, layout, effects, children);
        this.updates = new CascadingUpdates(engine, layout, effects, children);
        this.triggers = new TableTriggers(database, engine, layout, effects);
        this.readBack = new ReadBack(engine.dialect(), layout, triggers);
        this.orphans = new Orphans(database, layout, effects);
        this.swaps = new Swaps(engine, layout, effects, savepoints, updates, this::failure);
        Mode mode = layout.route().settings().mode();
        if (mode == Mode.HISTORY) {
            applier = new HistoryApplier(engine, layout);
        } else {
            applier = mode == Mode.APPEND || layout.key().isEmpty()
                    ? new InsertApplier(engine, layout)
                    : new MergeApplier(engine, layout);
        }
        this.direct = empty && layout.stage() instanceof Stage.Own && layout.keyIsUnique();
    }

    public Layout layout() {
        return layout;
    }

    public List<Explained> explain() {
        return applier.explain();
    }

    /** Call it between transactions, so that a new trigger or foreign key is noticed. */
    public void refresh() {
        effects.expire();
        emptied = false;
    }

    /** Gets ready, in the background, for changes of this writer's schema that will probably be written after the next. */
    public void expect(List<Change> changes) {
        ahead.expect(changes);
    }

    /** Every change has this writer's schema. */
    public Written write(Connection connection, List<Change> changes, Clashes clashes) throws SQLException {
        Route route = layout.route();
        List<Change> relevant = route.appliesDeletes()
                ? changes
                : changes.stream().filter(change -> !change.isDelete()).toList();
        if (!route.keepsVersions()) {
            relevant = Reduction.lastPerKey(relevant, route.settings().deletes() == Deletes.MARK);
        }
        if (layout.caselessKey().isEmpty() || route.settings().mode() == Mode.APPEND) {
            return writeTogether(connection, relevant, clashes);
        }
        Written written = Written.NOTHING;
        for (List<Change> piece : Reduction.oneSpellingEach(relevant)) {
            written = written.plus(writeTogether(connection, piece, clashes));
        }
        return written;
    }

    private Written writeTogether(Connection connection, List<Change> relevant, Clashes clashes) throws SQLException {
        Refusals refusals =
                new Refusals(layout, clashes == Clashes.UNTANGLE ? Integer.MAX_VALUE : relevant.size() / 10 * 9);
        List<Row> rows = new ArrayList<>(relevant.size());
        for (Change change : relevant) {
            try {
                rows.add(ahead.row(change));
            } catch (Layout.BadValue e) {
                // A key that does not fit has no row to delete.
                if (!change.isDelete()) {
                    refusals.add(new Refusal(change, null, e.column(), String.valueOf(e.getMessage()), Failure.ROW));
                }
            } catch (Misfit | IllegalArgumentException | DateTimeException e) {
                refusals.add(new Refusal(change, null, null, "the record does not follow its schema", Failure.ROW));
            }
        }
        return land(connection, rows, clashes, refusals);
    }

    private Row decode(Change change) {
        byte[] value = change.value();
        return value == null
                ? new Row(layout.fitKey(reader.key(change.key())), true, change)
                : new Row(layout.fit(reader.value(value)), false, change);
    }

    /** Writes rows that no record asked for, at most one for each key. */
    public Written repair(Connection connection, List<Row> rows) throws SQLException {
        return land(connection, rows, Clashes.UNTANGLE, new Refusals(layout, Integer.MAX_VALUE));
    }

    /** Deletes every row of the destination, and returns how many there were. */
    public long empty(Connection connection) throws SQLException {
        effects.requireVisible(connection, layout);
        cascades.requireNoChildren(connection);
        emptied = true;
        return triggers.skippingIfTold(
                connection, c -> Sql.update(c, "DELETE FROM " + engine.dialect().only(layout.destination())));
    }

    private Written land(Connection connection, List<Row> given, Clashes clashes, Refusals refusals)
            throws SQLException {
        if (given.isEmpty()) {
            return new Written(0, 0, refusals.all);
        }
        if (layout.route().settings().mode() != Mode.APPEND) {
            effects.requireVisible(connection, layout);
        }
        List<Row> deletes = given.stream().filter(Row::delete).toList();
        Map<Row, String> held = cascades.held(connection, deletes, clashes == Clashes.UNTANGLE);
        if (!held.isEmpty() && clashes == Clashes.GIVE_UP) {
            throw new ForeignKeyClash();
        }
        held.forEach((row, reason) -> refusals.add(new Refusal(row.change(), row, null, reason, Failure.FOREIGN_KEY)));
        List<Row> rows = without(deletes.isEmpty() ? given : applier.arrange(given), held.keySet());
        // A key that is checked late, or rows that stay after a failure, would hide that a key has come again.
        direct = direct && deletes.isEmpty() && !effects.hasDeferrable(connection) && effects.rollsBack(connection);

        applier.begin(connection);
        List<Row> landed = triggers.skippingIfTold(connection, c -> sift(c, rows, clashes, refusals));
        readBack.require(connection, landed);
        long deleted =
                deletes.isEmpty() ? 0 : landed.stream().filter(Row::delete).count();
        return new Written(landed.size() - deleted, deleted, refusals.all);
    }

    /** Returns the rows that landed. */
    private List<Row> sift(Connection connection, List<Row> rows, Clashes clashes, Refusals refusals)
            throws SQLException {
        sifter.sift(
                clashes == Clashes.GIVE_UP ? rows : withoutOrphans(connection, rows, refusals),
                piece -> attempt(connection, piece, clashes),
                (row, error) -> refusals.add(refusal(row, error)));
        if (clashes == Clashes.UNTANGLE
                && layout.stage() != null
                && !refusals.all.isEmpty()
                && effects.rollsBack(connection)) {
            Set<Row> swapped = swaps.land(connection, refusals.all, (c, swapping) -> {
                Set<Row> stuck = new HashSet<>();
                sifter.sift(
                        swapping,
                        piece -> savepoints.attempt(c, own -> applier.apply(own, piece)),
                        (row, error) -> stuck.add(row));
                return stuck;
            });
            refusals.all.removeIf(refusal -> refusal.row() != null && swapped.contains(refusal.row()));
        }
        return without(rows, refusals.all.stream().map(Refusal::row).collect(Collectors.toSet()));
    }

    /** Refuses the rows whose parent is missing, once the database has done so for one of them. Returns the rest. */
    private List<Row> withoutOrphans(Connection connection, List<Row> rows, Refusals refusals) throws SQLException {
        Map<Row, String> suspects = rows.size() < FEW ? Map.of() : orphans.among(connection, rows);
        if (suspects.isEmpty()) {
            return rows;
        }
        List<Row> sample = List.of(
                List.copyOf(suspects.keySet()).get(ThreadLocalRandom.current().nextInt(suspects.size())));
        try {
            savepoints.attempt(connection, c -> {
                applier.apply(c, sample);
                checkDeferred(c);
                throw new Misfit("it is only tried");
            });
        } catch (SQLException e) {
            if (!failure(e).isTheRows()) {
                throw e;
            }
            if (failure(e).isClash()) {
                suspects.forEach((row, reason) ->
                        refusals.add(new Refusal(row.change(), row, null, reason, Failure.FOREIGN_KEY)));
                return without(rows, suspects.keySet());
            }
        }
        return rows;
    }

    private static List<Row> without(List<Row> rows, Set<Row> unwanted) {
        return unwanted.isEmpty()
                ? rows
                : rows.stream().filter(row -> !unwanted.contains(row)).toList();
    }

    private void attempt(Connection connection, List<Row> rows, Clashes clashes) throws SQLException {
        try {
            savepoints.attempt(connection, c -> {
                if (direct) {
                    new InsertApplier(engine, layout).apply(c, rows);
                } else {
                    updates.around(c, rows, false, own -> applier.apply(own, rows));
                }
            });
        } catch (SQLException e) {
            if (direct && failure(e) == Failure.UNIQUE) {
                direct = false;
                attempt(connection, rows, clashes);
                return;
            }
            if (clashes == Clashes.GIVE_UP && failure(e) == Failure.FOREIGN_KEY) {
                throw new ForeignKeyClash();
            }
            throw e;
        }
    }

    /** The children of an emptied table have their parents back only when all of it has been written. */
    private void checkDeferred(Connection connection) throws SQLException {
        if (!emptied && effects.hasDeferrable(connection)) {
            Sql.execute(connection, engine.checkDeferred());
        }
    }

    private Failure failure(SQLException error) {
        if (error instanceof TransactionLost) {
            return Failure.OPERATOR;
        }
        if (error instanceof CascadingUpdates.WouldCascade) {
            return Failure.FOREIGN_KEY;
        }
        SQLException cause = error instanceof Blame blame ? blame.error : error;
        return cause == null || cause.getCause() instanceof Misfit ? Failure.ROW : database.classify(cause);
    }

    private Refusal refusal(Row row, SQLException error) {
        if (error instanceof Blame blame) {
            return new Refusal(
                    row.change(),
                    row,
                    blame.column,
                    Sql.message(blame.error == null ? blame : blame.error),
                    failure(error));
        }
        return new Refusal(row.change(), row, null, Sql.message(error), failure(error));
    }
}
