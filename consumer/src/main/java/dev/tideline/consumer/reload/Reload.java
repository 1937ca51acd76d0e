package dev.tideline.consumer.reload;

import dev.tideline.common.Progress;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Condition;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.RowDiffer.Pair;
import dev.tideline.common.diff.Spill.Entry;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.reject.OpenRejects;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.ChunkWriter;
import dev.tideline.consumer.write.Written;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a destination agree with a range of its topic, inside the caller's transaction. The row differ compares the
 * two, and only the rows that differ are written, so grants, indexes and the children of unchanged rows are untouched.
 */
public final class Reload {
    /**
     * What to reload. Offsets are by partition.
     *
     * @param rebuild also remove the rows that the range lacks
     * @param touchedFrom change only rows whose {@code overwrite-by} values a record from this offset on has touched
     */
    public record Scope(
            List<Long> from,
            List<Long> to,
            boolean rebuild,
            @Nullable Long touchedFrom,
            boolean dryRun) {}

    /** Where a key's last record is. */
    private record Last(int partition, long offset, boolean delete, long scope) {
        byte[] packed() {
            return ByteBuffer.allocate(21)
                    .putInt(partition)
                    .putLong(offset)
                    .put((byte) (delete ? 1 : 0))
                    .putLong(scope)
                    .array();
        }

        static Last of(Entry entry) {
            ByteBuffer bytes = ByteBuffer.wrap(entry.payload());
            return new Last(bytes.getInt(), bytes.getLong(), bytes.get() == 1, bytes.getLong());
        }
    }

    private final Target target;
    private final Destination destination;
    private final ChunkWriter writer;
    private final Topic topic;
    private final Scope scope;
    private final Progress.Task progress;
    private final RecordSet wanted;
    private final Batches batches;
    private final Map<ChunkWriter, TopicPrints> prints = new HashMap<>();

    /** Prepares the destination, so call it outside any transaction. */
    public static ChunkWriter prepare(Target target, Destination destination, TableState table) throws SQLException {
        StateStore state = target.pipeline().state();
        TableSchema newest = state.schemaOf(table);
        List<TableSchema> schemas = new ArrayList<>(List.of(newest));
        schemas.addAll(state.schemasOf(table.table()));
        destination.prepareAll(schemas);
        return destination.prepare(newest);
    }

    /** One run of a mode that overwrites. Call it outside any transaction. */
    public static Reload overwrite(
            Target target, Destination destination, TableState table, long applied, List<Long> ends)
            throws SQLException {
        List<Long> starts = requireComplete(target.pipeline().topics(), table);
        Long touchedFrom = destination.route().settings().mode() == Mode.INSERT_OVERWRITE ? applied : null;
        return new Reload(
                target,
                destination,
                prepare(target, destination, table),
                table.topic(),
                new Scope(starts, ends, true, touchedFrom, false),
                rows -> {});
    }

    /** Returns the topic's first offsets. */
    static List<Long> requireComplete(Topics topics, TableState table) {
        List<Long> starts = topics.offsets(table.topic(), Topics.Edge.START);
        if (topics.describe(table.topic().name())
                .filter(now -> table.isCompleteIn(now, starts))
                .isEmpty()) {
            throw Pause.because(
                    "Topic %s may not hold every row of the source, so rows that it lacks cannot be removed."
                            .formatted(table.topic().name()),
                    "Remove any `start` from the source, and run `tideline produce --once --full --table %s`."
                            .formatted(table.table()));
        }
        return starts;
    }

    /** The destination has been prepared, and the writer is that of its newest schema. */
    public Reload(
            Target target,
            Destination destination,
            ChunkWriter writer,
            Topic topic,
            Scope scope,
            Progress.Task progress) {
        this.target = target;
        this.destination = destination;
        this.writer = writer;
        this.topic = topic;
        this.scope = scope;
        this.progress = progress;
        this.wanted = new RecordSet(topic);
        this.batches = new Batches(destination, writer, scope.dryRun());
    }

    public Written run(Connection connection, OpenRejects rejects) throws SQLException {
        target.engine().allowLongTransaction(connection);
        Layout layout = writer.layout();
        boolean everyRecord = layout.route().keepsVersions();
        if (everyRecord || layout.key().isEmpty()) {
            batches.empty(connection, target.database().dialect());
        }
        if (everyRecord) {
            wanted.addAll(scope.from(), scope.to());
        } else {
            try (RowDiffer differ = new RowDiffer()) {
                readTopic(differ, rejects);
                choose(connection, differ, readTable(connection, differ));
            }
        }
        return write(connection, rejects, wanted);
    }

    /** Writes these records of the range, and compares nothing. */
    public Written write(Connection connection, OpenRejects rejects, RecordSet records) throws SQLException {
        Batches.unchecked(() -> target.pipeline()
                .scanner()
                .read(topic, records.starts(scope.to()), scope.to(), record -> {
                    if (records.contains(record.partition(), record.offset())) {
                        Change change = Change.of(record);
                        rejects.supersede(change);
                        batches.add(connection, change);
                    }
                }));
        Written written = batches.finish(connection);
        rejects.settle(List.of(), written.refusals());
        return written;
    }

    private void readTopic(RowDiffer differ, OpenRejects rejects) {
        target.pipeline().scanner().read(topic, scope.from(), scope.to(), record -> {
            Change change = Change.of(record);
            Optional<ChunkWriter> owner = destination.writerFor(change);
            if (owner.isPresent()) {
                if (scope.touchedFrom() == null) {
                    rejects.supersede(change);
                }
                TopicPrints.Print print = print(owner.get(), change);
                if (!change.isDelete() || destination.route().appliesDeletes()) {
                    differ.expected(
                            print.key(),
                            print.hash(),
                            new Last(change.partition(), change.offset(), change.isDelete(), print.scope()).packed());
                }
            }
            progress.advance(1);
        });
    }

    private void readKeys(BiConsumer<Change, byte[]> action) {
        target.pipeline().scanner().read(topic, scope.from(), scope.to(), record -> {
            Change change = Change.of(record);
            destination
                    .writerFor(change)
                    .ifPresent(
                            owner -> action.accept(change, print(owner, change).key()));
        });
    }

    private TopicPrints.Print print(ChunkWriter owner, Change change) {
        return prints.computeIfAbsent(owner, each -> new TopicPrints(each.layout(), each.layout()))
                .of(change);
    }

    /** Returns false where the table is not compared: it has just been emptied, or a script decides what a row becomes. */
    private boolean readTable(Connection connection, RowDiffer differ) throws SQLException {
        Layout layout = writer.layout();
        if (layout.key().isEmpty() || (layout.route().settings().upsertSql() != null && !scope.rebuild())) {
            return false;
        }
        Prints prints = new Prints(layout);
        layout.reader(target.database().dialect())
                .scan(
                        connection,
                        Condition.ALWAYS,
                        row -> differ.actual(prints.key(row), prints.hash(row), Prints.bytes(prints.scope(row))));
        return true;
    }

    /** Deletes the rows that must go, and notes the records to apply. */
    private void choose(Connection connection, RowDiffer differ, boolean compared) throws SQLException {
        Predicate<Pair> inScope = inScope(differ);
        boolean keyed = !writer.layout().key().isEmpty();
        Respellings respellings = new Respellings(
                target.database().dialect(), writer.layout(), Respellings.Session.on(connection), wanted::add);
        Batches.unchecked(() -> differ.pairs(pair -> {
            Entry expected = pair.expected();
            if (!inScope.test(pair)) {
                return;
            }
            if (expected == null) {
                if (scope.rebuild() && pair.actual() != null) {
                    batches.remove(connection, Prints.unpack(pair.key()));
                }
                return;
            }
            Last last = Last.of(expected);
            if (!last.delete() && pair.actualCount() > 1 && scope.rebuild()) {
                batches.remove(connection, Prints.unpack(pair.key()));
            }
            if (compared && !last.delete() && pair.actual() == null) {
                respellings.add(pair.key(), expected.hash(), last.partition(), last.offset());
            } else if (last.delete()
                    ? keyed && (pair.actual() != null || !compared)
                    : pair.differs() || pair.actualCount() > 1) {
                wanted.add(last.partition(), last.offset());
            }
        }));
        respellings.finish(this::readKeys);
        batches.flush(connection);
    }

    private Predicate<Pair> inScope(RowDiffer differ) {
        Long since = scope.touchedFrom();
        if (since == null) {
            return pair -> true;
        }
        Set<Long> touched = new HashSet<>();
        differ.pairs(pair -> {
            if (pair.expected() != null && Last.of(pair.expected()).offset() >= since) {
                touched.addAll(scopes(pair));
            }
        });
        return pair -> (pair.expected() != null && Last.of(pair.expected()).offset() >= since)
                || scopes(pair).stream().anyMatch(touched::contains);
    }

    /** The {@code overwrite-by} values that a key has in the topic and in the table. */
    private static List<Long> scopes(Pair pair) {
        List<Long> scopes = new ArrayList<>(2);
        if (pair.expected() != null && !Last.of(pair.expected()).delete()) {
            scopes.add(Last.of(pair.expected()).scope());
        }
        if (pair.actual() != null) {
            scopes.add(ByteBuffer.wrap(pair.actual().payload()).getLong());
        }
        return scopes;
    }
}
