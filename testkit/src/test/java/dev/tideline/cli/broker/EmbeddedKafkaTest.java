package dev.tideline.cli.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.common.Problem;
import dev.tideline.testkit.fault.SmallDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.CleanerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @Test
    void rowsOutliveARestartAndAStrangerOnThePort(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("my data");
        Map<String, String> address;
        try (EmbeddedKafka second = openTwiceAndCloseTheFirst(data)) {
            address = second.clientProperties();
            createTopic(address);
            try (var producer = producer(address)) {
                producer.send(new ProducerRecord<>("rows", "one")).get();
            }
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");

        int port = BrokerFolder.in(data).savedPort().orElseThrow();
        try (ServerSocket stranger = new ServerSocket(port, 1, InetAddress.getAllByName(Loopback.HOST)[0]);
                EmbeddedKafka moved = EmbeddedKafka.open(data)) {
            assertThat(moved.bootstrapServers()).isNotEqualTo(Loopback.address(stranger.getLocalPort()));
            assertThat(moved.clientProperties().get("sasl.password")).isNotEqualTo(address.get("sasl.password"));
            assertThat(read(moved.clientProperties(), 1)).containsExactly("one");
        }
    }

    @Test
    void anAttachedProcessTakesOverFromAKilledHost(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("data");
        try (BrokerProcess host = new BrokerProcess(data)) {
            await().atMost(PATIENCE).until(host::isServing);
            try (EmbeddedKafka guest = EmbeddedKafka.open(data);
                    var producer = producer(guest.clientProperties())) {
                assertThat(host.output()).contains("serving at " + guest.bootstrapServers());
                createTopic(guest.clientProperties());
                producer.send(new ProducerRecord<>("rows", "before")).get();
                host.kill();
                producer.send(new ProducerRecord<>("rows", "after")).get();
                assertThat(read(guest.clientProperties(), 2)).containsExactly("before", "after");
            }
        }
    }

    @Test
    void aFailedDiskEndsInOneMessageAndExitCode3(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("data");
        try (BrokerProcess host = new BrokerProcess(data)) {
            await().atMost(PATIENCE).until(host::isServing);
            BrokerFolder broker = BrokerFolder.in(data);
            // A file where the partition's folder belongs fails the write as a bad disk would, even for root.
            Files.createFile(broker.logs().resolve("rows-0"));
            Admin admin = admin(savedClient(data));
            try {
                admin.createTopics(List.of(new NewTopic("rows", 1, (short) 1)));
                await().atMost(PATIENCE).until(() -> !host.process().isAlive());
            } finally {
                admin.close(Duration.ZERO);
            }
            assertThat(host.process().exitValue()).isEqualTo(3);
            assertThat(host.output()).containsOnlyOnce("The embedded broker stopped");
        }
    }

    /** The record fits in a page that the log already has, so only its entry in the mapped index finds no room. */
    @Test
    void aFullDiskThatOnlyAnIndexMeetsStopsTheBroker(@TempDir Path folder) throws Exception {
        try (SmallDisk disk = SmallDisk.mount(folder.resolve("disk"));
                BrokerProcess host = new BrokerProcess(disk.path().resolve("data"))) {
            await().atMost(PATIENCE).until(host::isServing);
            Map<String, String> address = savedClient(disk.path().resolve("data"));
            createTopic(address, new NewTopic("rows", 1, (short) 1).configs(Map.of("index.interval.bytes", "1")));
            var producer = producer(address);
            try {
                producer.send(new ProducerRecord<>("rows", "one")).get();
                disk.fill();
                var refused = producer.send(new ProducerRecord<>("rows", "two"));
                await().atMost(PATIENCE)
                        .until(() -> refused.isDone() || !host.process().isAlive());
                assertThat(refused).isNotDone();
            } finally {
                producer.close(Duration.ZERO);
            }
            assertThat(host.process().exitValue()).isEqualTo(3);
        }
    }

    /** Kafka 4.3.0 to 4.4.0 fail this: they take a partition with no leader for a deleted one (KAFKA-20734). */
    @Test
    void aCommitReachesAPartitionThatHadNoLeaderAtTheTime(@TempDir Path folder) throws Exception {
        List<Integer> ports =
                Stream.generate(Loopback::freePort).distinct().limit(3).toList();
        Map<String, String> address = noLogin(ports.get(0));
        String controller = Loopback.address(ports.get(2));
        Map<String, String> first = Map.of(
                KafkaNode.CLUSTER_ID,
                Uuid.randomUuid().toString(),
                "controller.quorum.voters",
                "1@" + controller,
                "listeners",
                "PLAINTEXT://" + Loopback.address(ports.get(0)) + ",CONTROLLER://" + controller);
        Map<String, String> second = new HashMap<>(first);
        second.putAll(Map.of(
                "node.id",
                "2",
                "process.roles",
                "broker",
                "listeners",
                "PLAINTEXT://" + Loopback.address(ports.get(1))));

        KafkaNode coordinator = KafkaNode.start(folder.resolve("1"), ports.get(0), first);
        try (coordinator;
                var producer = producer(address, Map.of("transactional.id", "t"))) {
            producer.initTransactions();
            KafkaNode leader = KafkaNode.start(folder.resolve("2"), ports.get(1), second);
            try (leader) {
                createTopic(address, new NewTopic("rows", Map.of(0, List.of(2))));
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("rows", "one")).get();
            }
            producer.commitTransaction();

            KafkaNode returned = KafkaNode.start(folder.resolve("2"), ports.get(1), second);
            try (returned) {
                assertThat(read(address, 1)).containsExactly("one");
            }
        }
    }

    @Test
    void anUnusableFolderIsNamed(@TempDir Path folder) throws Exception {
        Path file = Files.createFile(folder.resolve("file"));
        assertThatThrownBy(() -> EmbeddedKafka.open(file))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll(file.toString(), "data-dir");
        assertThatThrownBy(() -> EmbeddedKafka.open(folder.resolve("a,b")))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("comma");
    }

    @Test
    void onlyWindowsGoesWithoutTheCleaner() {
        assertThat(new CleanerConfig(settingsOn("Windows 11")).enableCleaner).isFalse();
        assertThat(new CleanerConfig(settingsOn("Linux")).enableCleaner).isTrue();
    }

    @Test
    void aNodeServesUnderTheWindowsSettings(@TempDir Path folder) throws Exception {
        int port = Loopback.freePort();
        Map<String, String> settings = Utils.propsToStringMap(NodeSettings.of(folder.toString(), port, "Windows 11"));
        KafkaNode node = KafkaNode.start(folder, port, settings);
        try (node;
                var producer = producer(noLogin(port))) {
            createTopic(noLogin(port));
            producer.send(new ProducerRecord<>("rows", "one")).get();
            assertThat(read(noLogin(port), 1)).containsExactly("one");
        }
    }

    private static KafkaConfig settingsOn(String system) {
        return KafkaConfig.fromProps(NodeSettings.of("logs", Loopback.freePort(), system), false);
    }

    private static EmbeddedKafka openTwiceAndCloseTheFirst(Path data) {
        try (EmbeddedKafka first = EmbeddedKafka.open(data)) {
            EmbeddedKafka second = EmbeddedKafka.open(data.resolve("."));
            assertThat(second.bootstrapServers()).isEqualTo(first.bootstrapServers());
            return second;
        }
    }

    static Map<String, String> noLogin(int port) {
        return Map.of("bootstrap.servers", Loopback.address(port));
    }

    static Map<String, String> savedClient(Path data) throws IOException {
        return Utils.propsToStringMap(
                Utils.loadProps(EmbeddedKafka.clientFile(data).toString()));
    }

    private static Admin admin(Map<String, String> address) {
        return Admin.create(new HashMap<>(address));
    }

    private static void createTopic(Map<String, String> address) throws Exception {
        createTopic(address, new NewTopic("rows", 1, (short) 1));
    }

    private static void createTopic(Map<String, String> address, NewTopic topic) throws Exception {
        try (Admin admin = admin(address)) {
            admin.createTopics(List.of(topic)).all().get();
        }
    }

    private static KafkaProducer<String, String> producer(Map<String, String> address) {
        return producer(address, Map.of());
    }

    private static KafkaProducer<String, String> producer(Map<String, String> address, Map<String, String> extra) {
        Map<String, Object> settings = new HashMap<>(extra);
        settings.putAll(address);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static List<String> read(Map<String, String> address, int count) {
        List<String> values = new ArrayList<>();
        Map<String, Object> settings = new HashMap<>(address);
        settings.putAll(Map.of("auto.offset.reset", "earliest", "isolation.level", "read_committed"));
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition("rows", 0)));
            await().atMost(PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return values.size() >= count;
            });
        }
        return values;
    }
}
