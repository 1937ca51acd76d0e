package dev.tideline.cli.status;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Threads;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Run;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableState;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.stream.Awaited;
import dev.tideline.producer.flow.Shift;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of a pipeline from its topics and groups. Needs no database. For one thread at a time. */
public final class Survey implements AutoCloseable {
    /** A table as its producer knows it. One that could never be opened has no state. */
    private record Captured(
            TableName table,
            Presence producer,
            @Nullable TableStatus status,
            @Nullable TableState state) {}

    private final Pipeline pipeline;
    private final Map<String, TargetSurvey> targets = new HashMap<>();

    public Survey(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public Snapshot take(TableFilter filter) {
        pipeline.state().refresh();
        Instant now = Instant.now();
        List<TableState> published = pipeline.state().all(Key.TABLES);
        List<Presence> services = services(published).stream()
                .map(service -> Presence.of(service, pipeline.state().all(Key.heartbeats(service)), now))
                .toList();
        List<Captured> all = captured(services, published, now);
        List<Captured> tables = filter.select(all, Captured::table);

        Map<TableName, Topic> topics = topics(tables);
        Map<TopicPartition, Long> ends =
                pipeline.topics().offsets(Topic.partitionsOf(topics.values()), Topics.Edge.STABLE);
        List<Map<TableName, TargetSurvey.Reading>> readings = services.stream()
                .filter(service -> service.section().equals("target"))
                .map(consumer -> targets.computeIfAbsent(consumer.name(), name -> new TargetSurvey(pipeline, name))
                        .read(topics, ends))
                .toList();

        List<Snapshot.Line> lines = new ArrayList<>();
        for (Captured table : tables) {
            long end = Stream.ofNullable(topics.get(table.table()))
                    .flatMap(topic -> topic.allPartitions().stream())
                    .mapToLong(partition -> ends.getOrDefault(partition, 0L))
                    .sum();
            List<Snapshot.Line> taken = readings.stream()
                    .flatMap(target -> Stream.ofNullable(target.get(table.table())))
                    .map(reading -> line(table, end, reading, now))
                    .toList();
            lines.addAll(taken.isEmpty() ? List.of(line(table, end, null, now)) : taken);
        }
        return new Snapshot(
                pipeline.names().pipeline(),
                now.truncatedTo(ChronoUnit.MILLIS),
                services,
                lines,
                gaps(services, all, lines, topics, filter));
    }

    private List<Gap> gaps(
            List<Presence> services,
            List<Captured> all,
            List<Snapshot.Line> lines,
            Map<TableName, Topic> topics,
            TableFilter filter) {
        List<Gap> gaps = new ArrayList<>();
        List<String> lost = all.stream()
                .filter(table -> table.state() != null && table.status() != null)
                .map(Captured::table)
                .filter(table -> filter.includes(table) && !topics.containsKey(table))
                .map(TableName::toString)
                .toList();
        if (!lost.isEmpty()) {
            gaps.add(Gap.noTopic(lost));
        } else if (!topics.isEmpty() && lines.stream().allMatch(line -> line.target() == null)) {
            gaps.add(Gap.noConsumer());
        }
        for (Presence consumer : services.stream()
                .filter(service -> service.section().equals("target"))
                .toList()) {
            List<String> awaited = pipeline.state().get(Awaited.of(consumer.name())).stream()
                    .flatMap(stored -> stored.names().stream())
                    .map(TablePattern::parse)
                    .filter(name -> filter.includes(name.literal())
                            && all.stream().map(Captured::table).noneMatch(name::matches))
                    .map(TablePattern::toString)
                    .toList();
            if (!awaited.isEmpty()) {
                gaps.add(Gap.notPublished(consumer.name(), awaited));
            }
        }
        return gaps;
    }

    /** Each service has a group in Kafka, so deleting a target's group retires it. */
    private Set<Service> services(List<TableState> published) {
        Set<Service> services = new TreeSet<>(Comparator.comparing(Service::toString));
        published.forEach(table -> services.add(Service.source(table.source())));
        String producers = Shift.id(pipeline.names(), "");
        String consumers = pipeline.names().group("");
        for (GroupListing listed :
                Threads.await(pipeline.cluster().admin().listGroups().valid())) {
            String group = listed.groupId();
            Service service = group.startsWith(producers)
                    ? Service.source(group.substring(producers.length()))
                    : group.startsWith(consumers) ? Service.target(group.substring(consumers.length())) : null;
            if (service != null
                    && !pipeline.state().all(Key.heartbeats(service)).isEmpty()) {
                services.add(service);
            }
        }
        return services;
    }

    private List<Captured> captured(List<Presence> services, List<TableState> published, Instant now) {
        List<Captured> tables = new ArrayList<>();
        for (Presence producer : services.stream()
                .filter(service -> service.section().equals("source"))
                .toList()) {
            List<Heartbeat> beats = pipeline.state().all(Key.heartbeats(producer.service()));
            Function<TableName, Presence> presence = table -> Presence.of(producer.service(), beats, now, table);
            Map<TableName, TableStatus> statuses = new HashMap<>();
            pipeline.state()
                    .all(Key.statuses(producer.service()))
                    .forEach(status -> statuses.put(status.table(), status));
            published.stream()
                    .filter(table -> table.source().equals(producer.name()))
                    .forEach(table -> tables.add(new Captured(
                            table.table(), presence.apply(table.table()), statuses.remove(table.table()), table)));
            statuses.forEach((table, status) -> tables.add(new Captured(table, presence.apply(table), status, null)));
        }
        tables.sort(Comparator.comparing(table -> table.table().toString(), String.CASE_INSENSITIVE_ORDER));
        return tables;
    }

    /** As they are now: asking for the offsets of a deleted topic would wait until it timed out. */
    private Map<TableName, Topic> topics(List<Captured> tables) {
        Map<String, TableName> names = new HashMap<>();
        tables.stream()
                .flatMap(table -> Stream.ofNullable(table.state()))
                .forEach(state -> names.put(state.topic().name(), state.table()));
        Map<TableName, Topic> topics = new HashMap<>();
        pipeline.topics()
                .describe(names.keySet())
                .forEach((name, topic) -> topics.put(requireNonNull(names.get(name)), topic));
        return topics;
    }

    private Snapshot.Line line(Captured table, long end, TargetSurvey.@Nullable Reading target, Instant now) {
        TableStatus status = table.status();
        TableState state = table.state();
        Diagnosis source = Diagnosis.ofSource(table.producer(), status, state != null && state.loaded());
        Diagnosis both = target == null
                        || (source.state() == Standing.RETIRED
                                && target.lag().isZero()
                                && !target.diagnosis().state().doubtsRows())
                ? source
                : source.orWorse(target.diagnosis());
        return new Snapshot.Line(
                table.table().toString(),
                table.producer().name(),
                target == null ? null : target.consumer().name(),
                both.state(),
                both.side(),
                both.reason(),
                both.next(),
                status == null ? null : status.position(),
                status == null
                        ? 0
                        : Math.max(
                                0,
                                Duration.between(capturedUntil(table.producer(), status, now), now)
                                        .toSeconds()),
                target == null ? 0 : target.lag().toSeconds(),
                end,
                target == null ? 0 : target.applied(),
                status == null || status.lastSweep() == null
                        ? null
                        : status.lastSweep().truncatedTo(ChronoUnit.SECONDS),
                target == null ? 0 : target.rejects(),
                target == null ? null : target.audit());
    }

    private Instant capturedUntil(Presence producer, TableStatus status, Instant now) {
        if (status.behindSince() != null) {
            return status.behindSince();
        }
        if (producer.active() > 0) {
            return now;
        }
        return Optional.ofNullable(producer.lastActive())
                .or(() -> pipeline.state().runs(status.table()).stream()
                        .map(Run::started)
                        .max(Comparator.naturalOrder()))
                .orElse(now);
    }

    @Override
    public void close() {
        targets.values().forEach(TargetSurvey::close);
    }
}
