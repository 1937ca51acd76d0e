package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.testkit.cdc.EmulatedChangeTables;
import dev.tideline.testkit.scenario.Child;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** One update that the change tables give as all its deletes, then all its inserts, too large to be held in memory. */
class SplitUpdateTest {
    private static final int ROWS = 400;
    private static final int WIDTH = 100_000;

    @Test
    void onlyTheRealDeleteIsPublishedThoughTheProducerIsKilledInTheMiddle() {
        EmulatedChangeTables source = new EmulatedChangeTables();
        try (Publishing test = new Publishing(new Scenario(source.database(), Engine.H2_ORACLE.create()))) {
            test.sql(
                    "CREATE TABLE seat (id int PRIMARY KEY, place int UNIQUE, note varchar(%d))".formatted(WIDTH),
                    "INSERT INTO seat SELECT x, x, NULL FROM SYSTEM_RANGE(0, %d)".formatted(ROWS));
            source.enable("seat");
            test.configure(source.settings() + "capture: cdc\nsweep: never\ntables: [seat]");
            List<String> small = Stream.concat(source.jvmOptions().stream(), Stream.of("-Xmx112m"))
                    .toList();
            Child first = test.scenario().spawn(small, "produce");
            Scenario.eventually(() -> assertThat(test.tableState().loaded()).isTrue());
            Topics topics = test.scenario().topics().topics();
            Topic topic = test.scenario().topics().of("seat");
            LongSupplier end = () -> topics.offsets(topic, Topics.Edge.END).get(0);
            long loaded = end.getAsLong();

            source.stopJob();
            test.sql(
                    "DELETE FROM seat WHERE id = 0",
                    "UPDATE seat SET place = -place, note = REPEAT('x', %d)".formatted(WIDTH));
            source.startJob();
            Awaitility.await()
                    .atMost(Scenario.PATIENCE)
                    .pollInterval(Duration.ofMillis(40))
                    .dontCatchUncaughtExceptions()
                    .until(() -> end.getAsLong() > loaded + 10);
            first.kill();
            assertThat(end.getAsLong()).as("killed within the transaction").isLessThan(loaded + ROWS);

            test.scenario().spawn(small, "produce", "--once").awaitExit().expect(0);
            List<String> changes = test.log("seat", 2).stream().skip(ROWS + 1).toList();
            assertThat(changes.stream().filter(change -> change.startsWith("-")).limit(5))
                    .containsExactly("-0");
            assertThat(changes).hasSize(ROWS + 1).doesNotHaveDuplicates();
        }
    }
}
