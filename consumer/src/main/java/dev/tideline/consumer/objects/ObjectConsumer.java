package dev.tideline.consumer.objects;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.config.TargetConfig;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Tally;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Binding;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableState;
import dev.tideline.common.state.TableStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a pipeline's changes to an object store, one object at a time, however many tables there are. */
public final class ObjectConsumer implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectConsumer.class);
    private static final Duration IDLE_POLL = Duration.ofMillis(500);
    private static final Duration BUSY_POLL = Duration.ofMillis(10);

    private record Table(TableState published, Draft.Layout layout, Tally tally) {}

    private final Pipeline pipeline;
    private final ObjectSettings settings;
    private final TableFilter filter;
    private final boolean rebind;
    private final Membership membership;
    private final PartitionWriter.Target target;
    private final Reporter reporter;
    private final Runnable requireBound;
    private final Goal goal;
    private final Map<String, Table> tables = new TreeMap<>();
    private final Set<TopicPartition> startedOver = new HashSet<>();
    private volatile boolean finishing;
    private volatile boolean stopped;

    /**
     * @param rebind accept another store under this name, and start a table over if its position is lost
     */
    public ObjectConsumer(
            Pipeline pipeline, TargetConfig config, ObjectStore store, TableFilter filter, boolean rebind) {
        Service service = Service.target(config.name());
        this.pipeline = pipeline;
        this.settings = ObjectSettings.of(config);
        this.filter = filter;
        this.rebind = rebind;
        // Each position names its store, so those of an earlier one need no forgetting.
        Binding.require(pipeline.state(), service, store.identity(), rebind, () -> {});
        requireBound = () -> Binding.confirm(pipeline.state(), service, store.identity());
        membership = new Membership(pipeline.cluster(), pipeline.names().group(config.name()));
        Positions positions = new Positions(membership.consumer(), pipeline.state(), service, store.identity());
        target = new PartitionWriter.Target(pipeline, store, positions, settings.flush(), () -> stopped);
        goal = new Goal(pipeline, service, positions);
        reporter = new Reporter(pipeline.state(), service, Heartbeat.ACTIVE, filter.patterns());
    }

    @Override
    public List<TableOutcome> run() {
        boolean busy = true;
        while (!stopped) {
            try {
                requireBound.run();
                boolean fixGoal = finishing && !goal.isSet();
                if (fixGoal) {
                    pipeline.state().catchUp();
                    tables.values().forEach(table -> table.tally().tryAgain());
                }
                Map<String, Topic> topics = discover();
                if (fixGoal) {
                    requireNamedTables();
                    goal.set(topics.values());
                }
                membership.poll(topics.keySet(), busy || fixGoal ? BUSY_POLL : IDLE_POLL.dividedBy(finishing ? 5 : 1));
                busy = pass(topics);
                if (goal.isSet() && !busy && isFinished(topics)) {
                    break;
                }
            } catch (RetriableException e) {
                if (finishing) {
                    throw Cluster.explain(e);
                }
                LOG.warn("{} Trying again.", Cluster.explain(e).getMessage());
                Threads.pause(IDLE_POLL);
            }
        }
        return tables.values().stream().map(table -> table.tally().outcome()).toList();
    }

    private Map<String, Topic> discover() {
        for (TableState published : pipeline.state().all(Key.TABLES)) {
            if (filter.includes(published.table())
                    && !tables.containsKey(published.topic().name())) {
                settings.layout(published.table())
                        .ifPresent(layout -> tables.put(
                                published.topic().name(),
                                new Table(published, layout, new Tally(published.table(), reporter))));
            }
        }
        Map<String, Topic> topics = pipeline.topics().describe(tables.keySet());
        tables.forEach((name, table) -> {
            if (!topics.containsKey(name)) {
                table.tally().fail(1, "Topic %s is missing.".formatted(name), "Run `tideline produce --once`.");
            }
        });
        return topics;
    }

    private void requireNamedTables() {
        List<TableName> published =
                pipeline.state().all(Key.TABLES).stream().map(TableState::table).toList();
        filter.select(published, name -> name);
        for (TablePattern pattern : settings.tables().patterns()) {
            if (filter.patterns().isEmpty()
                    && !pattern.isWildcard()
                    && published.stream().noneMatch(pattern::matches)) {
                throw Problem.usage(
                        "target.tables names %s, which the pipeline has not published. Check the name, or run `tideline produce --once` first."
                                .formatted(pattern));
            }
        }
    }

    /** Gives each owned partition one turn, and says whether any had something to write. */
    private boolean pass(Map<String, Topic> topics) {
        Instant now = Instant.now();
        List<TopicPartition> owned = membership.owned().stream()
                .filter(partition -> topics.containsKey(partition.topic()))
                .toList();
        Map<TopicPartition, Long> starts = pipeline.topics().offsets(owned, Topics.Edge.START);
        Map<TopicPartition, Long> ends = pipeline.topics().offsets(owned, Topics.Edge.STABLE);
        boolean asked = goal.takeRequest();
        boolean busy = false;
        for (Topic topic : topics.values()) {
            Table table = requireNonNull(tables.get(topic.name()));
            List<TopicPartition> partitions =
                    topic.allPartitions().stream().filter(starts::containsKey).toList();
            if (partitions.isEmpty()) {
                table.tally().release();
            } else if (!table.tally().isResting()) {
                try {
                    for (TopicPartition partition : partitions) {
                        busy |= !stopped
                                && step(
                                        table,
                                        topic,
                                        partition,
                                        requireNonNull(starts.get(partition)),
                                        requireNonNull(ends.get(partition)),
                                        now,
                                        asked);
                    }
                    table.tally().succeed(TableStatus.State.IDLE);
                } catch (LostPosition e) {
                    table.tally()
                            .fail(
                                    1,
                                    String.valueOf(e.getMessage()),
                                    "Move its objects away, then write it anew: tideline consume --once --rebind --table "
                                            + table.published().table());
                } catch (Problem e) {
                    table.tally().fail(e.isUsage() ? 1 : 3, String.valueOf(e.getMessage()), null);
                } catch (CommitFailedException | RebalanceInProgressException | OffsetOutOfRangeException overtaken) {
                    return true;
                }
            }
        }
        return busy;
    }

    private boolean step(
            Table table, Topic topic, TopicPartition partition, long start, long end, Instant now, boolean asked) {
        PartitionWriter writer = membership.writers().get(partition);
        if (writer == null || !writer.topic().equals(topic)) {
            Position position = target.positions()
                    .load(topic, partition)
                    .orElseGet(() -> target.positions().start(topic, start));
            writer = new PartitionWriter(target, table.layout(), topic, partition, position);
            membership.writers().put(partition, writer);
        }
        try {
            Optional<Draft> written = writer.step(start, end, now, asked || goal.isAheadOf(partition, writer.offset()));
            written.ifPresent(draft -> count(table, draft));
            return written.isPresent();
        } catch (RuntimeException e) {
            // A commit that failed may still have been taken, so the position is read again.
            membership.writers().remove(partition);
            if (e instanceof LostPosition && rebind && startedOver.add(partition)) {
                target.positions().save(partition, target.positions().start(topic, start));
                return true;
            }
            throw e;
        }
    }

    private static void count(Table table, Draft written) {
        table.tally().count(written.upserts(), written.deletes());
        if (written.foreign() > 0) {
            LOG.warn(
                    "{}: left out {} records that Tideline did not publish",
                    table.published().table(),
                    written.foreign());
            table.tally()
                    .remark(
                            "Records that Tideline did not publish were left out. Let nothing else write to its topic.");
        }
    }

    private boolean isFinished(Map<String, Topic> topics) {
        boolean finished = membership.isSettled();
        for (Topic topic : topics.values()) {
            Tally tally = requireNonNull(tables.get(topic.name())).tally();
            finished &= tally.isHopeless() || goal.isReached(topic, membership, tally);
        }
        return finished;
    }

    @Override
    public void finish() {
        finishing = true;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        goal.close();
        reporter.close();
        membership.close();
    }
}
