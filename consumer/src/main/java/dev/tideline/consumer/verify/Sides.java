package dev.tideline.consumer.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.Progress;
import dev.tideline.common.Threads;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.RowReader;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.RowDiffer.Pair;
import dev.tideline.common.diff.Spill.Entry;
import dev.tideline.common.format.RecordWriter;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Misfit;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Store;
import dev.tideline.consumer.reload.Prints;
import dev.tideline.consumer.verify.Verdict.Difference;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads a source table and its destination into the row differ, side by side. Both are hashed as the destination stores them. */
record Sides(SourceRows source, Database target, Layout layout) {
    private static final int PROGRESS_STEP = 1024;

    /** In place of the hash of a row that cannot be read, of which nothing is known but that it exists. */
    private static final long UNREADABLE = -1;

    /**
     * What was read.
     *
     * @param scopes the source's values of {@code overwrite-by}
     * @param unreadable has counted the source's rows that could not be read, and is otherwise empty
     */
    record Read(long rows, Set<Long> scopes, Verdict.Builder unreadable) {}

    /** With no key, or with many rows for each, rows can only be matched by their content. */
    boolean byContent() {
        return layout.key().isEmpty() || layout.route().settings().mode() == Mode.APPEND;
    }

    /** @param from reads the source */
    Read readInto(RowDiffer differ, RowReader from, Progress progress) throws SQLException {
        TableName table = source.schema().table();
        long estimate = target.read(connection -> target.catalog().estimateRows(connection, layout.destination()));
        ExecutorService other = Executors.newSingleThreadExecutor(Threads.named("verify"));
        try (Progress.Task task = progress.start("Verifying " + table, estimate)) {
            Future<Long> targetSide = other.submit(() -> readTarget(differ));
            Read read = readSource(differ, from, task);
            Threads.awaitSql(targetSide);
            return read;
        } finally {
            other.shutdownNow();
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see that the rows of another module hold nulls.
    private Read readSource(RowDiffer differ, RowReader from, Progress.Task task) throws SQLException {
        Prints prints = new Prints(layout);
        Set<Long> scopes = new HashSet<>();
        boolean byContent = byContent();
        boolean scoped = !layout.route().settings().overwriteBy().isEmpty();
        int[] key = source.schema().keyIndexes();
        boolean respelled = layout.key().stream().anyMatch(Sides::respells);
        long[] count = {0};
        TableReader.Sink readable = row -> {
            try {
                @Nullable String[] fitted = layout.fit(row);
                long hash = prints.hash(fitted);
                differ.expected(
                        byContent ? Prints.bytes(hash) : prints.key(fitted),
                        hash,
                        respelled && !byContent ? Prints.pack(pick(row, key)) : RowDiffer.NO_PAYLOAD);
                if (scoped) {
                    scopes.add(prints.scope(fitted));
                }
            } catch (Layout.BadValue e) {
                differ.expected(byContent ? Prints.pack(row) : identify(prints, row), 0, Prints.pack(pick(row, key)));
            }
            if (++count[0] % PROGRESS_STEP == 0) {
                task.advance(PROGRESS_STEP);
            }
        };
        Verdict.Builder unreadable = new Verdict.Builder();
        long rows = scan(source.database(), from, new TableReader.Sink() {
            @Override
            public void accept(@Nullable String[] row) throws SQLException {
                readable.accept(row);
            }

            @Override
            public void unreadable(@Nullable String[] row, Field field, Misfit reason) {
                if (!byContent) {
                    differ.expected(identify(prints, row), UNREADABLE, RowDiffer.NO_PAYLOAD);
                }
                unreadable.add(
                        Difference.UNREADABLE,
                        1,
                        () -> new Verdict.Sample(
                                Difference.UNREADABLE,
                                key.length == 0 ? "row" : new String(new RecordWriter(source.schema()).key(row), UTF_8),
                                List.of(field.name() + ": " + reason.getMessage())));
            }
        });
        return new Read(rows, scopes, unreadable);
    }

    private long readTarget(RowDiffer differ) throws SQLException {
        Prints prints = new Prints(layout);
        boolean byContent = byContent();
        boolean scoped = !layout.route().settings().overwriteBy().isEmpty();
        return scan(target, layout.reader(target.dialect()), row -> {
            long hash = prints.hash(row);
            differ.actual(
                    byContent ? Prints.bytes(hash) : prints.key(row),
                    hash,
                    scoped ? Prints.bytes(prints.scope(row)) : RowDiffer.NO_PAYLOAD);
        });
    }

    static long scan(Database database, RowReader reader, TableReader.Sink sink) throws SQLException {
        return database.read(connection -> {
            Timeouts.allowLongStatements(connection);
            return reader.scan(connection, Condition.ALWAYS, sink);
        });
    }

    /** The key that a source row has in the differ. One that the destination cannot hold matches no row there. */
    byte[] identify(Prints prints, @Nullable String[] sourceRow) {
        try {
            return prints.keyOf(layout.fitKey(sourceRow));
        } catch (Layout.BadValue e) {
            return Prints.pack(Arrays.copyOf(
                    pick(sourceRow, source.schema().keyIndexes()), layout.key().size() + 1));
        }
    }

    /** Whether the rows of a key are not what the mode should have left. */
    boolean differ(Pair pair, Read read) {
        if (byContent()) {
            boolean appends = layout.route().settings().mode() == Mode.APPEND;
            return appends ? pair.expectedCount() > pair.actualCount() : pair.expectedCount() != pair.actualCount();
        }
        Entry expected = pair.expected();
        Entry actual = pair.actual();
        if (expected != null && expected.hash() == UNREADABLE) {
            return false;
        }
        if (expected == null && actual != null) {
            return layout.route().appliesDeletes()
                    && (actual.payload().length == 0
                            || read.scopes()
                                    .contains(ByteBuffer.wrap(actual.payload()).getLong()));
        }
        return pair.differs() || pair.actualCount() > 1 || pair.expectedCount() > 1;
    }

    /** Whether the destination may spell a key otherwise, so that the source's spelling must be kept to find it again. */
    private static boolean respells(Store store) {
        Kind kind = store.source().type().kind();
        return kind != store.field().type().kind()
                || kind == Kind.TIMESTAMP_TZ
                || store.field().type().has(ColumnType.Trait.PADDED)
                || store.emptyText() != null;
    }

    private static @Nullable String[] pick(@Nullable String[] row, int[] positions) {
        @Nullable String[] picked = new String[positions.length];
        for (int i = 0; i < positions.length; i++) {
            picked[i] = row[positions[i]];
        }
        return picked;
    }
}
