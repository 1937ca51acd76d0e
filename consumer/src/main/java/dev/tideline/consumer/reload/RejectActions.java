package dev.tideline.consumer.reload;

import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.position.Handover;
import dev.tideline.consumer.reject.Reject;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Written;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What an operator can do with a table's rejects, beside a running service or between runs. */
public record RejectActions(Target target) {
    /** Tries the chosen rejects again, all together. */
    public Written retry(Published table, Predicate<Reject> chosen) throws SQLException {
        Destination destination = new Destination(target, table.route(), true);
        destination.forgetIfDropped(table.topic(), false);
        Reload.prepare(target, destination, table.state());
        return Takeover.run(target, destination, table.topic(), false, (connection, held) -> {
            // One at or past the position is about to be tried anyway, and must not land twice.
            Deque<Reject> rejects = held.rejects()
                    .retriable(reject -> chosen.test(reject)
                            && (!table.route().keepsVersions() || reject.offset() < held.offset(reject.partition())));
            Written written = Written.NOTHING;
            while (!rejects.isEmpty()) {
                List<Change> changes = held.rejects().nextRecords(target.pipeline(), rejects);
                Written page = destination
                        .write(connection, changes, ChunkWriter.Clashes.UNTANGLE)
                        .withoutValues();
                held.rejects().settle(changes, page.refusals());
                written = written.plus(page);
            }
            return written;
        });
    }

    /** Has a running consumer read a table's rejects again, after some were removed. */
    public void tellOfDrop(Published table) {
        Handover.tell(
                target.pipeline().state(),
                target.name(),
                table.topic(),
                Map.of(),
                target.group().commits(table.topic().allPartitions()));
    }
}
