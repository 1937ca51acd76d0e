package dev.tideline.producer.read;

import dev.tideline.common.db.Database;
import dev.tideline.producer.engine.Activity;
import dev.tideline.producer.engine.SourceEngine;
import dev.tideline.producer.engine.SourceEngines;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source's clock and open transactions, read once for all the tables that poll at about the same time. */
public final class SourceClock {
    /** Some engines refresh their list of transactions only while nobody reads it. */
    public static final Duration FRESH = Duration.ofMillis(200);

    /** One look at the database. This host only ever measures the time that has passed since. */
    public record Reading(Activity activity, long takenNanos) {
        /** No earlier than the database's time now. */
        public Instant now() {
            return activity.now().plusNanos(System.nanoTime() - takenNanos);
        }

        public ZoneOffset serverOffset() {
            Duration ahead =
                    Duration.between(activity.now(), activity.localTime().toInstant(ZoneOffset.UTC));
            return ZoneOffset.ofTotalSeconds((int) Math.round(ahead.toMillis() / 60_000.0) * 60);
        }
    }

    private final Database database;
    private final SourceEngine engine;
    private @Nullable Reading latest;

    public SourceClock(Database database) {
        this(database, SourceEngines.of(database.dialect()));
    }

    public SourceClock(Database database, SourceEngine engine) {
        this.database = database;
        this.engine = engine;
    }

    /** An old reading is safe: it only makes marks look younger, and ended transactions look open. */
    public synchronized Reading read(Duration oldest) throws SQLException {
        if (latest == null || System.nanoTime() - latest.takenNanos() >= oldest.toNanos()) {
            latest = database.read(connection -> {
                long taken = System.nanoTime();
                return new Reading(engine.activity(connection), taken);
            });
        }
        return latest;
    }

    public Optional<String> lowestActiveRowversion() throws SQLException {
        return database.read(engine::lowestActiveRowversion);
    }
}
