package dev.tideline.producer.publish;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Rows of one topic, and what is committed with them.
 *
 * @param state makes the state topic's records, given the transaction's number and the offset after the last row in
 *     each partition that has one
 * @param committed completed by the publisher
 */
record Batch(
        List<ProducerRecord<byte[], byte[]>> rows,
        long bytes,
        BiFunction<Long, Map<Integer, Long>, List<ProducerRecord<byte[], byte[]>>> state,
        CompletableFuture<Boolean> committed) {}
