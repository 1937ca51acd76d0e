package dev.tideline.consumer.verify;

import dev.tideline.common.Progress;
import dev.tideline.common.config.Mode;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.IsolatingReader;
import dev.tideline.common.db.RowReader;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.diff.RowDiffer;
import dev.tideline.common.diff.RowDiffer.Pair;
import dev.tideline.common.format.Records;
import dev.tideline.common.state.Run;
import dev.tideline.consumer.audit.Copy;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.verify.SecondLook.Look;
import dev.tideline.consumer.verify.Verdict.Difference;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares one table. A difference is reported only if it is still there once the pipeline has had time to deliver. */
public final class Verifier {
    /** Up to this many differences are followed one by one. With more, the whole table is read again instead. */
    private static final int FOLLOWED = 50_000;

    private static final int SCANS = 3;

    /** A row is no longer in flight after this many looks at which none has arrived. */
    private static final int STILL_LOOKS = 3;

    private static final int LOOKS = 30;

    private final Sides sides;
    private final Progress progress;
    private final Delivery delivery;

    private Verifier(Sides sides, Progress progress, Delivery delivery) {
        this.sides = sides;
        this.progress = progress;
        this.delivery = delivery;
    }

    /** Changes nothing. Throws {@link Pause} if the destination cannot be compared. */
    public static Verdict verify(
            SourceRows source, Database target, Route route, @Nullable Run latest, Progress progress, Delivery delivery)
            throws SQLException {
        requireWhole(route);
        Copy copy = Copy.of(target, route, latest, source.schema());
        Verdict rows = new Verifier(new Sides(source, target, copy.layout()), progress, delivery).verify();
        return rows.with(
                route.keepsVersions() && !route.isDated() ? delivery.repeats(copy) : 0, copy.unfed(delivery::schemas));
    }

    static void requireWhole(Route route) {
        if (route.isDated() && route.settings().mode() != Mode.OVERWRITE) {
            throw Pause.setUp(
                    "Each run has a table of its own, and none of them holds the whole source.",
                    "Leave it out with --table.");
        }
    }

    private Verdict verify() throws SQLException {
        try {
            return verify(sides.source().reader());
        } catch (SQLException e) {
            IsolatingReader isolating = new IsolatingReader(sides.source().reader());
            if (sides.source().database().read(connection -> isolating.canIsolate(connection, e))) {
                return verify(isolating);
            }
            throw e;
        }
    }

    private Verdict verify(RowReader source) throws SQLException {
        Set<ByteBuffer> earlier = null;
        for (int scan = 1; ; scan++) {
            try (RowDiffer differ = new RowDiffer()) {
                Sides.Read read = sides.readInto(differ, source, progress);
                Set<ByteBuffer> lasting = earlier;
                Predicate<Pair> differs = pair ->
                        sides.differ(pair, read) && (lasting == null || lasting.contains(ByteBuffer.wrap(pair.key())));
                List<Pair> suspects = new ArrayList<>();
                differ.pairs(pair -> {
                    if (suspects.size() <= FOLLOWED && differs.test(pair)) {
                        suspects.add(pair);
                    }
                });
                if (suspects.isEmpty() || (suspects.size() <= FOLLOWED && !sides.byContent())) {
                    return follow(suspects, read.unreadable()).build(read.rows());
                }
                if (scan == SCANS || !delivery.await(scan)) {
                    return count(differ, differs, suspects, read.unreadable()).build(read.rows());
                }
                earlier = suspects.size() > FOLLOWED
                        ? null
                        : suspects.stream()
                                .map(pair -> ByteBuffer.wrap(pair.key()))
                                .collect(Collectors.toSet());
            }
        }
    }

    private Verdict.Builder follow(List<Pair> suspects, Verdict.Builder verdict) throws SQLException {
        List<Look> open = new ArrayList<>(look(suspects));
        open.removeIf(Look::isEqual);
        List<Look> unproven = new ArrayList<>();
        for (int looks = 0, still = 0;
                !open.isEmpty() && still < STILL_LOOKS && looks < LOOKS && delivery.await(looks + 1);
                looks++) {
            List<Look> later = look(open.stream().map(Look::pair).toList());
            List<Look> remaining = new ArrayList<>();
            List<Look> busy = new ArrayList<>();
            for (int i = 0; i < open.size(); i++) {
                Look before = open.get(i);
                Look now = later.get(i);
                if (now.isEqual()) {
                    continue;
                }
                if (!now.isBusySince(before)) {
                    remaining.add(now.targetHash() == before.targetHash() ? before : now);
                } else if (now.targetHash() != before.sourceHash()) {
                    // A copy of what the source was seen to have needs no further proof.
                    busy.add(now);
                }
            }
            Versions versions = Versions.of(busy, sides.layout(), delivery);
            busy.removeIf(look -> versions.proven().contains(look.key()));
            busy.forEach(look -> (versions.unreadable().contains(look.key()) ? unproven : remaining).add(look));
            still = remaining.size() < open.size() ? 0 : still + 1;
            open = remaining;
        }
        open.forEach(look -> look.countInto(verdict));
        unproven.forEach(look -> verdict.add(
                Difference.UNPROVEN, 1, () -> new Verdict.Sample(Difference.UNPROVEN, look.key(), List.of())));
        return verdict;
    }

    private List<Look> look(List<Pair> pairs) throws SQLException {
        SecondLook second = new SecondLook(sides);
        List<Look> looks = new ArrayList<>();
        for (int from = 0; from < pairs.size(); from += SecondLook.BATCH) {
            List<Pair> batch = pairs.subList(from, Math.min(pairs.size(), from + SecondLook.BATCH));
            sides.target()
                    .read(connection -> second.at(connection, batch))
                    .forEach(look -> looks.add(look.withoutRow()));
        }
        return looks;
    }

    /** Counts differences as the scan found them. */
    private Verdict.Builder count(RowDiffer differ, Predicate<Pair> differs, List<Pair> some, Verdict.Builder verdict)
            throws SQLException {
        Map<ByteBuffer, Look> samples = new HashMap<>();
        if (!sides.byContent()) {
            look(some.subList(0, Verdict.SAMPLES))
                    .forEach(look -> samples.put(ByteBuffer.wrap(look.pair().key()), look));
        }
        differ.pairs(pair -> {
            if (differs.test(pair)) {
                int expected = pair.expectedCount();
                boolean changed = !sides.byContent() && expected > 0 && pair.actualCount() > 0 && pair.differs();
                Look look = samples.get(ByteBuffer.wrap(pair.key()));
                BiConsumer<Difference, Integer> add = (difference, rows) -> verdict.add(
                        difference,
                        Math.max(0, rows),
                        () -> look == null
                                ? new Verdict.Sample(
                                        difference,
                                        "content " + HexFormat.of().toHexDigits(Records.hash(pair.key())),
                                        List.of())
                                : new Verdict.Sample(difference, look.key(), look.columns()));
                add.accept(Difference.MISSING, expected - pair.actualCount());
                add.accept(Difference.EXTRA, pair.actualCount() - expected);
                add.accept(Difference.CHANGED, changed ? 1 : 0);
            }
        });
        return verdict;
    }
}
