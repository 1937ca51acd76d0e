package dev.tideline.common.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code source} and {@code target}. */
final class Sections {
    private static final List<String> SHARED =
            List.of("name", "url", "user", "password", "properties", "dialect", "connections", "tables", "tables-from");
    private static final List<String> STORE_ONLY = List.of("format", "path", "flush");

    static final List<String> SOURCE_KEYS =
            Stream.concat(SHARED.stream(), Stream.of("debezium")).toList();
    static final List<String> TARGET_KEYS =
            Stream.concat(SHARED.stream(), STORE_ONLY.stream()).toList();
    static final List<String> DIALECTS = List.of("sqlserver", "oracle", "postgres", "mysql", "generic");
    static final List<String> FORMATS = List.of("jsonl", "parquet");

    private static final Pattern SCHEME = Pattern.compile("(?i)^(jdbc:\\w+|s3|file):");
    private static final Pattern STORE_PROPERTY = Pattern.compile("[?;][\\w.-]+=");

    private Sections() {}

    /** Checks the spelling of keys alone, so it resolves no secret. */
    static void checkKeys(Node section, List<String> sectionKeys, TableKeys<?> tableKeys) {
        tableKeys.checkKeys(section, sectionKeys);
        section.get("tables")
                .map(TableEntry::keyed)
                .orElse(List.of())
                .forEach(entry -> tableKeys.checkKeys(entry, List.of()));
    }

    static SourceConfig source(Node section) {
        DatabaseConfig database = database(section);
        if (!database.url().startsWith("jdbc:")) {
            throw section.require("url")
                    .problem("A source needs a JDBC URL, such as jdbc:sqlserver://host;databaseName=crm.");
        }
        if (section.get("tables").isEmpty() && section.get("tables-from").isEmpty()) {
            throw section.problem(
                    "No table is named. Add 'tables', where a wildcard such as dbo.* takes a whole schema,"
                            + " or 'tables-from'.");
        }
        return new SourceConfig(
                name(section), database, tables(section, SourceKeys.ALL), properties(section, "debezium"));
    }

    static TargetConfig target(Node section) {
        DatabaseConfig database = database(section);
        if (TargetConfig.isObjectStore(database.url())) {
            refuse(
                    section,
                    List.of("tables-from", "dialect"),
                    "This needs a database, and the target is an object store. Remove it.");
            if (STORE_PROPERTY.matcher(database.url()).find()) {
                throw section.require("url")
                        .problem("This URL takes no properties. Give them as 'user', 'password' and 'properties'.");
            }
        } else if (database.url().startsWith("jdbc:")) {
            refuse(
                    section,
                    STORE_ONLY,
                    "This applies only to a target whose url starts with s3:// or file:. Remove it.");
        } else {
            throw section.require("url")
                    .problem("A target needs a JDBC URL such as jdbc:oracle:thin:@//host:1521/service,"
                            + " s3://bucket/prefix, or file:folder.");
        }
        return new TargetConfig(
                name(section),
                database,
                tables(section, TargetKeys.ALL),
                section.get("format").map(n -> n.oneOf(FORMATS)).orElse("jsonl"),
                section.get("path").map(Node::text).orElse(null),
                section.get("flush").map(n -> n.as(Durations::parse)).orElse(null));
    }

    /** A name that becomes part of the names of topics and groups. */
    static String topicSafe(Node name) {
        String text = name.text();
        if (!text.matches("[A-Za-z0-9-][A-Za-z0-9_-]{0,63}")) {
            throw name.problem(
                    "'" + text + "' cannot be part of a Kafka name. Use up to 64 letters, digits, - and _, and do not"
                            + " start with _.");
        }
        return text;
    }

    private static String name(Node section) {
        return section.get("name").map(Sections::topicSafe).orElse("main");
    }

    private static DatabaseConfig database(Node section) {
        return new DatabaseConfig(
                SCHEME.matcher(section.require("url").text())
                        .replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT)),
                section.get("user").map(n -> Spelling.trim(n.verbatim())).orElse(null),
                section.get("password").map(Node::verbatim).orElse(null),
                properties(section, "properties"),
                section.get("dialect").map(n -> n.oneOf(DIALECTS)).orElse(null),
                section.get("connections").map(n -> n.integer(1, 256)).orElse(4),
                Stream.of("url", "user", "password", "properties")
                                .flatMap(key -> section.get(key).stream())
                                .anyMatch(Node::refersToFile)
                        ? () -> database(section)
                        : null);
    }

    private static Map<String, String> properties(Node section, String key) {
        return section.get(key).map(n -> n.map(Node::verbatim)).orElse(Map.of());
    }

    private static <T> TableRules<T> tables(Node section, TableKeys<T> keys) {
        String query = section.get("tables-from").map(Node::text).orElse(null);
        List<TableEntry> entries = section.get("tables").map(TableEntry::listed).orElse(List.of());
        if (query == null && entries.isEmpty()) {
            refuse(section, List.of("tables"), "No table is listed. Name one, or write '*' for all.");
            entries = List.of(new TableEntry(TablePattern.parse("*"), section.emptyChild("every table")));
        }
        return new TableRules<>(keys, section, query, entries, List.of());
    }

    private static void refuse(Node section, List<String> keys, String message) {
        for (String key : keys) {
            if (section.get(key).isPresent()) {
                throw section.require(key).problem(message);
            }
        }
    }
}
