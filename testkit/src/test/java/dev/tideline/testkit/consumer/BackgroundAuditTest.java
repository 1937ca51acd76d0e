package dev.tideline.testkit.consumer;

import static dev.tideline.testkit.scenario.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.testkit.server.Engine;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BackgroundAuditTest extends TargetScenario {
    private JsonNode audit(String table) {
        return s.run("status", "--json", "--table", table).json().at("/tables/0/audit");
    }

    /** Two consumers with one connection each share the partitions of a table that is written all the time. */
    @Test
    void aBusyTableIsAuditedExactlyAndAnEmptiedOneIsRefilled() {
        given(
                Engine.POSTGRES,
                "",
                "CREATE TABLE busy (id serial PRIMARY KEY, n int, ts timestamp DEFAULT now())",
                "INSERT INTO busy (n) SELECT generate_series(1, 500)",
                "CREATE TABLE kept (id int PRIMARY KEY)",
                "INSERT INTO kept VALUES (1), (2)");
        s.configure(
                "tables: {busy: {watermark: ts, partitions: 2}, kept: {}}",
                "connections: 1\ntables: {busy: {}, kept: {audit: repair}}");
        s.start("run");
        s.start("consume");
        s.awaitTarget("SELECT count(*) FROM busy", "500");
        s.awaitTarget("SELECT count(*) FROM kept", "2");
        ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
        Future<?> writing = writer.scheduleWithFixedDelay(
                () -> s.source()
                        .execute(
                                "UPDATE busy SET n = n + 1, ts = now() WHERE id BETWEEN 3 AND 9",
                                "INSERT INTO busy (n) VALUES (0)",
                                "DELETE FROM busy WHERE id = (SELECT min(id) FROM busy WHERE id > 10)"),
                0,
                50,
                TimeUnit.MILLISECONDS);
        try {
            s.target().execute("UPDATE busy SET n = -1 WHERE id = 1; DELETE FROM busy WHERE id = 2; TRUNCATE kept");
            eventually(() -> assertThat(audit("busy").path("missing").asInt()).isPositive());
            assertThat(s.run("status").expect(1).out())
                    .contains("in that 1 row is missing, 1 row is changed.", "`tideline replay --table public.busy`");
            s.awaitTarget("SELECT count(*) FROM kept", "2");
            s.run("replay", "--table", "busy").expect(0);
            eventually(() -> s.run("status").expect(0));
            assertThat(writing).isNotDone();
        } finally {
            writer.shutdown();
        }
    }
}
