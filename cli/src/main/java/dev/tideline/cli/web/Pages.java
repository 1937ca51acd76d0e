package dev.tideline.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What stands at each path. */
record Pages(Monitor monitor) {
    private static final String UNREAD = "The pipeline's state cannot be read from Kafka at present.";

    Reply at(String path) {
        return switch (path) {
            case "/" -> file("index.html", "text/html");
            case "/page.css" -> file("page.css", "text/css");
            case "/page.js" -> file("page.js", "text/javascript");
            case "/icon.svg" -> file("icon.svg", "image/svg+xml");
            case "/page.json" ->
                monitor.fresh()
                        .map(snapshot -> Reply.json(200, PageData.of(snapshot, monitor.history(), monitor.runs())))
                        .orElse(Reply.json(503, Map.of("problem", UNREAD)));
            case "/metrics" ->
                monitor.fresh()
                        .map(snapshot -> new Reply(200, Metrics.TYPE, Metrics.of(snapshot)))
                        .orElse(Reply.text(503, UNREAD));
            case "/health" -> health(monitor.fresh().isEmpty() ? List.of(UNREAD) : monitor.problems());
            default -> Reply.text(404, "There is nothing here. Try /, /health or /metrics.");
        };
    }

    private static Reply health(List<String> problems) {
        return Reply.json(
                problems.isEmpty() ? 200 : 503,
                new TreeMap<>(Map.of("healthy", problems.isEmpty(), "problems", problems)));
    }

    private static Reply file(String name, String type) {
        try (InputStream in = requireNonNull(Pages.class.getResourceAsStream(name))) {
            return new Reply(200, type + "; charset=utf-8", new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
