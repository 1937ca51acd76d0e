package dev.tideline.producer.select;

import dev.tideline.common.Problem;
import dev.tideline.common.db.Hidden;

/** The login may not see every row or true value of a source table, so what it reads does not stand for the table. */
public final class RowsHidden extends Problem {
    private static final long serialVersionUID = 1;

    public RowsHidden(Hidden hidden) {
        super(true, explain(hidden), null);
    }

    public static String explain(Hidden hidden) {
        return "It is not copied, because %s. To go on, %s, or %sset 'hidden-rows: accept' to copy what the login sees."
                .formatted(
                        hidden.cause(),
                        hidden.remedy(),
                        hidden.columns().isEmpty() ? "" : "leave those columns out with 'exclude', or ");
    }
}
