package dev.tideline.consumer.write;

import dev.tideline.common.db.Catalog.ForeignKey;
import dev.tideline.common.db.Database;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.layout.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a write to a destination sets off, as the catalog tells it. Each answer is read when it is first needed, and kept
 * for a hundred times as long as the reading took, so a DBA's change is soon noticed at little cost.
 */
public final class SideEffects {
    private static final int KEPT_TIMES = 100;

    private final TargetEngine engine;
    private final TableName table;
    private final Map<TableName, List<ForeignKey>> keysByTable = new HashMap<>();
    private @Nullable List<Trigger> triggers;
    private @Nullable Boolean deferrable;
    private @Nullable Boolean rollsBack;
    private @Nullable Boolean listed;
    private boolean visible;
    private long expiresAt = System.nanoTime();

    public SideEffects(TargetEngine engine, TableName table) {
        this.engine = engine;
        this.table = table;
    }

    /** Forgets the answers if they are old. Call it between transactions. */
    void expire() {
        if (System.nanoTime() - expiresAt > 0) {
            keysByTable.clear();
            triggers = null;
            deferrable = null;
            rollsBack = null;
            listed = null;
            visible = false;
        }
    }

    public List<Trigger> triggers(Connection connection) throws SQLException {
        if (triggers == null) {
            triggers = timed(connection, c -> engine.triggers(c, table));
        }
        return triggers;
    }

    boolean listsAllTriggers(Connection connection) throws SQLException {
        if (listed == null) {
            listed = timed(connection, c -> engine.listsAllTriggers(c, table));
        }
        return listed;
    }

    boolean hasDeferrable(Connection connection) throws SQLException {
        if (deferrable == null) {
            deferrable = timed(connection, c -> engine.hasDeferrable(c, table));
        }
        return deferrable;
    }

    boolean rollsBack(Connection connection) throws SQLException {
        if (rollsBack == null) {
            rollsBack = timed(connection, c -> engine.toRollBack(c, table)).isEmpty();
        }
        return rollsBack;
    }

    void requireVisible(Connection connection, Layout layout) throws SQLException {
        visible = visible
                || timed(connection, c -> {
                    layout.requireVisible(c, engine.dialect(), false);
                    return true;
                });
    }

    /** The foreign keys that refer to a table, this one or another. */
    public List<ForeignKey> referringTo(Connection connection, TableName parent) throws SQLException {
        return foreignKeys(connection, parent).stream()
                .filter(key -> key.parent().equals(parent))
                .toList();
    }

    /** The foreign keys by which this table refers to any. */
    public List<ForeignKey> own(Connection connection) throws SQLException {
        return foreignKeys(connection, table).stream()
                .filter(key -> key.child().equals(table))
                .toList();
    }

    /** They spell the table as it is given here. */
    private List<ForeignKey> foreignKeys(Connection connection, TableName given) throws SQLException {
        List<ForeignKey> known = keysByTable.get(given);
        if (known == null) {
            List<ForeignKey> keys =
                    timed(connection, c -> engine.dialect().catalog().foreignKeys(c, given));
            // A catalog may find a table under another letter case than its own.
            boolean exact = keys.stream()
                    .anyMatch(key -> key.child().equals(given) || key.parent().equals(given));
            Predicate<TableName> isIt =
                    name -> exact ? name.equals(given) : name.toString().equalsIgnoreCase(given.toString());
            known = keys.stream()
                    .map(key -> new ForeignKey(
                            key.name(),
                            isIt.test(key.child()) ? given : key.child(),
                            key.columns(),
                            isIt.test(key.parent()) ? given : key.parent(),
                            key.referenced(),
                            key.onDelete(),
                            key.onUpdate()))
                    .toList();
            keysByTable.put(given, known);
        }
        return known;
    }

    private <T> T timed(Connection connection, Database.Work<T> question) throws SQLException {
        long started = System.nanoTime();
        T answer = question.run(connection);
        long took = Math.min(System.nanoTime() - started, Duration.ofSeconds(1).toNanos());
        expiresAt = Math.max(expiresAt, started) + KEPT_TIMES * took;
        return answer;
    }
}
