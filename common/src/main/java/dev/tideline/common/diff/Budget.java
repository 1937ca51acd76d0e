package dev.tideline.common.diff;

import dev.tideline.common.model.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Shares a twentieth of one connection's time among the comparisons of a database's tables. Cheap tables get all that they ask for, and
 * the others split the rest evenly, so a huge table never makes a small one slow.
 */
public final class Budget {
    private static final double SHARE = 1.0 / 20;

    /** Even a comparison of an empty table asks Kafka for its offsets, so hundreds of them must not run all the time. */
    private static final long LEAST_NANOS = Duration.ofMillis(4).toNanos();

    private final Map<TableName, Double> demands = new HashMap<>();
    private double level = SHARE;
    private boolean changed;

    /** Notes what a table's comparison costs, and how often it would like one. */
    public synchronized void claim(TableName table, Duration cost, Duration wanted) {
        demands.put(table, charge(cost) / (double) wanted.toNanos());
        changed = true;
    }

    public synchronized void release(TableName table) {
        changed |= demands.remove(table) != null;
    }

    /** The time between two comparisons of that cost. */
    public synchronized Duration interval(Duration cost, Duration wanted) {
        if (changed) {
            level = level();
            changed = false;
        }
        return Duration.ofNanos(Math.max(wanted.toNanos(), (long) (charge(cost) / level)));
    }

    private static double charge(Duration cost) {
        return (double) Math.max(LEAST_NANOS, cost.toNanos());
    }

    /** The largest share that any one table may have. */
    private double level() {
        double[] rising =
                demands.values().stream().mapToDouble(demand -> demand).sorted().toArray();
        double left = SHARE;
        for (int i = 0; i < rising.length; i++) {
            double even = left / (rising.length - i);
            if (rising[i] >= even) {
                return even;
            }
            left -= rising[i];
        }
        return SHARE;
    }
}
