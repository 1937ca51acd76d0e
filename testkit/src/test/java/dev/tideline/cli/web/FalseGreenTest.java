package dev.tideline.cli.web;

import static dev.tideline.testkit.scenario.Scenario.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.tideline.cli.broker.Loopback;
import dev.tideline.cli.status.Presence;
import dev.tideline.cli.status.Snapshot;
import dev.tideline.cli.status.Standing;
import dev.tideline.common.Threads;
import dev.tideline.common.format.Json;
import dev.tideline.common.state.Service;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pipelines that are dead, or cannot be seen, must not look well. */
class FalseGreenTest {
    private static final String GREEN = "Every table is keeping up";

    private final int port = Loopback.freePort();
    private final String page = "http://" + Loopback.address(port);
    private final HttpClient client = HttpClient.newHttpClient();

    private Scenario scenario(String targetKeys) {
        Scenario s = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE);
        s.source()
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY)",
                        "CREATE TABLE u (id int PRIMARY KEY)",
                        "INSERT INTO t VALUES (1)");
        s.write(
                "tideline.yaml",
                "http: " + port + "\n" + Scenario.section("source", s.source(), "tables: [t, u]")
                        + Scenario.section("target", s.target(), targetKeys));
        return s;
    }

    private HttpResponse<String> get(String path) {
        return Threads.await(client.sendAsync(
                HttpRequest.newBuilder(URI.create(page + path)).build(), HttpResponse.BodyHandlers.ofString()));
    }

    private void awaitIdle() {
        eventually(() -> assertThat(Json.read(get("/page.json").body().getBytes(UTF_8), JsonNode.class)
                        .get("tables")
                        .findValuesAsText("state"))
                .containsExactly("idle", "idle"));
    }

    /** Passes the first request for data on, and answers the later ones by itself: with a status, or else from its cache. */
    private String renderBehindProxy(Scenario s, int status, Duration open) throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        Map<String, HttpResponse<String>> cache = new ConcurrentHashMap<>();
        proxy.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                if (status != 200 && path.equals("/page.json") && cache.containsKey(path)) {
                    exchange.sendResponseHeaders(status, -1);
                    return;
                }
                HttpResponse<String> reply = cache.computeIfAbsent(path, this::get);
                exchange.getResponseHeaders()
                        .put("Content-Type", reply.headers().allValues("Content-Type"));
                exchange.sendResponseHeaders(reply.statusCode(), 0);
                exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            }
        });
        proxy.start();
        try {
            return Browser.render(
                    "http://" + Loopback.address(proxy.getAddress().getPort()) + "/", s.folder(), open);
        } finally {
            proxy.stop(0);
        }
    }

    @Test
    void aProducerAloneIsNotGreen() throws IOException {
        try (Scenario s = scenario("")) {
            s.start("produce");
            awaitIdle();
            assertThat(Browser.render(page + "/", s.folder()))
                    .contains("Nothing is applying", "tideline consume")
                    .doesNotContain(GREEN);
            assertThat(s.run("status").expect(1).err()).contains("Nothing is applying");
            s.write("tideline.yaml", Scenario.section("source", s.source(), "tables: [t, u]"));
            assertThat(s.run("status").expect(0).out()).contains("Nothing is applying");
        }
    }

    @Test
    void thePageSaysSinceWhenItIsStaleBehindAProxyThatFailsOrCaches() throws IOException {
        try (Scenario s = scenario("")) {
            s.sync();
            s.start("run");
            awaitIdle();
            assertThat(renderBehindProxy(s, 502, Duration.ofSeconds(5)))
                    .containsPattern("stale since \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d UTC.*HTTP 502")
                    .contains(">dbo.t<")
                    .doesNotContain(GREEN);
            assertThat(renderBehindProxy(s, 200, Duration.ofSeconds(5)))
                    .contains(GREEN)
                    .doesNotContain("stale since");
            assertThat(renderBehindProxy(s, 200, Duration.ofSeconds(50)))
                    .contains("stale since", "cache")
                    .doesNotContain(GREEN);
        }
    }

    @Test
    void aDifferenceOutlastsARestartAndShowsOnThePageAndInTheMetrics() throws IOException {
        try (Scenario s = scenario("")) {
            s.sync();
            s.target().execute("DELETE FROM t");
            s.run("consume", "--once").expect(1);
            Running service = s.start("run");
            eventually(() -> assertThat(get("/metrics").body())
                    .containsPattern("tideline_table_state\\{.*\"differs\",table=\"dbo.t\".*} 1.0")
                    .containsPattern("tideline_audit_differences\\{difference=\"missing\".*\"dbo.t\".*} 1.0"));
            assertThat(Browser.render(page + "/", s.folder()))
                    .contains("1 row is missing", "tideline replay --table dbo.t")
                    .doesNotContain(GREEN);
            service.stop();
            s.start("run", "--full");
            s.awaitTarget("SELECT id FROM t", "1");
            eventually(() -> s.run("status").expect(0));
        }
    }

    @Test
    void statusNamesWhatNoProcessWorksOn() {
        try (Scenario s = scenario("tables: [t, u, misspelled]")) {
            s.run("run", "--once").expect(2);
            s.start("run", "--table", "t");
            eventually(() -> assertThat(s.run("status", "--json").json().findValuesAsText("state"))
                    .containsExactly("idle", "not-running"));
            assertThat(s.run("status").expect(1).out()).contains("Target main waits for misspelled");
            s.run("status", "--table", "t").expect(0);
            String second = s.write("second.yaml", Scenario.section("target", s.target(), "name: second"))
                    .toString();
            assertThat(s.run("status", "--table", "t", "-c", second).expect(1).err())
                    .contains("to target second");

            Threads.await(PipelineTopics.cluster()
                    .admin()
                    .deleteTopics(List.of(s.topics().of("u").name()))
                    .all());
            eventually(
                    () -> assertThat(s.run("status", "--table", "u").expect(1).err())
                            .contains("no longer has the topic of dbo.u"));
        }
    }

    @Test
    void healthFailsOnceEveryTableOfItsServiceIsPaused() {
        Health health = new Health(Set.of(Service.target("main")));
        Instant now = Instant.now();
        health.problems(snapshot(now, Standing.PAUSED, Standing.IDLE));
        assertThat(health.problems(snapshot(now.plusSeconds(60), Standing.PAUSED, Standing.IDLE)))
                .isEmpty();
        health.problems(snapshot(now.plusSeconds(61), Standing.PAUSED, Standing.PAUSED));
        assertThat(health.problems(snapshot(now.plusSeconds(120), Standing.PAUSED, Standing.PAUSED)))
                .containsExactly("Every table of target main is stuck.");
    }

    private static Snapshot snapshot(Instant at, Standing... states) {
        List<Snapshot.Line> lines = Stream.of(states)
                .map(state -> new Snapshot.Line(
                        "t", "main", "main", state, "target", null, null, null, 0, 0, 0, 0, null, 0, null))
                .toList();
        return new Snapshot("p", at, List.of(new Presence("target", "main", 1, 0, at, false)), lines, List.of());
    }
}
