package dev.tideline.testkit.fault;

import static dev.tideline.testkit.scenario.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.cli.broker.KafkaNode;
import dev.tideline.cli.broker.Loopback;
import dev.tideline.common.Threads;
import dev.tideline.testkit.server.TestKafka;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Two brokers with one copy of each partition. The first is a process of Kafka 4.3.1, which coordinates transactions
 * and writes no marker to a partition with no leader. The second holds only what a test moves there, and can be stopped.
 */
final class SplitCluster implements AutoCloseable {
    private static final Path JARS = Path.of(System.getProperty("tideline.root"), "testkit/target/kafka-4.3");

    private final List<Integer> ports =
            Stream.generate(Loopback::freePort).distinct().limit(3).toList();
    private final Map<String, String> common = new HashMap<>(TestKafka.SETTINGS);
    private final Path folder;
    private final Process first;
    private final Admin admin;
    private @Nullable KafkaNode second;

    SplitCluster(Path folder) throws IOException {
        assertThat(JARS).as("the jars that Maven copies before the tests").isDirectory();
        this.folder = folder;
        String controller = Loopback.address(ports.get(2));
        common.putAll(Map.of(
                KafkaNode.CLUSTER_ID,
                Uuid.randomUuid().toString(),
                "controller.quorum.voters",
                "1@" + controller,
                "broker.heartbeat.interval.ms",
                "100"));
        Map<String, String> settings = new HashMap<>(common);
        settings.put("listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller);
        settings.put("log.dirs", folder.resolve("1").toString());
        // Formatted by the embedded version, so that a broker of that version can join.
        KafkaNode.start(folder.resolve("1"), ports.get(0), settings).close();

        List<String> command = new ArrayList<>(Supervised.JVM);
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        String classPath = JARS + File.separator + "*" + File.pathSeparator + System.getProperty("java.class.path");
        Collections.addAll(command, "-cp", classPath, Brokers.class.getName());
        settings.forEach((key, value) -> command.add(key + "=" + value));
        first = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(Files.createFile(folder.resolve("1.log")).toFile())
                .start();
        admin = Admin.create(Map.of("bootstrap.servers", address()));
    }

    String address() {
        return Loopback.address(ports.get(0));
    }

    Admin admin() {
        return admin;
    }

    synchronized void startSecond() {
        if (second == null) {
            Map<String, String> settings = new HashMap<>(common);
            settings.putAll(Map.of(
                    "node.id", "2",
                    "process.roles", "broker",
                    "listeners", "PLAINTEXT://" + Loopback.address(ports.get(1))));
            second = KafkaNode.start(folder.resolve("2"), ports.get(1), settings);
        }
    }

    /** Returns once the first broker knows. */
    synchronized void stopSecond() {
        if (second != null) {
            second.close();
            second = null;
            // Or it could come back only when its session has run out.
            Threads.await(admin.unregisterBroker(2).all());
            eventually(() -> assertThat(admin.describeCluster().nodes().get()).hasSize(1));
        }
    }

    synchronized boolean isSecondStopped() {
        return second == null;
    }

    void move(String topic, int broker) {
        startSecond();
        Threads.await(admin.alterPartitionReassignments(Map.of(
                        new TopicPartition(topic, 0), Optional.of(new NewPartitionReassignment(List.of(broker)))))
                .all());
        eventually(() -> assertThat(admin.describeTopics(List.of(topic))
                        .allTopicNames()
                        .get()
                        .get(topic)
                        .partitions()
                        .get(0)
                        .replicas())
                .singleElement()
                .matches(node -> node.id() == broker));
    }

    @Override
    public void close() {
        try {
            stopSecond();
        } finally {
            admin.close(Duration.ZERO);
            first.destroyForcibly().onExit().join();
        }
    }
}
