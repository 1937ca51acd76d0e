package dev.tideline.common.db;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a refused login from being repeated quickly enough to lock the account. A changed one is tried at once. */
public final class LoginBackoff {
    // The first pauses are short, since a database that is starting or being restored refuses logins too.
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private List<?> tried = List.of();
    private @Nullable SQLException refusal;
    private Instant notBefore = Instant.MIN;
    private Duration pause = FIRST_PAUSE;

    /** Throws the last refusal again if it is too early to repeat the login that these settings hold. */
    public void attempt(List<?> settings, Instant now) throws SQLException {
        if (!settings.equals(tried)) {
            tried = settings;
            accepted();
        }
        if (refusal != null && notBefore.isAfter(now)) {
            throw refusal;
        }
    }

    public void accepted() {
        refusal = null;
        pause = FIRST_PAUSE;
    }

    /** The refusal that {@link #attempt} threw again changes nothing. */
    @SuppressWarnings("ReferenceEquality")
    public void refused(SQLException error, Instant now) {
        if (error != refusal) {
            refusal = error;
            notBefore = now.plus(pause);
            pause = Collections.min(List.of(pause.multipliedBy(4), LONGEST_PAUSE));
        }
    }
}
