package dev.tideline.consumer.verify;

import dev.tideline.common.Progress;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.RowDiffer.Pair;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.reload.Batches;
import dev.tideline.consumer.reload.Prints;
import dev.tideline.consumer.reload.Takeover;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Written;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Makes a destination equal to its source, in one transaction, while any running consumer waits. */
public record Repair(Target target, Progress progress) {
    /** Reads each row that differs from the source again once the table is held, so that it never writes an old version. */
    public Written run(SourceRows source, Published table) throws SQLException {
        Route route = table.route();
        Verifier.requireWhole(route);
        if (route.settings().mode() == Mode.APPEND) {
            throw Pause.setUp(
                    "Its mode keeps every version, which the source no longer has.",
                    "Use " + route.replayCommand(" --rebuild") + ".");
        }
        Destination destination = new Destination(target, route, true);
        destination.forgetIfDropped(table.topic(), false);
        ChunkWriter writer = destination.prepare(source.schema());
        Sides sides = new Sides(source, target.database(), writer.layout());
        if (sides.byContent()) {
            return Takeover.run(
                    target,
                    destination,
                    table.topic(),
                    false,
                    (connection, held) -> refill(connection, sides, new Batches(destination, writer, false)));
        }
        try (RowDiffer differ = new RowDiffer()) {
            Sides.Read read = sides.readInto(differ, source.reader(), progress);
            return Takeover.run(target, destination, table.topic(), false, (connection, held) -> {
                Batches batches = new Batches(destination, writer, false);
                SecondLook second = new SecondLook(sides);
                List<Pair> suspects = new ArrayList<>();
                Batches.unchecked(() -> {
                    differ.pairs(pair -> {
                        if (sides.differ(pair, read) && suspects.add(pair) && suspects.size() == SecondLook.BATCH) {
                            Batches.checked(connection, c -> mend(c, second, suspects, batches));
                        }
                    });
                    Batches.checked(connection, c -> mend(c, second, suspects, batches));
                });
                return batches.finish(connection);
            });
        }
    }

    private static void mend(Connection connection, SecondLook second, List<Pair> suspects, Batches batches)
            throws SQLException {
        for (SecondLook.Look look : second.at(connection, suspects)) {
            @Nullable String @Nullable [] row = look.row();
            if (look.copies() > (look.sourceHash() == 0 ? 0 : 1) && (row != null || look.sourceHash() == 0)) {
                batches.remove(connection, Prints.unpack(look.pair().key()));
            }
            if (row != null && (look.sourceHash() != look.targetHash() || look.copies() > 1)) {
                batches.put(connection, row);
            }
        }
        suspects.clear();
    }

    private static Written refill(Connection connection, Sides sides, Batches batches) throws SQLException {
        batches.empty(connection, sides.target().dialect());
        Batches.unchecked(() -> Batches.checked(
                connection,
                c -> Sides.scan(sides.source().database(), sides.source().reader(), row -> {
                    try {
                        batches.put(c, sides.layout().fit(row));
                    } catch (Layout.BadValue e) {
                        LoggerFactory.getLogger(Repair.class)
                                .debug("The verdict will count a row whose {} does not fit", e.column());
                    }
                })));
        return batches.finish(connection);
    }
}
