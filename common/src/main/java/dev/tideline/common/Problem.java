package dev.tideline.common;

import org.jspecify.annotations.Nullable;

/** A failure that the user can act on. Its message names the cause and the next step, and is shown with no trace. */
public class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean usage;

    protected Problem(boolean usage, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.usage = usage;
    }

    /** The command line or the configuration is wrong, so trying again cannot help. */
    public static Problem usage(String message) {
        return new Problem(true, message, null);
    }

    /** The work could not be finished. */
    public static Problem failed(String message) {
        return new Problem(false, message, null);
    }

    public static Problem failed(String message, Throwable cause) {
        return new Problem(false, message, cause);
    }

    public boolean isUsage() {
        return usage;
    }

    public int exitCode() {
        return usage ? 2 : 3;
    }
}
