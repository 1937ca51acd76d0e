package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.ERROR;
import static dev.tideline.cli.check.Finding.Level.NOTE;
import static dev.tideline.cli.check.Finding.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.tideline.cli.cluster.KafkaTool;
import dev.tideline.cli.cluster.TopicPlan;
import dev.tideline.cli.command.Session;
import dev.tideline.common.Threads;
import dev.tideline.common.config.Config;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.select.Selection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;

/** Whether the pipeline's topics exist or can be made, and whether their settings keep its promises. */
final class KafkaChecks {
    /** Settings that may be higher than Tideline would make them, and what a lower one costs. */
    private static final Map<String, String> AT_LEAST = new TreeMap<>(Map.of(
            "delete.retention.ms",
                    "a consumer that is away for longer misses deletes, and its table stops until it is rebuilt",
            "min.compaction.lag.ms", "the modes history and append may miss versions of a row",
            "max.message.bytes", "a larger row cannot be published"));

    private final Session session;

    KafkaChecks(Session session) {
        this.session = session;
    }

    /** Returns the pipeline's state, if it has run. */
    Optional<StateStore> run(Checklist list, List<Selection> tables) {
        Config config = session.config();
        if (list.connect("kafka connection", () -> isUnborn(config) || session.cluster() != null)
                .isEmpty()) {
            return Optional.empty();
        }
        if (isUnborn(config)) {
            list.check(
                    "kafka connection",
                    () -> List.of(NOTE.about(
                            null, "The embedded broker will keep its data in %s.".formatted(config.dataDir()))));
            return Optional.empty();
        }
        Optional<StateStore> state = list.attempt("topics", null, session::existingPipeline)
                .flatMap(pipeline -> pipeline)
                .map(Pipeline::state);
        List<TopicPlan> wanted = TopicPlan.of(
                session.topics(), state.map(known -> known.all(Key.TABLES)).orElse(List.of()), tables);
        list.attempt(
                        "topics",
                        null,
                        () -> session.topics()
                                .describe(wanted.stream().map(TopicPlan::name).toList())
                                .keySet())
                .ifPresent(existing -> {
                    list.check(
                            "topics",
                            () -> creatable(wanted.stream()
                                    .filter(topic -> !existing.contains(topic.name()))
                                    .toList()));
                    list.check("topic settings", () -> settings(wanted, existing));
                });
        if (!config.kafka().isEmpty()) {
            list.check("replication", () -> ReplicationCheck.run(session.topics()));
        }
        return state;
    }

    /** Starting the embedded broker for the first time would write its folder. */
    private static boolean isUnborn(Config config) {
        return config.kafka().isEmpty() && !Files.isDirectory(config.dataDir());
    }

    private List<Finding> creatable(List<TopicPlan> missing) {
        if (missing.isEmpty()) {
            return List.of();
        }
        if (!session.config().topics().create()) {
            return List.of(ERROR.about(
                    null,
                    "Some topics are missing, and topics.create is false.",
                    missing.stream().map(TopicPlan::command).toList()));
        }
        List<NewTopic> definitions = session.topics()
                .definitions(missing.stream().collect(Collectors.toMap(TopicPlan::name, TopicPlan::partitions)));
        Threads.await(session.cluster()
                .admin()
                .createTopics(definitions, new CreateTopicsOptions().validateOnly(true))
                .all());
        return List.of();
    }

    private List<Finding> settings(List<TopicPlan> wanted, Set<String> existing) {
        Map<String, Map<String, String>> all = session.topics().settings(existing);
        List<Finding> findings = new ArrayList<>();
        for (TopicPlan topic :
                wanted.stream().filter(each -> existing.contains(each.name())).toList()) {
            String name = topic.name();
            Map<String, String> settings = requireNonNull(all.get(name));
            Topics.lossIn(name, settings).ifPresent(loss -> findings.add(ERROR.about(null, loss)));
            if ("true".equals(settings.get("unclean.leader.election.enable"))) {
                findings.add(WARNING.about(
                        null,
                        "Topic %s can lose committed rows when a broker fails.".formatted(name),
                        KafkaTool.setting(name, "unclean.leader.election.enable", "false")));
            }
            AT_LEAST.forEach((key, cost) -> {
                String planned = topic.config().getOrDefault(key, "0");
                if (planned.matches("\\d{1,18}")
                        && Long.parseLong(settings.getOrDefault(key, planned)) < Long.parseLong(planned)) {
                    findings.add(WARNING.about(
                            null,
                            "Topic %s has %s=%s, so %s.".formatted(name, key, settings.get(key), cost),
                            KafkaTool.setting(name, key, planned)));
                }
            });
        }
        return findings;
    }
}
