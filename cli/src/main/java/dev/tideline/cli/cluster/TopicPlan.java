package dev.tideline.cli.cluster;

import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.TableState;
import dev.tideline.producer.select.Selection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A topic that the pipeline needs, as it would be created. A null replication is the cluster's default. */
public record TopicPlan(
        String name, int partitions, @Nullable Short replication, Map<String, String> config) {

    /** The internal topics and one for each table. A table that has been published keeps the topic that it has. */
    public static List<TopicPlan> of(Topics topics, List<TableState> published, List<Selection> tables) {
        TopicNames names = topics.names();
        Map<String, Integer> wanted = new LinkedHashMap<>();
        wanted.put(names.state(), 1);
        wanted.put(names.rejects(), 1);
        published.forEach(
                table -> wanted.put(table.topic().name(), table.topic().partitions()));
        Set<TableName> known = published.stream().map(TableState::table).collect(Collectors.toSet());
        for (Selection table : tables) {
            if (!known.contains(table.name())) {
                wanted.put(
                        names.table(table.name(), wanted.keySet()),
                        table.settings().partitions());
            }
        }
        return topics.definitions(wanted).stream()
                .map(topic -> new TopicPlan(
                        topic.name(),
                        topic.numPartitions(),
                        topic.replicationFactor() < 0 ? null : topic.replicationFactor(),
                        new TreeMap<>(topic.configs())))
                .toList();
    }

    public String command() {
        List<String> words = new ArrayList<>(
                List.of("--create", "--if-not-exists", "--topic", name, "--partitions", String.valueOf(partitions)));
        if (replication != null) {
            words.addAll(List.of("--replication-factor", replication.toString()));
        }
        config.forEach((key, value) -> words.addAll(List.of("--config", key + "=" + value)));
        return KafkaTool.line("kafka-topics.sh", words);
    }
}
