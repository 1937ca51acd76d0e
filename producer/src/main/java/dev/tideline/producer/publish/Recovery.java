package dev.tideline.producer.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.format.Json;
import dev.tideline.common.kafka.HangingTransactions.Hanging;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.TopicScanner;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.kafka.TransactionalProducer;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.producer.position.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the transaction that a source's last publisher left hanging, if it left one, before anything else is written.
 *
 * <p>Its outcome is no longer known, so it is committed in the state topic and aborted in the tables' topics. A position
 * is then never behind its topic, which would repeat rows. Where it may be ahead, the table owes a sweep.
 */
record Recovery(Pipeline pipeline, Service source, TransactionalProducer producer) {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    void run() {
        Map<String, Topic> topics = pipeline.topics().describe(topicsWritten());
        List<Hanging> inTables = new ArrayList<>();
        for (Hanging hanging : producer.hangingIn(Topic.partitionsOf(topics.values()))) {
            LOG.warn("Ending a transaction that Kafka left open in {}.", hanging.partition());
            if (hanging.partition().topic().equals(pipeline.names().state())) {
                commitState(hanging);
            } else {
                inTables.add(hanging);
            }
        }
        StateStore state = pipeline.state();
        state.catchUp();
        if (!inTables.isEmpty()) {
            // First, since the abort leaves no trace of the loss.
            state.write(state.all(Position.all(source)).stream()
                    .filter(position -> inTables.stream().anyMatch(hanging -> isPast(position, hanging)))
                    .map(this::owingSweep)
                    .toList());
            producer.abortIn(inTables.stream().map(Hanging::partition).toList());
            state.catchUp();
        }
    }

    /** Also topics that the state does not know, since a table's first transaction may be the one that hangs. */
    private Set<String> topicsWritten() {
        Set<String> names = new HashSet<>(pipeline.topics().all());
        names.removeIf(name -> name.startsWith(pipeline.names().internal("")));
        for (TableState table : pipeline.state().all(Key.TABLES)) {
            if (!table.source().equals(source.name())) {
                names.remove(table.topic().name());
            }
        }
        names.add(pipeline.names().state());
        return names;
    }

    private void commitState(Hanging hanging) {
        Topic topic = pipeline.topics().describe(hanging.partition().topic()).orElseThrow();
        long end = pipeline.topics().offsets(topic, Topics.Edge.END).get(0);
        List<ProducerRecord<byte[], byte[]>> entries = new ArrayList<>();
        // The marker goes only where the transaction has a record, and there may be no position to write.
        entries.add(pipeline.state().record(Position.all(source), null));
        try (TopicScanner scanner = TopicScanner.uncommitted(pipeline.cluster())) {
            scanner.read(topic, 0, hanging.start(), end, record -> {
                if (record.key() != null && isPosition(new String(record.key(), UTF_8))) {
                    entries.add(
                            record.value() == null
                                    ? new ProducerRecord<>(topic.name(), 0, record.key(), null)
                                    : owingSweep(Json.read(record.value(), Position.class)));
                }
            });
        }
        producer.commit(entries);
    }

    private boolean isPosition(String key) {
        return key.startsWith(Position.all(source).text());
    }

    private boolean isPast(Position position, Hanging hanging) {
        int partition = hanging.partition().partition();
        return position.basis().topic().name().equals(hanging.partition().topic())
                && pipeline.state()
                        .newestRun(position.table())
                        .filter(run ->
                                partition < run.ends().size() && run.ends().get(partition) > hanging.start())
                        .isPresent();
    }

    private ProducerRecord<byte[], byte[]> owingSweep(Position position) {
        return pipeline.state().record(Position.all(source).of(position.table()), position.owingSweep());
    }
}
