package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.WARNING;
import static dev.tideline.common.kafka.Replication.COPIES;
import static dev.tideline.common.kafka.Replication.IN_SYNC;
import static dev.tideline.common.kafka.Replication.MIN_IN_SYNC;

import dev.tideline.cli.cluster.KafkaTool;
import dev.tideline.common.kafka.Replication;
import dev.tideline.common.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Whether committed rows would outlast the loss of one broker of a cluster. */
final class ReplicationCheck {
    private static final String RISK = "so committed rows can be lost with a broker";
    private static final int NAMED = 5;

    private ReplicationCheck() {}

    static List<Finding> run(Topics topics) {
        Replication planned = topics.replication();
        if (planned.brokers() < COPIES) {
            return List.of(WARNING.about(
                    null,
                    "The cluster has %d of the %d brokers that safe replication needs, %s."
                            .formatted(planned.brokers(), COPIES, RISK)));
        }
        List<Finding> findings = new ArrayList<>();
        if (planned.factor().filter(factor -> factor < COPIES).isPresent()) {
            findings.add(WARNING.about(null, "topics.replication is below %d, %s. Remove it.".formatted(COPIES, RISK)));
        }
        Map<String, Integer> copies = new TreeMap<>(topics.copies(topics.all()));
        Map<String, Map<String, String>> settings = topics.settings(copies.keySet());
        List<String> few = new ArrayList<>();
        List<String> lax = new ArrayList<>();
        copies.forEach((topic, count) -> {
            if (count < COPIES) {
                few.add(topic);
            } else if ("1".equals(settings.getOrDefault(topic, Map.of()).get(MIN_IN_SYNC))) {
                lax.add(topic);
            }
        });
        if (!few.isEmpty()) {
            findings.add(WARNING.about(
                    null,
                    "Some topics have fewer than %d replicas, %s: %s. Add replicas with kafka-reassign-partitions.sh, then check again."
                            .formatted(COPIES, RISK, some(few))));
        }
        if (!lax.isEmpty()) {
            findings.add(WARNING.about(
                    null,
                    "Some topics accept a write that only one replica has, %s.".formatted(RISK),
                    lax.stream()
                            .map(topic -> KafkaTool.setting(topic, MIN_IN_SYNC, String.valueOf(IN_SYNC)))
                            .toList()));
        }
        return findings;
    }

    private static String some(List<String> names) {
        return names.size() <= NAMED
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, NAMED)) + " and " + (names.size() - NAMED) + " more";
    }
}
