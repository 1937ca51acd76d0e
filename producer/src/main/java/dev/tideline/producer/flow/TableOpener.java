package dev.tideline.producer.flow;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.Problem;
import dev.tideline.common.Progress;
import dev.tideline.common.diff.Budget;
import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.producer.position.Basis;
import dev.tideline.producer.position.Ledger;
import dev.tideline.producer.position.Position;
import dev.tideline.producer.position.Positions;
import dev.tideline.producer.publish.Outlet;
import dev.tideline.producer.publish.Publisher;
import dev.tideline.producer.publish.Tally;
import dev.tideline.producer.publish.TopicLog;
import dev.tideline.producer.read.RecordSource;
import dev.tideline.producer.read.TableStopped;
import dev.tideline.producer.select.Listing;
import dev.tideline.producer.select.Selection;
import dev.tideline.producer.sweep.Retirement;
import dev.tideline.producer.sweep.Sweeper;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Joins a source table to its topic and its saved position. */
final class TableOpener {
    /** What Kafka adds to a record's key and value. */
    private static final int FRAMING = 256;

    private final Source source;
    private final Pipeline pipeline;
    private final Publisher publisher;
    private final Trackers trackers;
    private final Budget budget = new Budget();
    private final Progress progress;
    private final Map<TableName, Tally> published;
    private final boolean rebind;

    TableOpener(
            Source source,
            Pipeline pipeline,
            Publisher publisher,
            Progress progress,
            Map<TableName, Tally> published,
            boolean rebind) {
        this.source = source;
        this.pipeline = pipeline;
        this.publisher = publisher;
        this.trackers = new Trackers(source, pipeline);
        this.progress = progress;
        this.published = published;
        this.rebind = rebind;
    }

    /** Also hands over the table's state, so that consumers know of it before any row. */
    OpenTable open(Listing.Entry entry, String topicName, boolean allowDeletes) throws SQLException {
        Selection table = source.tables().describe(entry);
        StateStore state = pipeline.state();
        TopicLog log = new TopicLog(
                pipeline, pipeline.topics().ensure(topicName, entry.settings().partitions()));
        Optional<TableState> known = state.get(Key.TABLES.of(table.name()));
        known.ifPresent(this::requireOurs);
        Position saved = Positions.saved(state, source.service(), table.name(), log.topic())
                .orElse(null);
        Basis basis = Basis.of(table, log.topic(), log.starts(), saved == null ? null : saved.basis(), source.clock());
        List<Long> ends = log.ends();
        TableSchema before = known.map(state::schemaOf).orElse(table.rows().schema());
        if (!Positions.sameKey(before, table.rows().schema())) {
            if (!ends.equals(basis.starts())) {
                retire(table, before, saved == null ? Positions.first(table, basis, false) : saved, log, allowDeletes);
                ends = log.ends();
            }
            saved = null;
        }
        Position position = saved == null
                ? Positions.first(table, basis, ends.equals(basis.starts()))
                : Positions.resume(table, basis, saved);
        Ledger ledger = new Ledger(state, source.service(), table.rows().schema(), position);
        AtomicBoolean closed = new AtomicBoolean();
        RecordSource rows =
                new RecordSource(table, largestRecord(topicName), () -> closed.get() || publisher.hasEnded());
        Channel channel = new Channel(rows, Basis.filter(table, basis.start()), ledger, outlet(ledger, ends), log);
        Tracker tracker = trackers.of(channel);
        channel.outlet().flush();
        return new OpenTable(channel, tracker, new Sweeper(channel, tracker, budget, progress), progress, closed);
    }

    /** Whether the table, its settings and its topic are still as they were when it was opened. */
    boolean isCurrent(Channel channel, Listing.Entry entry) throws SQLException {
        Selection was = channel.table();
        Selection now = source.tables().describe(entry);
        Topic topic = channel.log().topic();
        return now.rows().schema().equals(was.rows().schema())
                && now.settings().equals(was.settings())
                && now.uniqueKey() == was.uniqueKey()
                && now.excludesChildren() == was.excludesChildren()
                && pipeline.topics().describe(topic.name()).equals(Optional.of(topic))
                && channel.log().starts().equals(channel.ledger().basis().starts())
                && pipeline.state()
                        .get(Key.TABLES.of(now.name()))
                        .map(known ->
                                rebind || known.source().equals(source.service().name()))
                        .orElse(true);
    }

    /** Ends a table's work. What it has published is in the state store afterwards, for whoever opens it next. */
    void close(OpenTable table) {
        table.close();
        table.channel().outlet().drain();
        pipeline.state().catchUp();
    }

    /** What the tables share. */
    Trackers trackers() {
        return trackers;
    }

    private void requireOurs(TableState table) {
        if (!rebind && !table.source().equals(source.service().name())) {
            throw Problem.usage(
                    ("The source named \"%s\" publishes this table. Take it out of one of the two files or, to move it"
                                    + " here, run once with --rebind.")
                            .formatted(table.source()));
        }
    }

    private void retire(Selection table, TableSchema before, Position position, TopicLog log, boolean allowDeletes) {
        if (!allowDeletes) {
            throw new TableStopped(
                    ("Its key has changed from %s to %s, so every published row must be deleted and loaded again."
                                    + " To do that, run `tideline produce --once --allow-deletes --table %s`.")
                            .formatted(keyOf(before), keyOf(table.rows().schema()), table.name()));
        }
        Ledger ledger = new Ledger(pipeline.state(), source.service(), before, position);
        ledger.unload();
        Retirement.run(log, outlet(ledger, log.ends()));
        pipeline.state().catchUp();
    }

    private static String keyOf(TableSchema schema) {
        return schema.key().isEmpty()
                ? "none"
                : schema.keyColumns().stream()
                        .map(column -> column.name() + " " + column.type().declared())
                        .collect(joining(", ", "(", ")"));
    }

    private Outlet outlet(Ledger ledger, List<Long> ends) {
        return new Outlet(
                publisher,
                pipeline.state(),
                ledger,
                ends,
                tally -> published.merge(ledger.table(), tally, Tally::plus));
    }

    /** A record that a ready-made topic refuses would fail the transaction of every table. */
    private int largestRecord(String topic) {
        String limit = pipeline.topics()
                .settings(List.of(topic))
                .getOrDefault(topic, Map.of())
                .get("max.message.bytes");
        return limit == null ? Records.MAX_BYTES : Math.min(Records.MAX_BYTES, Integer.parseInt(limit) - FRAMING);
    }
}
