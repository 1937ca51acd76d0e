package dev.tideline.common.config;

import dev.tideline.common.Problem;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The table keys of {@code source}. */
final class SourceKeys {
    private static final Setting<Capture> CAPTURE = new Setting<>("capture", n -> n.choice(Capture.class));
    private static final Setting<String> WATERMARK = new Setting<>("watermark", Node::text);
    private static final Setting<List<String>> KEY = new Setting<>("key", SourceKeys::columns);
    private static final Setting<List<String>> COLUMNS = new Setting<>("columns", SourceKeys::columns);
    private static final Setting<List<String>> EXCLUDE = new Setting<>("exclude", SourceKeys::columns);
    private static final Setting<String> WHERE = new Setting<>("where", Node::text);
    private static final Setting<String> QUERY = new Setting<>("query", Node::text);
    private static final Setting<Start> START = new Setting<>("start", n -> n.as(Start::parse));
    private static final Setting<ZoneId> ZONE = new Setting<>("zone", n -> n.as(SourceKeys::zone));
    private static final Setting<Schedule> EVERY =
            new Setting<>("every", n -> n.as(text -> new Schedule.Every(Durations.parse(text))));
    private static final Setting<Schedule> CRON = new Setting<>("cron", n -> n.as(Schedule.Cron::new));
    private static final Setting<Sweep> SWEEP = new Setting<>("sweep", n -> n.as(Sweep::parse));
    private static final Setting<Double> MAX_SHRINK = new Setting<>("max-shrink", n -> n.as(SourceKeys::share));
    private static final Setting<HiddenRows> HIDDEN_ROWS =
            new Setting<>("hidden-rows", n -> n.choice(HiddenRows.class));
    private static final Setting<Integer> PARTITIONS = new Setting<>("partitions", n -> n.integer(1, 1000));
    private static final Setting<Boolean> ENABLED = new Setting<>("enabled", Node::bool);

    static final TableKeys<SourceTable> ALL = new TableKeys<>(
            List.of(
                    CAPTURE,
                    WATERMARK,
                    KEY,
                    COLUMNS,
                    EXCLUDE,
                    WHERE,
                    QUERY,
                    START,
                    ZONE,
                    EVERY,
                    CRON,
                    SWEEP,
                    MAX_SHRINK,
                    HIDDEN_ROWS,
                    PARTITIONS,
                    ENABLED),
            SourceKeys::build);

    private SourceKeys() {}

    private static SourceTable build(Layers given) {
        SourceTable usual = SourceTable.DEFAULTS;
        SourceTable table = new SourceTable(
                given.get(CAPTURE).orElse(null),
                given.get(WATERMARK).orElse(null),
                given.own(WATERMARK).isPresent(),
                given.get(KEY).orElse(usual.key()),
                given.get(COLUMNS).orElse(usual.columns()),
                given.get(EXCLUDE).orElse(usual.exclude()),
                given.get(WHERE).orElse(null),
                given.get(QUERY).orElse(null),
                given.get(START).orElse(null),
                given.get(ZONE).orElse(null),
                given.either(EVERY, CRON).orElse(null),
                given.get(SWEEP).orElse(usual.sweep()),
                given.get(MAX_SHRINK).orElse(usual.maxShrink()),
                given.get(HIDDEN_ROWS).orElse(usual.hiddenRows()),
                given.get(PARTITIONS).orElse(usual.partitions()),
                given.get(ENABLED).orElse(usual.enabled()));
        given.refuse(
                table.capture() == Capture.WATERMARK && table.watermark() == null,
                CAPTURE,
                "'capture: watermark' needs a column. Add 'watermark: COLUMN'.");
        given.refuse(
                given.own(START).isPresent() && table.watermark() == null,
                START,
                "'start' skips rows by their stamp. Add 'watermark: COLUMN', or remove 'start'.");
        given.refuse(
                table.query() != null && given.own(QUERY).isEmpty(),
                QUERY,
                "A query stands for one table. Move it to an entry with no wildcard.");
        given.refuse(
                table.query() != null && table.capture() == Capture.CDC,
                QUERY,
                "A query has no change log. Use 'capture: watermark' or 'capture: compare' for it.");
        return table;
    }

    /** A list of columns that names each once. */
    static List<String> columns(Node list) {
        List<String> names = list.names();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw list.problem("The column " + name + " is listed twice. Remove one.");
            }
        }
        return names;
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(text::equalsIgnoreCase)
                    .findFirst()
                    .orElse(text));
        } catch (DateTimeException e) {
            throw Problem.usage("'" + text + "' is not a time zone. Write it like Europe/Berlin, UTC or +05:30.");
        }
    }

    /** The sign is required: a bare 1 could mean all or one in a hundred. */
    private static double share(String text) {
        if (text.matches("(100|\\d{1,2}(\\.\\d+)?) *%")) {
            return Double.parseDouble(text.replace("%", "")) / 100;
        }
        throw Problem.usage("'" + text + "' is not a percentage from 0% to 100%. Write it like 50%.");
    }
}
