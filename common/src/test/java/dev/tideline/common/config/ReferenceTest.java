package dev.tideline.common.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the JSON Schema and the manual to the loader's keys. */
class ReferenceTest {
    private static final String SOURCE_TABLE = "/definitions/sourceTable/properties";
    private static final String TARGET_TABLE = "/definitions/targetTable/properties";
    private static final Map<String, List<String>> KEYS = Map.of(
            "/properties",
            Config.KEYS,
            "/properties/topics/properties",
            KafkaKeys.TOPICS_KEYS,
            "/properties/source/properties",
            both(Sections.SOURCE_KEYS, SourceKeys.ALL.names()),
            "/properties/target/properties",
            both(Sections.TARGET_KEYS, TargetKeys.ALL.names()),
            SOURCE_TABLE,
            SourceKeys.ALL.names(),
            TARGET_TABLE,
            TargetKeys.ALL.names(),
            TARGET_TABLE + "/partition-by/properties",
            LayoutKeys.PARTITION_KEYS,
            TARGET_TABLE + "/indexes/items/properties",
            LayoutKeys.INDEX_KEYS);

    private static List<String> both(List<String> one, List<String> other) {
        return Stream.concat(one.stream(), other.stream()).toList();
    }

    private static List<String> words(Enum<?>[] constants) {
        return Arrays.stream(constants).map(c -> Spelling.normal(c.name())).toList();
    }

    private static JsonNode schema() throws IOException {
        return new ObjectMapper().readTree(Files.readString(Path.of("../config/tideline.schema.json")));
    }

    @Test
    void theSchemaHasExactlyTheLoadersKeys() throws IOException {
        JsonNode schema = schema();

        KEYS.forEach((at, keys) ->
                assertThat(schema.at(at).fieldNames()).toIterable().as(at).containsExactlyInAnyOrderElementsOf(keys));
        assertThat(schema.findValuesAsText("$ref"))
                .noneMatch(ref -> schema.at(ref.substring(1)).isMissingNode());
    }

    @Test
    void theSchemaHasExactlyTheLoadersWords() throws IOException {
        JsonNode schema = schema();

        Map.of(
                        SOURCE_TABLE + "/capture",
                        words(Capture.values()),
                        TARGET_TABLE + "/mode",
                        words(Mode.values()),
                        TARGET_TABLE + "/deletes",
                        words(Deletes.values()),
                        TARGET_TABLE + "/drift",
                        words(Drift.values()),
                        TARGET_TABLE + "/on-error",
                        words(OnError.values()),
                        TARGET_TABLE + "/triggers",
                        words(Triggers.values()),
                        TARGET_TABLE + "/audit",
                        words(Audit.values()),
                        "/properties/source/properties/dialect",
                        Sections.DIALECTS,
                        "/properties/target/properties/dialect",
                        Sections.DIALECTS,
                        "/properties/target/properties/format",
                        Sections.FORMATS)
                .forEach((at, words) -> assertThat(schema.at(at + "/enum"))
                        .as(at)
                        .map(JsonNode::asText)
                        .containsExactlyElementsOf(words));
        assertThat(schema.at(SOURCE_TABLE + "/hidden-rows/enum"))
                .map(JsonNode::asText)
                .containsExactlyElementsOf(words(HiddenRows.values()));
    }

    @Test
    void theManualNamesEveryKey() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));

        assertThat(KEYS.values().stream().flatMap(List::stream))
                .allMatch(key -> manual.contains("`" + key + "`") || manual.contains(key + ": "));
    }
}
