package dev.tideline.consumer.write;

import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.util.ArrayList;
import java.util.List;

/** The refusals of one chunk, which stop the table where that is the better answer. */
final class Refusals {
    /** More refusals than this, if they are nearly all of a streamed chunk, mean that the table is wrong and not the rows. */
    private static final int FLOOD = 2_000;

    final List<Refusal> all = new ArrayList<>();
    private final Layout layout;
    private final int tolerated;
    private int bad;

    Refusals(Layout layout, int nearlyAll) {
        this.layout = layout;
        tolerated = Math.max(FLOOD, nearlyAll);
    }

    void add(Refusal refusal) {
        List<String> alter = layout.outgrown().get(refusal.column());
        if (alter != null) {
            throw Pause.because("The source's column has grown. " + refusal.describe(), Pause.run(alter));
        }
        refusal.stopIfTold(layout.route());
        if (!refusal.failure().isClash() && ++bad > tolerated) {
            throw Pause.because(
                    "%s refuses nearly every row. %s".formatted(layout.destination(), refusal.describe()),
                    "Change the table so that they fit. " + Refusal.orReplay(layout.route()));
        }
        all.add(refusal);
    }
}
