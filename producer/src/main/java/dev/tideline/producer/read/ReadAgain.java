package dev.tideline.producer.read;

/** A read ended at a value that the server cannot send. The next one will find that row, and get past it. */
public final class ReadAgain extends RuntimeException {
    private static final long serialVersionUID = 1;

    ReadAgain() {
        super("the server cannot send one of its values", null, false, false);
    }
}
