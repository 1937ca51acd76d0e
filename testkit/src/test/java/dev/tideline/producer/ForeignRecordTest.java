package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.Threads;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compaction keeps the last record of a key, so in a table that is never swept that must be Tideline's too. */
class ForeignRecordTest {
    private final Scenario s = new Scenario(PostgresLogged.create().database(), Engine.H2_ORACLE.create());
    private ConsumerRecord<byte[], byte[]> first;

    private void publish(String keys) {
        s.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
        s.configure("tables: {t: {" + keys + "}}", "");
        produce();
        first = s.topics().raw("t").get(0);
    }

    @AfterEach
    void close() {
        s.close();
    }

    @Test
    void aRowIsPublishedAgainBehindATombstoneFromWhileTheProducerWasDown() {
        publish("capture: cdc");
        overwriteFirstRow();
        produce();
        produce();

        assertThat(values()).containsExactly("1", "2", "null", "1");
    }

    @Test
    void alsoBehindOneThatCameBetweenTwoOfItsTransactions() {
        publish("capture: cdc");
        Running producer = s.start("produce");
        insertAndAwait(3);
        overwriteFirstRow();
        insertAndAwait(4);
        producer.stop().expect(0);
        produce();

        assertThat(values()).endsWith("3", "null", "4", "1");
    }

    @Test
    void anAbortedTransactionStartsNoSweep() {
        publish("watermark: id, sweep: never");
        s.source().execute("DELETE FROM t WHERE id = 1");
        try (KafkaProducer<byte[], byte[]> other =
                PipelineTopics.cluster().newProducer(Map.of("transactional.id", s.pipeline()))) {
            other.initTransactions();
            other.beginTransaction();
            Threads.await(other.send(new ProducerRecord<>(first.topic(), first.key(), null)));
            other.abortTransaction();
        }
        produce();

        assertThat(values()).containsExactly("1", "2");
    }

    private void produce() {
        s.run("produce", "--once").expect(0);
    }

    private void insertAndAwait(int id) {
        s.source().execute("INSERT INTO t VALUES (" + id + ")");
        Scenario.eventually(() -> assertThat(values()).contains(String.valueOf(id)));
    }

    private void overwriteFirstRow() {
        try (KafkaProducer<byte[], byte[]> other = PipelineTopics.cluster().newProducer(Map.of())) {
            Threads.await(other.send(new ProducerRecord<>(first.topic(), first.key(), null)));
        }
    }

    /** The id of each row in the topic, and null for a tombstone. */
    private List<String> values() {
        return s.topics().records("t").stream()
                .map(record -> record.endsWith(" null") ? "null" : record.replaceFirst("\\D*(\\d+).*", "$1"))
                .toList();
    }
}
