package dev.tideline.common.kafka;

import org.apache.kafka.common.KafkaException;

/** A transaction of ours hangs, so its writer must start over and end it. See {@link HangingTransactions}. */
public final class MarkerMissed extends KafkaException {
    private static final long serialVersionUID = 1;

    public MarkerMissed(Object where) {
        super("The end of a transaction did not reach " + where);
    }
}
