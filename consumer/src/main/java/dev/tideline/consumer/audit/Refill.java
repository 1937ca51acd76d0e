package dev.tideline.consumer.audit;

import dev.tideline.common.Progress;
import dev.tideline.common.kafka.Topics;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.reload.Reload;
import dev.tideline.consumer.reload.Replay;
import dev.tideline.consumer.reload.Respellings;
import dev.tideline.consumer.reload.Takeover;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Written;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Repairs what an audit finds, in one transaction, while any running consumer waits. It writes no other row. */
record Refill(Target target, Published table, Copy copy) {

    /** Compares again once the table is held, so that it never writes an old version. */
    Written run(Pace pace) throws SQLException {
        Route route = table.route();
        if (copy.layout().key().isEmpty() && route.overwrites()) {
            // With no key, a changed row can only be told from the others by replacing them all, as each run does.
            return new Replay(target, Progress.NONE, null, false, false).run(table);
        }
        Destination destination = new Destination(target, route, true);
        ChunkWriter writer = Reload.prepare(target, destination, table.state());
        PublishedRows published = new PublishedRows(target.pipeline(), table.state(), copy);
        Pace unpaused = () -> pace.holding(Duration.ZERO);
        return Takeover.run(target, destination, table.topic(), false, (connection, held) -> {
            List<Long> applied = IntStream.range(0, table.topic().partitions())
                    .mapToObj(held::offset)
                    .toList();
            Respellings.Session session = Respellings.Session.on(connection);
            Comparison before = new Comparison(target, table, copy.layout(), published, applied);
            long differing =
                    before.run(copy.rows(connection), session, unpaused, null).repairable();
            List<Long> starts = target.pipeline().topics().offsets(table.topic(), Topics.Edge.START);
            if (route.keepsVersions() && !copy.hasRows(connection)) {
                // With nothing left to repeat, the past versions can be restored too.
                before.wanted().addAll(starts, applied);
            }
            Written written = new Reload(
                            target,
                            destination,
                            writer,
                            table.topic(),
                            new Reload.Scope(starts, applied, false, null, false),
                            rows -> {})
                    .write(connection, held.rejects(), before.wanted());
            // Else every attempt would add the same versions once more.
            if (route.keepsVersions()
                    && written.upserts() > 0
                    && new Comparison(target, table, copy.layout(), published, applied)
                                    .run(copy.rows(connection), session, unpaused, null)
                                    .repairable()
                            >= differing) {
                throw Pause.because(
                        "Its rows still differ once they are written again, so the repair was rolled back.",
                        "Look for a trigger or a policy that changes or hides them.");
            }
            return written;
        });
    }
}
