package dev.tideline.cli.status;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.audit.AuditResult;
import dev.tideline.consumer.position.Group;
import dev.tideline.consumer.reject.Rejects;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads how far one target has come. */
final class TargetSurvey implements AutoCloseable {
    /** One table in this target. */
    record Reading(
            Presence consumer,
            Diagnosis diagnosis,
            Duration lag,
            long applied,
            int rejects,
            @Nullable AuditLine audit) {}

    private final Pipeline pipeline;
    private final Service service;
    private final Rejects rejects;
    private final Backlog backlog;

    TargetSurvey(Pipeline pipeline, String name) {
        this.pipeline = pipeline;
        this.service = Service.target(name);
        this.rejects = new Rejects(pipeline, name);
        this.backlog = new Backlog(pipeline.cluster());
    }

    /** The tables that this target has reported on, among those with a topic. */
    Map<TableName, Reading> read(Map<TableName, Topic> topics, Map<TopicPartition, Long> ends) {
        List<Heartbeat> beats = pipeline.state().all(Key.heartbeats(service));
        Instant heard = Instant.now();
        List<TableStatus> statuses = pipeline.state().all(Key.statuses(service)).stream()
                .filter(status -> topics.containsKey(status.table()))
                .toList();
        Map<TopicPartition, Long> applied = new HashMap<>();
        statuses.forEach(status -> requireNonNull(topics.get(status.table()))
                .allPartitions()
                .forEach(partition -> applied.put(partition, 0L)));
        new Group(pipeline.cluster().admin(), pipeline.names().group(service.name()))
                .commits(applied.keySet())
                .forEach((partition, commit) -> applied.put(partition, commit.offset()));
        Map<TopicPartition, Instant> oldest = backlog.oldest(applied, ends);
        rejects.catchUp();

        Instant now = Instant.now();
        Map<TableName, Reading> readings = new HashMap<>();
        for (TableStatus status : statuses) {
            Instant since = now;
            long done = 0;
            for (TopicPartition partition :
                    requireNonNull(topics.get(status.table())).allPartitions()) {
                since = Collections.min(List.of(since, oldest.getOrDefault(partition, now)));
                long end = ends.getOrDefault(partition, 0L);
                done += oldest.containsKey(partition) ? Math.min(end, applied.getOrDefault(partition, 0L)) : end;
            }
            Duration lag = Duration.between(since, now);
            Presence consumer = Presence.of(service, beats, heard, status.table());
            Optional<AuditResult> audit =
                    pipeline.state().get(AuditResult.of(service.name()).of(status.table()));
            readings.put(
                    status.table(),
                    new Reading(
                            consumer,
                            Diagnosis.ofTarget(consumer, status, lag)
                                    .orWorse(audit.map(Diagnosis::ofAudit).orElse(Diagnosis.IDLE)),
                            lag,
                            done,
                            rejects.count(status.table()),
                            audit.map(AuditLine::of).orElse(null)));
        }
        return readings;
    }

    @Override
    public void close() {
        backlog.close();
        rejects.close();
    }
}
