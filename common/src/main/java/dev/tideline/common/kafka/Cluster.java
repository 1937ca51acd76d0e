package dev.tideline.common.kafka;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.format.Records;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes a pipeline's Kafka clients. The user's properties override what is tuning, never what keeps a promise. */
public final class Cluster implements AutoCloseable {
    /** Room for the largest record and its framing. */
    public static final int MAX_MESSAGE = Records.MAX_BYTES + (1 << 20);

    private static final int CONNECT_MILLIS = 15_000;

    private final Map<String, String> properties;
    private final Admin admin;

    private Cluster(Map<String, String> properties) {
        this.properties = Map.copyOf(properties);
        this.admin = Admin.create(settings(Map.of(), AdminClientConfig.configNames(), Map.of()));
    }

    /** Connects, or says why it cannot. */
    public static Cluster connect(Map<String, String> properties) {
        Cluster cluster;
        try {
            cluster = new Cluster(properties);
        } catch (KafkaException e) {
            throw Problem.usage("The kafka section cannot be used: %s. Check its properties.".formatted(reason(e)));
        }
        try {
            Threads.await(cluster.admin
                    .describeCluster(new DescribeClusterOptions().timeoutMs(CONNECT_MILLIS))
                    .clusterId());
            return cluster;
        } catch (KafkaException e) {
            cluster.close();
            throw e instanceof AuthenticationException
                    ? explain(e)
                    : Problem.failed(
                            "Cannot reach Kafka at %s. Check kafka.bootstrap.servers and security.protocol, and that the brokers are running."
                                    .formatted(properties.get("bootstrap.servers")),
                            e);
        }
    }

    /** Puts an error of a Kafka client in the user's terms. */
    public static Problem explain(KafkaException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof MarkerMissed) {
                return Problem.failed(
                        cause.getMessage()
                                + ", as happens on some Kafka versions when a partition has no leader. The next start repairs that.",
                        error);
            }
            if (cause instanceof AuthenticationException) {
                return Problem.usage(
                        "Kafka refused the login: %s. Check the sasl and ssl properties in the kafka section."
                                .formatted(reason(cause)));
            }
            if (cause instanceof AuthorizationException) {
                return Problem.usage("Kafka refused access: %s. `tideline plan --kafka` prints the ACLs to grant."
                        .formatted(reason(cause)));
            }
        }
        return Problem.failed("Kafka failed: %s. Check the brokers.".formatted(reason(error)), error);
    }

    private static String reason(Throwable error) {
        Throwable cause = error.getCause();
        return cause != null && cause.getMessage() != null
                ? reason(cause)
                : Secrets.mask(String.valueOf(error.getMessage())).replaceFirst("\\.$", "");
    }

    /** As the user wrote them, for libraries that make their own clients. */
    public Map<String, String> properties() {
        return properties;
    }

    public Admin admin() {
        return admin;
    }

    /** An idempotent producer. */
    public KafkaProducer<byte[], byte[]> newProducer(Map<String, Object> fixed) {
        return new KafkaProducer<>(producerSettings(fixed), new ByteArraySerializer(), new ByteArraySerializer());
    }

    Map<String, Object> producerSettings(Map<String, Object> fixed) {
        Map<String, Object> tuning = Map.of(
                "compression.type",
                "lz4",
                "batch.size",
                256 << 10,
                "linger.ms",
                20,
                "max.request.size",
                MAX_MESSAGE,
                "buffer.memory",
                MAX_MESSAGE + (8 << 20),
                "send.buffer.bytes",
                -1,
                "retry.backoff.ms",
                20,
                "transaction.timeout.ms",
                30_000);
        return settings(tuning, ProducerConfig.configNames(), fixed);
    }

    /** A consumer of committed records, which neither commits nor resets its position by itself. */
    public KafkaConsumer<byte[], byte[]> newConsumer(Map<String, Object> fixed) {
        Map<String, Object> tuning = new HashMap<>(Map.of(
                "max.poll.records", 5_000,
                "fetch.max.bytes", 4 << 20,
                "receive.buffer.bytes", -1,
                "retry.backoff.ms", 20,
                "session.timeout.ms", 8_000,
                "heartbeat.interval.ms", 500,
                "partition.assignment.strategy", "org.apache.kafka.clients.consumer.CooperativeStickyAssignor"));
        Map<String, Object> required = new HashMap<>(Map.of(
                "isolation.level", "read_committed",
                "enable.auto.commit", false,
                "allow.auto.create.topics", false,
                "group.protocol", "classic",
                "auto.offset.reset", "none"));
        required.putAll(fixed);
        return new KafkaConsumer<>(
                settings(tuning, ConsumerConfig.configNames(), required),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
    }

    /** Closes a consumer without waiting out a fetch that is under way. */
    public static void close(KafkaConsumer<?, ?> consumer) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private Map<String, Object> settings(Map<String, Object> tuning, Set<String> known, Map<String, Object> fixed) {
        Map<String, Object> settings = new HashMap<>(tuning);
        settings.put("enable.metrics.push", false);
        settings.put("metric.reporters", "");
        properties.forEach((key, value) -> {
            boolean anotherClients = !known.contains(key)
                    && (ProducerConfig.configNames().contains(key)
                            || ConsumerConfig.configNames().contains(key));
            if (!anotherClients) {
                settings.put(key, value);
            }
        });
        settings.putAll(fixed);
        return settings;
    }

    @Override
    public void close() {
        admin.close(Duration.ofSeconds(1));
    }
}
