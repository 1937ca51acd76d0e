package dev.tideline.consumer.audit;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetTable;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.Spill;
import dev.tideline.common.model.Names;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.reload.Batches;
import dev.tideline.consumer.reload.Prints;
import dev.tideline.consumer.reload.RecordSet;
import dev.tideline.consumer.reload.Respellings;
import dev.tideline.consumer.reload.TopicPrints;
import dev.tideline.consumer.write.Change;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a destination with its topic while rows go on flowing, with no lock and no snapshot. The target's offsets
 * are noted first, then its rows are read, and then the topic. A row must be its key's last version before those
 * offsets, or any later one; so a table that never rests is compared as exactly as an idle one.
 */
final class Comparison {
    private enum Kind {
        UPSERT,
        DELETE,
        /** Nothing follows from this record about the row. */
        UNKNOWN
    }

    /** The record that a row is held to. */
    private record Version(Kind kind, int partition, long offset) {
        private static final List<Kind> KINDS = List.of(Kind.values());

        byte[] packed() {
            return ByteBuffer.allocate(13)
                    .put((byte) KINDS.indexOf(kind))
                    .putInt(partition)
                    .putLong(offset)
                    .array();
        }

        static Version of(Spill.Entry entry) {
            ByteBuffer bytes = ByteBuffer.wrap(entry.payload());
            return new Version(KINDS.get(bytes.get()), bytes.getInt(), bytes.getLong());
        }
    }

    private final Target target;
    private final Published table;
    private final Layout layout;
    private final PublishedRows published;
    private final List<Long> applied;
    private final boolean byContent;
    private final boolean deletesRows;
    private final RecordSet excused;
    private final RecordSet wanted;
    private long digest;
    private boolean empty = true;
    private long missing;
    private long changed;
    private long extra;

    /** @param applied by partition, offsets that the target had reached before this call */
    Comparison(Target target, Published table, Layout layout, PublishedRows published, List<Long> applied) {
        this.target = target;
        this.table = table;
        this.layout = layout;
        this.published = published;
        this.applied = applied;
        TargetTable settings = table.route().settings();
        this.byContent = layout.key().isEmpty() || settings.mode() == Mode.APPEND;
        this.deletesRows = table.route().appliesDeletes() && settings.deleteSql() == null;
        this.excused = new RecordSet(table.topic());
        this.wanted = new RecordSet(table.topic());
    }

    /**
     * May be called once.
     *
     * @param session looks up the keys that seem to be missing
     * @param clean the {@link #fingerprint} of a comparison that found nothing. If it still holds, the topic is not read
     */
    Differences run(Copy.Rows rows, Respellings.Session session, Pace pace, @Nullable String clean)
            throws SQLException {
        // Before the rows, since a reject may land and be closed while they are read.
        target.rejects().catchUp();
        excused.addAll(target.rejects().of(table.name()));
        try (RowDiffer differ = new RowDiffer()) {
            Prints prints = new Prints(layout);
            rows.read(row -> {
                long hash = prints.hash(row);
                digest += hash;
                empty = false;
                differ.actual(byContent ? Prints.bytes(hash) : prints.key(row), hash, RowDiffer.NO_PAYLOAD);
            });
            if (fingerprint().equals(clean)) {
                return Differences.NONE;
            }
            target.pipeline().state().refresh();
            DroppedRejects.readInto(excused, target.pipeline().state(), target.name(), table);
            if (byContent) {
                matchContent(differ, pace);
            } else {
                matchKeys(differ, session, pace);
            }
        }
        return new Differences(missing, changed, extra, 0);
    }

    /** Stands for the rows that were read, and for what they were held to. */
    String fingerprint() {
        return Long.toHexString(digest) + " "
                + Names.hash(List.of(table.topic().id(), table.state().schema(), applied, byContent, deletesRows)
                        .toString());
    }

    boolean wasEmpty() {
        return empty;
    }

    /** The applied records whose rows differ. Writing them again repairs the table. */
    RecordSet wanted() {
        return wanted;
    }

    private void read(Pace pace, BiConsumer<Change, TopicPrints> action) {
        published.read(pace, (change, reader) -> {
            if (!change.isDelete() && change.offset() < applied.get(change.partition())) {
                published.requireColumns(change);
            }
            action.accept(change, reader);
        });
    }

    private void matchKeys(RowDiffer differ, Respellings.Session session, Pace pace) throws SQLException {
        read(pace, (change, reader) -> expect(differ, change, reader));
        Respellings respellings = new Respellings(target.database().dialect(), layout, session, (partition, offset) -> {
            missing++;
            wanted.add(partition, offset);
        });
        Batches.unchecked(() -> differ.pairs(pair -> judge(pair, respellings)));
        respellings.finish(action -> published.read(
                pace,
                (change, reader) -> action.accept(change, reader.of(change).key())));
    }

    private void expect(RowDiffer differ, Change change, TopicPrints reader) {
        TopicPrints.Print print = reader.of(change);
        Kind kind = excused.contains(change.partition(), change.offset()) || (change.isDelete() && !deletesRows)
                ? Kind.UNKNOWN
                : change.isDelete() ? Kind.DELETE : Kind.UPSERT;
        // A record from before a column was added says only that its row exists. A sweep publishes the rest.
        boolean partial = kind == Kind.UPSERT && reader.lacksColumns() && print.hash() != TopicPrints.MISFIT;
        long hash = kind == Kind.UNKNOWN || partial ? RowDiffer.ANY : print.hash();
        Version version = new Version(kind, change.partition(), change.offset());
        if (isApplied(version)) {
            differ.expected(print.key(), hash, version.packed());
        } else {
            differ.acceptable(print.key(), hash, version.packed());
        }
    }

    private void judge(RowDiffer.Pair pair, Respellings respellings) {
        Spill.Entry expected = pair.expected();
        if (expected == null || !pair.differs()) {
            return;
        }
        Version version = Version.of(expected);
        boolean present = pair.actual() != null;
        if (version.kind() == Kind.UPSERT && present) {
            changed++;
        } else if (version.kind() == Kind.UPSERT && isApplied(version)) {
            respellings.add(pair.key(), expected.hash(), version.partition(), version.offset());
            return;
        } else if (version.kind() == Kind.DELETE && present && isApplied(version)) {
            extra++;
        } else {
            return;
        }
        if (isApplied(version)) {
            wanted.add(version.partition(), version.offset());
        }
    }

    /** With no key, or many rows for each, the newest version of each record's key must be there by its content. */
    private void matchContent(RowDiffer contents, Pace pace) {
        try (RowDiffer newest = new RowDiffer()) {
            read(pace, (change, reader) -> {
                Version version = new Version(Kind.UPSERT, change.partition(), change.offset());
                if (change.isDelete()
                        || !isApplied(version)
                        || reader.lacksColumns()
                        || excused.contains(change.partition(), change.offset())) {
                    newest.removed(change.key());
                } else {
                    newest.actual(change.key(), reader.content(change), version.packed());
                }
            });
            Consumer<Consumer<Spill.Entry>> required = action ->
                    newest.pairs(pair -> Optional.ofNullable(pair.actual()).ifPresent(action));
            required.accept(entry -> contents.expected(Prints.bytes(entry.hash()), entry.hash(), entry.payload()));
            Map<Long, Integer> twins = new HashMap<>();
            contents.pairs(pair -> {
                Spill.Entry expected = pair.expected();
                int lacking = pair.expectedCount() - pair.actualCount();
                if (expected != null && lacking > 0) {
                    missing += lacking;
                    if (pair.expectedCount() == 1) {
                        want(expected);
                    } else {
                        twins.put(expected.hash(), lacking);
                    }
                }
            });
            if (!twins.isEmpty()) {
                required.accept(entry -> {
                    if (twins.getOrDefault(entry.hash(), 0) > 0) {
                        twins.merge(entry.hash(), -1, Integer::sum);
                        want(entry);
                    }
                });
            }
        }
    }

    private void want(Spill.Entry entry) {
        Version version = Version.of(entry);
        wanted.add(version.partition(), version.offset());
    }

    private boolean isApplied(Version version) {
        return version.offset() < applied.get(version.partition());
    }
}
