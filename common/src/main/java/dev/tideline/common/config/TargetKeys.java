package dev.tideline.common.config;

import dev.tideline.common.Problem;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The table keys of {@code target}. */
final class TargetKeys {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)\\}");
    private static final List<String> PLACEHOLDERS = List.of("schema", "table", "run", "date");

    private static final Setting<String> SCHEMA = new Setting<>("schema", Node::text);
    private static final Setting<String> TABLE = new Setting<>("table", n -> n.as(TargetKeys::template));
    private static final Setting<String> STAGING = new Setting<>("staging", Node::text);
    private static final Setting<Boolean> CREATE = new Setting<>("create", Node::bool);
    private static final Setting<Mode> MODE = new Setting<>("mode", n -> n.choice(Mode.class));
    private static final Setting<List<String>> OVERWRITE_BY = new Setting<>("overwrite-by", SourceKeys::columns);
    private static final Setting<Deletes> DELETES = new Setting<>("deletes", n -> n.choice(Deletes.class));
    private static final Setting<Integer> CHUNK = new Setting<>("chunk", n -> n.integer(1, 10_000_000));
    private static final Setting<Drift> DRIFT = new Setting<>("drift", n -> n.choice(Drift.class));
    private static final Setting<OnError> ON_ERROR = new Setting<>("on-error", n -> n.choice(OnError.class));
    private static final Setting<Triggers> TRIGGERS = new Setting<>("triggers", n -> n.choice(Triggers.class));
    private static final Setting<Audit> AUDIT = new Setting<>("audit", n -> n.choice(Audit.class));
    private static final Setting<HiddenRows> HIDDEN_ROWS =
            new Setting<>("hidden-rows", n -> n.choice(HiddenRows.class));
    private static final Setting<List<String>> EXCLUDE = new Setting<>("exclude", SourceKeys::columns);
    private static final Setting<Map<String, String>> RENAME = new Setting<>("rename", TargetKeys::renames);
    private static final Setting<Map<String, String>> TYPES = new Setting<>("types", TargetKeys::byColumn);
    private static final Setting<String> EMPTY_TEXT = new Setting<>("empty-text", Node::verbatim);
    private static final Setting<Partitioning> PARTITION_BY =
            new Setting<>("partition-by", LayoutKeys::partitioning, LayoutKeys.PARTITION_KEYS);
    private static final Setting<List<IndexSpec>> INDEXES =
            new Setting<>("indexes", LayoutKeys::indexes, LayoutKeys.INDEX_KEYS);
    private static final Setting<String> BEFORE = new Setting<>("before", Node::text);
    private static final Setting<String> AFTER = new Setting<>("after", Node::text);
    private static final Setting<String> UPSERT_SQL = new Setting<>("upsert-sql", Node::text);
    private static final Setting<String> DELETE_SQL = new Setting<>("delete-sql", Node::text);

    static final TableKeys<TargetTable> ALL = new TableKeys<>(
            List.of(
                    SCHEMA,
                    TABLE,
                    STAGING,
                    CREATE,
                    MODE,
                    OVERWRITE_BY,
                    DELETES,
                    CHUNK,
                    DRIFT,
                    ON_ERROR,
                    TRIGGERS,
                    AUDIT,
                    HIDDEN_ROWS,
                    EXCLUDE,
                    RENAME,
                    TYPES,
                    EMPTY_TEXT,
                    PARTITION_BY,
                    INDEXES,
                    BEFORE,
                    AFTER,
                    UPSERT_SQL,
                    DELETE_SQL),
            TargetKeys::build);

    private TargetKeys() {}

    private static TargetTable build(Layers given) {
        TargetTable usual = TargetTable.DEFAULTS;
        TargetTable table = new TargetTable(
                given.get(SCHEMA).orElse(null),
                given.get(TABLE).orElse(null),
                given.get(STAGING).orElse(null),
                given.get(CREATE).orElse(usual.create()),
                given.get(MODE).orElse(usual.mode()),
                given.get(OVERWRITE_BY).orElse(usual.overwriteBy()),
                given.get(DELETES).orElse(usual.deletes()),
                given.get(CHUNK).orElse(null),
                given.get(DRIFT).orElse(null),
                given.get(ON_ERROR).orElse(usual.onError()),
                given.get(TRIGGERS).orElse(usual.triggers()),
                given.get(AUDIT).orElse(usual.audit()),
                given.get(HIDDEN_ROWS).orElse(usual.hiddenRows()),
                given.get(EXCLUDE).orElse(usual.exclude()),
                given.own(EXCLUDE).isPresent(),
                given.get(RENAME).orElse(usual.rename()),
                given.get(TYPES).orElse(usual.types()),
                given.get(EMPTY_TEXT).orElse(null),
                given.get(PARTITION_BY).orElse(null),
                given.get(INDEXES).orElse(usual.indexes()),
                given.get(BEFORE).orElse(null),
                given.get(AFTER).orElse(null),
                given.get(UPSERT_SQL).orElse(null),
                given.get(DELETE_SQL).orElse(null));
        refuseImpossible(table, given);
        return table;
    }

    private static void refuseImpossible(TargetTable table, Layers given) {
        String mode = "'mode: " + Spelling.normal(table.mode().name()) + "'";
        boolean partial = table.mode() == Mode.INSERT_OVERWRITE;
        given.refuse(
                partial && table.overwriteBy().isEmpty(),
                MODE,
                mode + " needs 'overwrite-by': the columns whose values it replaces.");
        given.refuse(
                !partial
                        && !table.overwriteBy().isEmpty()
                        && given.own(OVERWRITE_BY).isPresent(),
                OVERWRITE_BY,
                "'overwrite-by' does nothing under " + mode + ". Set 'mode: insert-overwrite', or remove it.");
        given.refuse(
                table.deletes() == Deletes.MARK && table.mode() != Mode.MERGE,
                DELETES,
                "'deletes: mark' needs the one row per key of 'mode: merge', and cannot work with " + mode
                        + ". Change one of them.");
        given.refuse(
                table.deletes() == Deletes.IGNORE && (partial || table.mode() == Mode.OVERWRITE),
                DELETES,
                mode + " removes the rows that the source lacks, so it cannot ignore deletes. Change one of them.");
        given.refuse(
                table.deletes() == Deletes.IGNORE && given.own(DELETE_SQL).isPresent(),
                DELETE_SQL,
                "'delete-sql' would never run under 'deletes: ignore'. Remove one of them.");
        given.refuse(
                table.staging() != null && table.staging().equalsIgnoreCase(table.table()),
                STAGING,
                "The staging table is emptied after each chunk, so it cannot be the destination. Name"
                        + " another, or remove 'staging'.");
    }

    /** Checks the placeholders of a table's name, and spells them in lower case. */
    private static String template(String text) {
        if (PLACEHOLDER.matcher(text).replaceAll("").matches("(?s).*[{}].*")) {
            throw Problem.usage("'" + text + "' has a brace with no partner. Write a placeholder like {table}.");
        }
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String name = Spelling.normal(found.group(1));
            if (!PLACEHOLDERS.contains(name)) {
                throw Problem.usage(
                        "Unknown placeholder " + found.group() + ". Use {schema}, {table}, {run} or {date}.");
            }
            return "{" + name + "}";
        });
    }

    private static Map<String, String> byColumn(Node columns) {
        refuseRepeats(columns, Node::name);
        return columns.map(Node::text);
    }

    private static Map<String, String> renames(Node columns) {
        refuseRepeats(columns, Node::text);
        return byColumn(columns);
    }

    private static void refuseRepeats(Node columns, Function<Node, String> column) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Node entry : columns.entries()) {
            if (!seen.add(column.apply(entry))) {
                throw entry.problem("The column " + column.apply(entry) + " is named twice. Name each column once.");
            }
        }
    }
}
