package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.NOTE;
import static dev.tideline.cli.check.Finding.Level.WARNING;

import dev.tideline.common.db.Sizes;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableSchema;
import dev.tideline.consumer.layout.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;

/** Names the columns that lose something, in the ways that are allowed, those that are not written, and those that would reject rows. */
final class TypeChecks {
    private static final int NANOSECOND_DIGITS = 9;
    private static final int GUID_LENGTH = 36;

    private TypeChecks() {}

    static List<Finding> run(Planned table, String targetEngine) {
        List<Finding> findings = new ArrayList<>();
        List<String> asNull = new ArrayList<>();
        List<String> rejecting = new ArrayList<>();
        List<String> instants = new ArrayList<>();
        List<String> padded = new ArrayList<>();
        TableSchema schema = table.layout().schema();
        for (Store store : table.layout().stores()) {
            ColumnType from = store.source().type();
            ColumnType to = store.field().type();
            if (from.kind().hasFraction() && to.kind().hasFraction() && digits(to) < digits(from)) {
                findings.add((store.key() ? WARNING : NOTE)
                        .about(
                                table.name(),
                                "Column %s keeps %d of the source's %d digits of a second, as %s. %s"
                                        .formatted(
                                                store.source().name(),
                                                digits(to),
                                                digits(from),
                                                to.declared(),
                                                store.key() ? "A key with more is rejected." : "The rest is cut.")));
            }
            if (keepsOffset(schema.engine(), from)
                    && to.kind() == Kind.TIMESTAMP_TZ
                    && !keepsOffset(targetEngine, to)) {
                instants.add(store.source().name());
            }
            if (pads(from, to)) {
                padded.add(store.source().name());
            }
            if (losesEmpty(store)) {
                (store.key() || !store.field().nullable() ? rejecting : asNull)
                        .add(store.source().name());
            }
        }
        BiConsumer<String, List<String>> note = (text, columns) -> {
            if (!columns.isEmpty()) {
                findings.add(NOTE.about(table.name(), text.formatted(String.join(", ", columns))));
            }
        };
        note.accept("An empty value is stored as NULL in %s.", asNull);
        note.accept("The instant is kept, but its offset is lost, in %s. A text type in `types` keeps both.", instants);
        note.accept("Shorter text is padded with spaces in %s.", padded);
        note.accept(
                "The destination computes %s, so each chunk is read back. The table pauses if that gives another value than the source's, unless the target's `exclude` names the column.",
                table.layout().computed().stream()
                        .map(store -> store.source().name())
                        .toList());
        if (!rejecting.isEmpty()) {
            findings.add(WARNING.about(
                    table.name(),
                    "An empty value would be NULL in %s, so its row is rejected unless something stands for it."
                            .formatted(String.join(", ", rejecting)),
                    "empty-text: ' '"));
        }
        if (!table.widening().isEmpty()) {
            findings.add(WARNING.about(
                    table.name(),
                    "%s is narrower than the source, and rejects a row that does not fit."
                            .formatted(table.destination().name()),
                    table.widening().stream().map(sql -> sql + ";").toList()));
        }
        return findings;
    }

    private static int digits(ColumnType type) {
        return Sizes.fraction(type, NANOSECOND_DIGITS);
    }

    /** PostgreSQL and MySQL have no type that does, and Oracle has one of each sort. */
    private static boolean keepsOffset(String engine, ColumnType type) {
        return type.kind() == Kind.TIMESTAMP_TZ
                && !Set.of("postgres", "mysql").contains(engine)
                && !type.declared().toLowerCase(Locale.ROOT).contains("local");
    }

    private static boolean pads(ColumnType from, ColumnType to) {
        boolean fills = from.kind() == Kind.UUID
                ? to.size() <= GUID_LENGTH
                : from.kind() == Kind.TEXT && from.has(ColumnType.Trait.PADDED) && to.size() <= from.size();
        return to.kind() == Kind.TEXT && to.has(ColumnType.Trait.PADDED) && !fills;
    }

    private static boolean losesEmpty(Store store) {
        Kind kind = store.field().type().kind();
        boolean mayBeEmpty = kind == store.source().type().kind()
                && (kind == Kind.BINARY || (kind == Kind.TEXT && store.emptyText() == null));
        return mayBeEmpty
                && !store.source().type().has(ColumnType.Trait.PADDED)
                && !store.source().type().has(ColumnType.Trait.ROWVERSION)
                && Store.storesEmptyAsNull(store.field().mapping());
    }
}
