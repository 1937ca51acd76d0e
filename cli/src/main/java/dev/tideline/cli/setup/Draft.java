package dev.tideline.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.Url;
import dev.tideline.common.format.Json;
import dev.tideline.common.model.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of a first configuration. */
final class Draft {
    private final Map<String, String> env;
    private final Set<String> unset = new LinkedHashSet<>();
    private final StringBuilder text = new StringBuilder();

    Draft(String pipeline, Map<String, String> env) {
        this.env = env;
        text.append("""
                # `tideline check` tries this file, and `tideline run` starts it. Every key is in docs/configuration.md.
                pipeline: %s

                # With no kafka section, an embedded broker keeps its data in .tideline beside this file.
                # kafka:
                #   bootstrap.servers: kafka:9092

                # The status page, /health and /metrics, for this machine alone.
                # http: 8080
                """.formatted(pipeline));
    }

    void source(Address address, List<Guess> tables) {
        section("source", address);
        text.append("""
                  # A table with a watermark is polled by that column. Any other is compared with its topic, which costs a
                  # full read, so name a column that every update moves, or use `capture: cdc`, for large tables.
                  tables:
                """);
        for (Guess table : tables) {
            List<String> keys = new ArrayList<>();
            if (!table.key().isEmpty()) {
                keys.add("key: " + list(table.key()));
            }
            if (table.watermark() != null) {
                keys.add("watermark: " + value(table.watermark()));
            }
            if (!table.excluded().isEmpty()) {
                keys.add("exclude: " + list(table.excluded()));
            }
            List<String> reasons = new ArrayList<>();
            if (!table.uncarried().isEmpty()) {
                reasons.add("Tideline cannot carry the excluded columns' types");
            }
            if (!table.masked().isEmpty()) {
                reasons.add("the login sees only masked values in " + String.join(", ", table.masked()));
            }
            if (table.paused() != null) {
                reasons.add(table.paused());
            }
            entry(table, keys, String.join("; ", reasons));
        }
    }

    /**
     * Lists only the tables that the defaults would not suit.
     *
     * @param undecided tables with no key that get no mode, since their destination may hold rows
     */
    void target(Address address, List<Guess> tables, Set<TableName> undecided) {
        section("target", address);
        if (!address.url().startsWith("jdbc:")) {
            return;
        }
        text.append(
                "  # Missing tables are created in the login's own schema, unless `schema` names another.\n  tables:\n    \"*\": {}\n");
        Set<TableName> namesakes = namesakes(tables);
        for (Guess table : tables) {
            List<String> keys = new ArrayList<>();
            List<String> reasons = new ArrayList<>();
            if (undecided.contains(table.table())) {
                reasons.add(
                        "it has no key, and the target's table may hold rows: name a `key`, or choose `mode: append` or `mode: overwrite`, which removes them");
            } else if (table.key().isEmpty()) {
                keys.add("mode: overwrite");
                reasons.add("it has no key, so each change replaces all rows of the target's table");
            }
            if (namesakes.contains(table.table())) {
                keys.add("table: \"{schema}_{table}\"");
                reasons.add("another schema has a table of this name");
            }
            if (!reasons.isEmpty()) {
                entry(table, keys, String.join("; ", reasons));
            }
        }
    }

    /** The name that the draft gives each table in the target. */
    static Map<Guess, String> destinations(List<Guess> tables) {
        Set<TableName> namesakes = namesakes(tables);
        Map<Guess, String> names = new LinkedHashMap<>();
        for (Guess guess : tables) {
            TableName table = guess.table();
            names.put(
                    guess,
                    (namesakes.contains(table) ? Objects.toString(table.schema(), "") + "_" : "") + table.name());
        }
        return names;
    }

    private static Set<TableName> namesakes(List<Guess> tables) {
        return tables.stream().collect(Collectors.groupingBy(Draft::bareName)).values().stream()
                .filter(alike -> alike.size() > 1)
                .flatMap(List::stream)
                .map(Guess::table)
                .collect(Collectors.toSet());
    }

    /** The variables that the text refers to, and that do not yet hold their secret. */
    Set<String> unset() {
        return unset;
    }

    String text() {
        return text.toString();
    }

    private void section(String name, Address address) {
        String url =
                new Url(address.url()).holdsSecret() ? reference(name + "_url", address.url()) : value(address.url());
        text.append("\n%s:\n  url: %s\n".formatted(name, url));
        if (address.user() != null) {
            text.append("  user: %s\n".formatted(value(address.user())));
        }
        if (address.password() != null) {
            text.append("  password: %s\n".formatted(reference(name + "_password", address.password())));
        }
        if (!address.secrets().isEmpty()) {
            text.append("  properties:\n");
            address.secrets()
                    .forEach((key, secret) ->
                            text.append("    %s: %s\n".formatted(key, reference(name + "_" + key, secret))));
        }
    }

    /** A variable that already holds the secret is used, so that the next command works as it is. */
    private String reference(String name, String secret) {
        String usual = name.toUpperCase(Locale.ROOT);
        Optional<String> holder = Stream.concat(
                        Stream.of(usual),
                        env.keySet().stream()
                                .filter(other -> !secret.isEmpty() && other.matches("(?i)\\w*pass\\w*"))
                                .sorted())
                .filter(variable -> secret.equals(env.get(variable)))
                .findFirst();
        if (holder.isEmpty()) {
            unset.add(usual);
        }
        return "${" + holder.orElse(usual) + "}";
    }

    private void entry(Guess table, List<String> keys, String comment) {
        String name = table.table().parts().stream()
                .map(part -> part.matches("\\w+") ? part : "[" + part.replace("]", "]]") + "]")
                .collect(joining("."));
        text.append("    %s: %s%s\n"
                .formatted(
                        scalar(name),
                        keys.isEmpty() ? "{}" : "{ " + String.join(", ", keys) + " }",
                        comment.isEmpty() ? "" : "  # " + comment.replaceAll("\\R", " ")));
    }

    private static String bareName(Guess table) {
        return table.table().name().toLowerCase(Locale.ROOT);
    }

    private static String list(List<String> names) {
        return names.stream().map(Draft::value).collect(joining(", ", "[", "]"));
    }

    private static String value(String text) {
        return scalar(text.replace("${", "$${"));
    }

    /** A JSON string is a YAML one too. */
    private static String scalar(String text) {
        return text.matches("\\w[\\w.]*") && !text.equalsIgnoreCase("null")
                ? text
                : new String(Json.write(text), UTF_8);
    }
}
