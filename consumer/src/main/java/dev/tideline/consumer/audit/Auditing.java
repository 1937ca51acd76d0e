package dev.tideline.consumer.audit;

/**
 * When a consumer audits its tables.
 *
 * @param inBackground while it runs
 * @param atEnd once it has caught up
 * @param full audit every table first, and repair what differs
 */
public record Auditing(boolean inBackground, boolean atEnd, boolean full) {
    /** For a command that compares the tables by itself. */
    public static final Auditing NONE = new Auditing(false, false, false);

    public static Auditing of(boolean once, boolean full) {
        return new Auditing(!once, once, full);
    }
}
