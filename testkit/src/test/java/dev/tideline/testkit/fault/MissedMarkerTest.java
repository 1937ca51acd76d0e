package dev.tideline.testkit.fault;

import static dev.tideline.testkit.scenario.Scenario.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.config.TopicsConfig;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.HangingTransactions;
import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.kafka.Topics;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A partition loses its leader between a transaction's last record and its end, on a broker that then skips the marker
 * (KAFKA-20734). The table is never swept and its copy is appended to, so every lost or repeated record shows.
 */
@Execution(ExecutionMode.SAME_THREAD)
class MissedMarkerTest {
    private static final Scenario S = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE);
    private static final String ROWS = S.pipeline() + ".dbo.t";
    private static final String STATE = S.pipeline() + "._state";
    private static final String VIEW = S.pipeline() + ".v";
    private static final List<String> IDS = new ArrayList<>();

    private static SplitCluster cluster;

    /** Acts once in the middle of a transaction, from within Kafka's producer. */
    public static final class Trap implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
        /** Runs when the rows are in their topic, before the state entry that closes their transaction is sent. */
        static final AtomicReference<@Nullable Runnable> AFTER_ROWS = new AtomicReference<>();

        /** Runs when the partition has taken the last record of a transaction. */
        static final AtomicReference<@Nullable Runnable> BEFORE_END = new AtomicReference<>();

        private boolean transactional;
        private int unanswered;
        private boolean complete;

        @Override
        public void configure(Map<String, ?> settings) {
            transactional = settings.containsKey("transactional.id");
        }

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            boolean closing = transactional && new String(record.key(), UTF_8).startsWith("run/");
            if (closing) {
                spring(AFTER_ROWS);
            }
            synchronized (this) {
                complete = closing || record.topic().equals(VIEW);
                unanswered++;
            }
            return record;
        }

        @Override
        public synchronized void onAcknowledgement(RecordMetadata written, Exception error) {
            if (--unanswered == 0 && complete) {
                spring(BEFORE_END);
            }
        }

        private static void spring(AtomicReference<@Nullable Runnable> trap) {
            Runnable action = trap.getAndSet(null);
            if (action != null) {
                action.run();
            }
        }

        /** The kafka section gives consumers the same interceptors. */
        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void close() {}
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        cluster = new SplitCluster(folder);
        S.source().execute("CREATE TABLE t (id int PRIMARY KEY)");
        S.kafka("bootstrap.servers: %s\ninterceptor.classes: %s".formatted(cluster.address(), Trap.class.getName()));
        S.write(
                "tideline.yaml",
                Scenario.section("source", S.source(), "tables: {dbo.t: {watermark: id, sweep: never}}")
                        + Scenario.section("target", S.target(), "tables: {dbo.t: {mode: append}, v: {}}")
                        + "views: {v: {from: dbo.t, columns: id}}\n");
        insert();
        eventually(() -> cluster.admin().describeCluster().nodes().get());
        S.run("produce", "--once").expect(0);
        S.run("views", "--once").expect(0);
        S.run("consume", "--once").expect(0);
    }

    @AfterAll
    static void stop() {
        S.close();
        cluster.close();
    }

    @Test
    void rowsWhoseCommitWasMissedSurviveALaterAbort() {
        missMarker(ROWS, Trap.AFTER_ROWS, () -> {}, "produce");
        insert();
        Trap.AFTER_ROWS.set(MissedMarkerTest::crash);
        S.run("produce", "--once").expect(3);

        expectEachRowOnce(ROWS);
    }

    @Test
    void rowsWhoseAbortWasMissedAreNotCommittedWithTheirRepeats() {
        missMarker(ROWS, Trap.AFTER_ROWS, MissedMarkerTest::crash, "produce");

        expectEachRowOnce(ROWS);
    }

    @Test
    void aPositionWhoseCommitWasMissedHoldsUpNoReader() {
        missMarker(STATE, Trap.BEFORE_END, () -> {}, "produce");

        expectEachRowOnce(STATE);
    }

    @Test
    void aViewWhoseCommitWasMissedIsWholeAgain() {
        missMarker(VIEW, Trap.BEFORE_END, () -> {}, "views");

        S.run("views", "--once").expect(0);
        expectEachRowOnce(VIEW);
        S.expectTarget("SELECT id FROM v", IDS.toArray(String[]::new));
    }

    @Test
    void offsetsCountAsHangingOnlyOnceTheirTransactionHasEnded() {
        String offsets = "__consumer_offsets";
        List<TopicPartition> read = List.of(new TopicPartition(ROWS, 0));
        try (Cluster client = Cluster.connect(Map.of("bootstrap.servers", cluster.address()));
                KafkaProducer<byte[], byte[]> producer = client.newProducer(Map.of("transactional.id", "reader"))) {
            HangingTransactions finder = new HangingTransactions(
                    client, new Topics(client.admin(), new TopicNames(S.pipeline()), TopicsConfig.DEFAULTS));
            cluster.move(offsets, 2);
            producer.initTransactions();
            producer.beginTransaction();
            try (var member = client.newConsumer(Map.of("group.id", "readers"))) {
                producer.sendOffsetsToTransaction(
                        Map.of(read.get(0), new OffsetAndMetadata(1)), member.groupMetadata());
            }
            assertThat(finder.inOffsets("readers", read, "reader")).isFalse();

            cluster.stopSecond();
            producer.abortTransaction();
            restartOnceTransactionsHaveEnded();
            cluster.move(offsets, 1);
            assertThat(finder.inOffsets("readers", read, "reader")).isTrue();
        }
    }

    /** Has the command write a new row, and keeps the topic's broker down until that transaction has ended. */
    private static void missMarker(
            String topic, AtomicReference<@Nullable Runnable> when, Runnable then, String command) {
        cluster.move(topic, 2);
        insert();
        if (command.equals("views")) {
            S.run("produce", "--once").expect(0);
        }
        when.set(() -> {
            cluster.stopSecond();
            then.run();
        });
        Running running = S.start(command, "--once");
        restartOnceTransactionsHaveEnded();
        running.awaitExit();
    }

    private static void restartOnceTransactionsHaveEnded() {
        eventually(() -> {
            assertThat(cluster.isSecondStopped()).isTrue();
            assertThat(cluster.admin().listTransactions().all().get())
                    .map(TransactionListing::state)
                    .isSubsetOf(
                            TransactionState.EMPTY, TransactionState.COMPLETE_COMMIT, TransactionState.COMPLETE_ABORT);
        });
        cluster.startSecond();
    }

    private static void expectEachRowOnce(String moved) {
        S.sync();
        cluster.move(moved, 1);
        S.expectTarget("SELECT id FROM t", IDS.toArray(String[]::new));
    }

    private static void insert() {
        IDS.add(String.valueOf(IDS.size() + 1));
        S.source().execute("INSERT INTO t VALUES (" + IDS.size() + ")");
    }

    /** Kafka ignores an interceptor's exceptions, but not its errors. */
    private static void crash() {
        throw new OutOfMemoryError("The producer fails in the middle of a transaction");
    }
}
