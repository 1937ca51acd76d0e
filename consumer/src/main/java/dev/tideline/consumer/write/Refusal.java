package dev.tideline.consumer.write;

import dev.tideline.common.config.OnError;
import dev.tideline.common.db.Failure;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row that did not land.
 *
 * @param column null if the database did not say
 * @param row null if it was never sent
 */
public record Refusal(
        @Nullable Change change,
        @Nullable Row row,
        @Nullable String column,
        String reason,
        Failure failure) {
    private static final byte[] LEFT_OUT = {};

    /** The same without the row's values, for those that are kept in great numbers. */
    public Refusal withoutValues() {
        Change bare = change == null || change.isDelete()
                ? change
                : new Change(
                        change.partition(),
                        change.offset(),
                        change.timestamp(),
                        change.key(),
                        LEFT_OUT,
                        change.schema());
        return new Refusal(bare, null, column, reason.intern(), failure);
    }

    /** Whether its change can be applied again. */
    public boolean isWhole() {
        return change != null && !Arrays.equals(change.value(), LEFT_OUT);
    }

    /** Pauses the table under {@code on-error: stop}. A clash does not, since it may resolve itself. */
    public void stopIfTold(Route route) {
        if (!failure.isClash() && route.settings().onError() == OnError.STOP) {
            throw Pause.because(
                    describe(), "Change the table so that the row fits, or set on-error: reject. " + orReplay(route));
        }
    }

    /** A paused table never reaches the newer versions of the rows that it is stuck on, but a replay takes only those. */
    static String orReplay(Route route) {
        return "Or run %s, which takes only the newest version of each row."
                .formatted(route.replayCommand(route.keepsVersions() ? " --rebuild" : ""));
    }

    public String describe() {
        return (change == null ? "A row" : "Row " + change.keyText()) + (column == null ? "" : ", column " + column)
                + ": " + reason + ".";
    }
}
