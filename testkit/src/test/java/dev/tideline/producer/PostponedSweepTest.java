package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.testkit.server.Engine;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A run that has not looked for a table's deletes says so. */
class PostponedSweepTest {
    @Test
    void theReportNamesEachTableThatWasNotSweptAndWhenItLastWas() {
        try (Publishing test = Publishing.from(Engine.POSTGRES)) {
            test.sql(
                    "CREATE TABLE later (id int PRIMARY KEY, ts timestamp)",
                    "CREATE TABLE swept (id int PRIMARY KEY, ts timestamp)",
                    "INSERT INTO later VALUES (1, '2020-01-01'), (2, '2020-01-01')");
            test.tables("later: {watermark: ts, sweep: 24h}\nswept: {watermark: ts}");
            Instant before = Instant.now();
            assertThat(test.sync().out()).doesNotContain("not swept");

            test.sql("DELETE FROM later WHERE id = 1");
            assertThat(test.sync().out())
                    .containsPattern("public.later .*not swept.*last swept at \\d{4}-")
                    .contains("--full")
                    .doesNotContain("public.swept", "nothing had changed.");
            List<JsonNode> times = test.sync("--json").json().findValues("unsweptSince");
            assertThat(times).hasSize(1);
            assertThat(Instant.parse(times.get(0).asText())).isAfter(before);

            assertThat(test.sync("--full").out()).doesNotContain("not swept");
            assertThat(test.rows("later", 1)).containsExactly("2");
        }
    }
}
