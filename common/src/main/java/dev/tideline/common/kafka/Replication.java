package dev.tideline.common.kafka;

import dev.tideline.common.Threads;
import dev.tideline.common.config.TopicsConfig;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * How many copies new topics get. Kafka's own default is one, which loses committed rows with a broker, so a cluster that
 * has room gets three, with two in sync. An empty value is left to the cluster, whose default may be higher.
 */
public record Replication(int brokers, Optional<Short> factor, Optional<String> minInSync) {
    public static final short COPIES = 3;
    public static final int IN_SYNC = 2;
    public static final String MIN_IN_SYNC = "min.insync.replicas";

    /** What the cluster gives a topic that asks for nothing. */
    record Defaults(int factor, int minInSync) {
        static final Defaults KAFKA = new Defaults(1, 1);
    }

    static Replication of(Admin admin, TopicNames names, TopicsConfig config) {
        int brokers = brokers(admin);
        return of(brokers, brokers < COPIES ? Defaults.KAFKA : defaults(admin, names.internal("defaults")), config);
    }

    static Replication of(int brokers, Defaults defaults, TopicsConfig config) {
        Optional<Short> factor = Optional.ofNullable(config.replication())
                .or(() -> brokers >= COPIES && defaults.factor() < COPIES ? Optional.of(COPIES) : Optional.empty());
        boolean tooFew =
                factor.map(Short::intValue).orElse(defaults.factor()) >= COPIES && defaults.minInSync() < IN_SYNC;
        return new Replication(
                brokers,
                factor,
                Optional.ofNullable(config.config().get(MIN_IN_SYNC))
                        .or(() -> tooFew ? Optional.of(String.valueOf(IN_SYNC)) : Optional.empty()));
    }

    /** Also those that are down, or a topic that is made during a restart would keep one copy for good. */
    private static int brokers(Admin admin) {
        try {
            return Threads.await(admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                            .nodes())
                    .size();
        } catch (UnsupportedVersionException beforeKafka4) {
            return Threads.await(admin.describeCluster().nodes()).size();
        }
    }

    /** A dry run tells them without any privilege on the cluster itself. */
    private static Defaults defaults(Admin admin, String unused) {
        CreateTopicsResult dryRun = admin.createTopics(
                List.of(new NewTopic(unused, Optional.of(1), Optional.empty())),
                new CreateTopicsOptions().validateOnly(true));
        try {
            ConfigEntry minInSync = Threads.await(dryRun.config(unused)).get(MIN_IN_SYNC);
            return new Defaults(
                    Threads.await(dryRun.replicationFactor(unused)),
                    minInSync == null || minInSync.value() == null ? 1 : Integer.parseInt(minInSync.value()));
        } catch (ApiException refused) {
            return Defaults.KAFKA;
        }
    }
}
