package dev.tideline.cli.cluster;

import static dev.tideline.testkit.scenario.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.cli.broker.KafkaNode;
import dev.tideline.cli.broker.Loopback;
import dev.tideline.common.Threads;
import dev.tideline.common.config.TopicsConfig;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.kafka.Topics;
import dev.tideline.streams.TidelineTables;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestKafka;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers with Kafka's own defaults of one replica, and one in sync. */
class ReplicationTest {
    private final List<Integer> ports =
            Stream.generate(Loopback::freePort).distinct().limit(4).toList();
    private final Map<String, String> client = Map.of("bootstrap.servers", Loopback.address(ports.get(1)));
    private final Deque<KafkaNode> nodes = new ArrayDeque<>();

    private void startBrokers(Path folder) {
        String controller = Loopback.address(ports.get(0));
        Map<String, String> settings = new HashMap<>(TestKafka.SETTINGS);
        settings.put(KafkaNode.CLUSTER_ID, Uuid.randomUuid().toString());
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("broker.heartbeat.interval.ms", "100");
        settings.put("offsets.topic.replication.factor", "3");
        settings.put("transaction.state.log.replication.factor", "3");
        for (int id = 1; id <= 3; id++) {
            String listener = "PLAINTEXT://" + Loopback.address(ports.get(id));
            settings.put("node.id", String.valueOf(id));
            settings.put("process.roles", id == 1 ? "broker,controller" : "broker");
            settings.put("listeners", id == 1 ? listener + ",CONTROLLER://" + controller : listener);
            nodes.push(KafkaNode.start(folder.resolve(String.valueOf(id)), ports.get(id), settings));
        }
    }

    @AfterEach
    void stopBrokers() {
        nodes.forEach(KafkaNode::close);
    }

    @Test
    void everyTopicGetsThreeReplicasAndCheckNamesThoseWithFewer(@TempDir Path folder) {
        startBrokers(folder);
        try (Scenario s = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE);
                Cluster cluster = Cluster.connect(client)) {
            s.source()
                    .execute(
                            "CREATE TABLE teams (id int PRIMARY KEY, title varchar(9))",
                            "CREATE TABLE people (id int PRIMARY KEY, team int)");
            s.kafka("bootstrap.servers: " + client.get("bootstrap.servers"));
            s.write(
                    "tideline.yaml",
                    Scenario.section("source", s.source(), "tables: dbo.*")
                            + "views: {staff: {from: people, join: {teams: {on: team}}, columns: [teams.title]}}\n");
            Topics topics = new Topics(cluster.admin(), new TopicNames(s.pipeline()), TopicsConfig.DEFAULTS);

            assertThat(s.run("plan", "--kafka").expect(0).out().lines().filter(line -> line.contains("--create")))
                    .hasSize(4)
                    .allMatch(
                            line -> line.contains("--replication-factor 3") && line.contains("min.insync.replicas=2"));
            s.run("produce", "--once").expect(0);
            s.run("views", "--once").expect(0);

            assertThat(topics.all()).anyMatch(topic -> topic.endsWith("-changelog"));
            assertThat(topics.copies(topics.all()).values()).containsOnly(3);
            assertThat(topics.settings(topics.all()).values())
                    .allMatch(settings -> settings.get("min.insync.replicas").equals("2"));
            assertThat(TidelineTables.read(client, s.pipeline()).settings("app"))
                    .containsEntry("replication.factor", "3");
            assertThat(s.run("check").expect(0).out()).contains("ok       replication");

            String single = s.pipeline() + ".single";
            String lax = s.pipeline() + ".lax";
            Threads.await(cluster.admin()
                    .createTopics(List.of(new NewTopic(single, 1, (short) 1), new NewTopic(lax, 1, (short) 3)))
                    .all());
            eventually(() -> assertThat(s.run("check").expect(0).out())
                    .contains("fewer than 3 replicas", single, KafkaTool.setting(lax, "min.insync.replicas", "2")));

            nodes.pop().close();
            eventually(() ->
                    assertThat(cluster.admin().describeCluster().nodes().get()).hasSize(2));
            String late = topics.ensure(s.pipeline() + ".late", 1).name();
            eventually(() -> assertThat(topics.copies(List.of(late))).containsEntry(late, 3));
        }
    }
}
