package dev.tideline.cli.web;

import dev.tideline.cli.status.AuditLine;
import dev.tideline.cli.status.Gap;
import dev.tideline.cli.status.Presence;
import dev.tideline.cli.status.Snapshot;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A snapshot in Prometheus's text format. Each scrape has its own registry, so a table that is gone leaves nothing. */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Metrics() {}

    static String of(Snapshot snapshot) {
        Metrics metrics = new Metrics();
        try {
            Tags pipeline = Tags.of("pipeline", snapshot.pipeline());
            snapshot.services().forEach(service -> metrics.add(pipeline, service));
            for (Gap.Kind kind : Gap.Kind.values()) {
                metrics.gauge(
                        "gaps",
                        "Faults that are no one table's state",
                        pipeline.and("kind", kind.toString()),
                        snapshot.gaps().stream()
                                .filter(gap -> gap.kind() == kind)
                                .count());
            }
            Set<List<String>> seen = new HashSet<>();
            for (Snapshot.Line line : snapshot.tables()) {
                Tags table = pipeline.and("table", line.table());
                if (seen.add(List.of(line.source(), line.table()))) {
                    metrics.addCapture(table.and("source", line.source()), line);
                }
                metrics.addApply(table.and("target", Objects.toString(line.target(), "")), line);
            }
            return metrics.registry.scrape();
        } finally {
            metrics.registry.close();
        }
    }

    private void add(Tags pipeline, Presence service) {
        Tags tags = pipeline.and("section", service.section(), "name", service.name());
        Map.of("active", service.active(), "standby", service.standby())
                .forEach((role, count) ->
                        gauge("processes", "Processes of a producer or a consumer", tags.and("role", role), count));
    }

    private void addCapture(Tags tags, Snapshot.Line line) {
        gauge(
                "capture.lag.seconds",
                "How old a change in the source may be and still not be published",
                tags,
                line.captureLagSeconds());
        counter("published.offsets", "Records and commit markers in the table's topic", tags, line.published());
        if (line.lastSweep() != null) {
            gauge(
                    "last.sweep.timestamp.seconds",
                    "When the table was last compared with its topic",
                    tags,
                    line.lastSweep().getEpochSecond());
        }
    }

    private void addApply(Tags tags, Snapshot.Line line) {
        gauge(
                "table.state",
                "1, under the table's present state",
                tags.and("state", line.state().toString()),
                1);
        if (line.target() != null) {
            gauge(
                    "apply.lag.seconds",
                    "The age of the oldest record that the target has yet to apply",
                    tags,
                    line.applyLagSeconds());
            gauge(
                    "apply.lag.offsets",
                    "Offsets that the target has yet to apply",
                    tags,
                    line.published() - line.applied());
            counter("applied.offsets", "Offsets that the target is past", tags, line.applied());
            gauge("rejects", "Rows that the target still refuses", tags, line.rejects());
            Optional.ofNullable(line.audit()).ifPresent(audit -> addAudit(tags, audit));
        }
    }

    private void addAudit(Tags tags, AuditLine audit) {
        gauge(
                "unfed.columns",
                "Columns that the source no longer feeds",
                tags,
                audit.unfed().size());
        if (audit.at() != null) {
            gauge(
                    "last.audit.timestamp.seconds",
                    "When the target's table was last compared with its topic",
                    tags,
                    audit.at().getEpochSecond());
            Map.of(
                            "missing",
                            audit.missing(),
                            "changed",
                            audit.changed(),
                            "extra",
                            audit.extra(),
                            "repeated",
                            audit.repeated())
                    .forEach((difference, rows) -> gauge(
                            "audit.differences",
                            "Rows in which the target differs from its topic",
                            tags.and("difference", difference),
                            rows));
        }
    }

    private void gauge(String name, String help, Tags tags, long value) {
        Gauge.builder("tideline." + name, () -> value)
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void counter(String name, String help, Tags tags, long value) {
        Counter.builder("tideline." + name)
                .description(help)
                .tags(tags)
                .register(registry)
                .increment((double) value);
    }
}
