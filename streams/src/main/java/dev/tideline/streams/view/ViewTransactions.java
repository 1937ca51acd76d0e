package dev.tideline.streams.view;

import dev.tideline.common.kafka.HangingTransactions;
import dev.tideline.common.kafka.HangingTransactions.Hanging;
import dev.tideline.common.kafka.MarkerMissed;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.TransactionalProducer;
import dev.tideline.common.state.Pipeline;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Keeps a view from writing behind a transaction that hangs; see {@link HangingTransactions}. A view has no sweep, so it
 * is then computed again from the start.
 *
 * @param prefix starts the names of all the view's applications, internal topics and transactional ids
 */
record ViewTransactions(Pipeline pipeline, String prefix, ViewPlan plan, Topic output) {

    /** Whether the application's topics or offsets may differ from what it committed. */
    boolean hangIn(String application) {
        List<String> internal = pipeline.topics().all().stream()
                .filter(topic -> topic.startsWith(application + "-"))
                .toList();
        Collection<Topic> own = pipeline.topics().describe(internal).values();
        List<TopicPartition> read = Topic.partitionsOf(
                Stream.concat(own.stream(), plan.parts().stream().map(part -> part.topic()))
                        .distinct()
                        .toList());
        return !hanging(Stream.concat(Topic.partitionsOf(own).stream(), shared().stream())
                                .toList())
                        .isEmpty()
                || finder().inOffsets(application, read, application + "-");
    }

    void requireNoneIn(String application) {
        if (hangIn(application)) {
            throw new MarkerMissed("a topic of the view");
        }
    }

    void requireNoneInOutput() {
        if (!hanging(output.allPartitions()).isEmpty()) {
            throw new MarkerMissed("topic " + output.name());
        }
    }

    /** Aborts what hangs in the state topic, of which each step of a new generation's start is safe to repeat. */
    void abortInState(TransactionalProducer starter) {
        List<TopicPartition> state = List.of(statePartition());
        if (!starter.hangingIn(state).isEmpty()) {
            starter.abortIn(state);
        }
    }

    /** For a generation that is about to empty the output. */
    void abortInOutput(TransactionalProducer starter) {
        if (!starter.hangingIn(output.allPartitions()).isEmpty()) {
            starter.abortIn(output.allPartitions());
        }
        for (String id : hanging(output.allPartitions()).stream()
                .map(Hanging::transactionalId)
                .collect(Collectors.toSet())) {
            try (TransactionalProducer former = new TransactionalProducer(pipeline.cluster(), pipeline.topics(), id)) {
                former.initTransactions();
                former.abortIn(output.allPartitions());
            }
        }
    }

    /** Kafka Streams goes on by itself after an abort or a new producer, so each is followed by a check. */
    KafkaClientSupplier clients(String application) {
        return new DefaultKafkaClientSupplier() {
            @Override
            public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
                return new TransactionalProducer(pipeline.cluster(), pipeline.topics(), settings) {
                    private boolean checked;

                    @Override
                    public void beginTransaction() {
                        if (!checked) {
                            requireNoneIn(application);
                            checked = true;
                        }
                        super.beginTransaction();
                    }

                    @Override
                    public void abortTransaction() {
                        checked = false;
                        super.abortTransaction();
                    }
                };
            }
        };
    }

    private List<TopicPartition> shared() {
        return Stream.concat(output.allPartitions().stream(), Stream.of(statePartition()))
                .toList();
    }

    private TopicPartition statePartition() {
        return new TopicPartition(pipeline.names().state(), 0);
    }

    private List<Hanging> hanging(List<TopicPartition> partitions) {
        return finder().ofPrefix(prefix, partitions);
    }

    private HangingTransactions finder() {
        return new HangingTransactions(pipeline.cluster(), pipeline.topics());
    }
}
