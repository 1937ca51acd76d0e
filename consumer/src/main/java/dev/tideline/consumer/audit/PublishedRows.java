package dev.tideline.consumer.audit;

import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.reload.TopicPrints;
import dev.tideline.consumer.write.Change;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Reads a table's topic as rows of its destination, whichever schema each record has. */
final class PublishedRows {
    private static final int REST_EVERY = 4096;

    private final Pipeline pipeline;
    private final TableName table;
    private final Topic topic;
    private final Set<String> known;
    private final Map<String, TopicPrints> prints;
    private final Map<String, Pause> lacking;

    /** Uses a connection of its own, so call it outside any transaction. */
    PublishedRows(Pipeline pipeline, TableState table, Copy copy) throws SQLException {
        List<TableSchema> schemas = pipeline.state().schemasOf(table.table());
        this.pipeline = pipeline;
        this.table = table.table();
        this.topic = table.topic();
        this.known = schemas.stream().map(Records::schemaId).collect(Collectors.toSet());
        this.prints = copy.prints(schemas);
        this.lacking = copy.lacking(schemas);
    }

    /** Hands over every record that the target can have applied by now, except those that Tideline did not write. */
    void read(Pace pace, BiConsumer<Change, TopicPrints> action) {
        AtomicLong records = new AtomicLong();
        pipeline.scanner()
                .read(
                        topic,
                        pipeline.topics().offsets(topic, Topics.Edge.START),
                        pipeline.topics().offsets(topic, Topics.Edge.STABLE),
                        record -> {
                            if (records.incrementAndGet() % REST_EVERY == 0) {
                                pace.rest();
                            }
                            Change change = Change.of(record);
                            String schema = change.schema();
                            TopicPrints reader = schema == null ? null : prints.get(schema);
                            if (reader != null) {
                                action.accept(change, reader);
                            } else if (schema != null && !known.contains(schema) && isNew(schema)) {
                                throw new Postponed("the source has a new schema");
                            }
                        });
    }

    /** Throws {@link Pause} if the record has a column that the destination lacks. */
    void requireColumns(Change change) {
        Pause pause = lacking.get(change.schema());
        if (pause != null) {
            throw pause;
        }
    }

    private boolean isNew(String schema) {
        return pipeline.state()
                .schema(schema)
                .filter(found -> found.table().equals(table))
                .isPresent();
    }
}
