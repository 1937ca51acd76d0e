package dev.tideline.consumer.audit;

/** An audit ends without a result, through no fault of the table, and is tried again later. */
final class Postponed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Postponed(String reason) {
        super(reason, null, false, false);
    }
}
