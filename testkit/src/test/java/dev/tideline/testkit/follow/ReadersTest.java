package dev.tideline.testkit.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tideline.common.format.Json;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestKafka;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Other people's code reads a table of every type. */
class ReadersTest {
    private static final String HIGH = "1|true|32767|9223372036854775807|12.50|9999999999999999999999999999.9999999999"
            + "|123456789012345678901234567890123456789012.5|0.1|1.7976931348623157E308|Zoë \"😀\"\n"
            + "|0a1b2c3d-0000-4000-8000-00000000ffff|AP8Q|9999-12-31|23:59:59.999999|2027-03-14T02:30:00.000001|2027-01-02T09:30:00.5Z";
    private static final String LOW =
            "2|false|-32768|-9223372036854775808|-0.01|-0.0000000001|0|-3.4028235E38|4.9E-324|"
                    + "|00000000-0000-0000-0000-000000000000||0001-01-01|00:00:00|0001-01-01T00:00:00|1969-12-31T23:59:59.999999Z";
    private static final String NULLS = "3" + "|null".repeat(15);

    private static Scenario s;

    @BeforeAll
    static void publish() {
        s = Fixtures.everyType();
    }

    @AfterAll
    static void close() {
        if (s != null) {
            s.close();
        }
    }

    @Test
    void plainConsumerWithJackson() {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                TestKafka.bootstrapServers(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        ObjectMapper jackson = new ObjectMapper();
        Map<String, String> table = new HashMap<>();
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(s.topics().of("kinds").allPartitions());
            Scenario.eventually(() -> {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
                    String row = record.value() == null
                            ? null
                            : line(jackson.readTree(record.value())
                                    .valueStream()
                                    .map(JsonNode::asText));
                    table.compute(record.key(), (key, old) -> row);
                }
                assertThat(table).isEqualTo(Map.of("{\"id\":1}", HIGH, "{\"id\":2}", LOW, "{\"id\":3}", NULLS));
            });
        }
    }

    @Test
    void connectWithThePrintedSchema() throws IOException {
        Properties printed = new Properties();
        printed.load(
                new StringReader(s.run("schema", "--for", "connect").expect(0).out()));
        Map<Object, String> table = new HashMap<>();
        try (JsonConverter keys = converter(printed, "key");
                JsonConverter values = converter(printed, "value")) {
            for (ConsumerRecord<byte[], byte[]> record : s.topics().raw("kinds")) {
                Struct key = (Struct)
                        keys.toConnectData(record.topic(), record.key()).value();
                Struct row = (Struct)
                        values.toConnectData(record.topic(), record.value()).value();
                table.compute(
                        key.get("id"),
                        (id, old) -> row == null
                                ? null
                                : line(row.schema().fields().stream().map(row::get)));
            }
        }
        assertThat(printed).containsEntry("topics", s.topics().of("kinds").name());
        assertThat(table).isEqualTo(Map.of(1, HIGH, 2, LOW, 3, NULLS));
    }

    @Test
    void schemaWarnsThatConnectCannotReadAFloatThatIsNotANumber() throws IOException {
        Result result = s.run("schema", "--for", "connect").expect(0);
        assertThat(result.err()).contains("NaN and infinities as 0 in single, dbl.");
        Properties printed = new Properties();
        printed.load(new StringReader(result.out()));
        try (JsonConverter values = converter(printed, "value")) {
            Struct row = (Struct) values.toConnectData("", "{\"dbl\":\"NaN\",\"words\":1.5}".getBytes(UTF_8))
                    .value();
            assertThat(row.get("dbl")).isEqualTo(0.0);
            assertThat(row.get("words")).as("a number in a string field").isNull();
        }
    }

    @Test
    void flinkWithThePrintedDdl() throws Exception {
        Map<Object, String> table = new HashMap<>();
        LocalFlink.changes(s.run("schema", "--for", "flink").expect(0).out(), "public_kinds")
                .forEach(row -> table.compute(
                        row.getField(0),
                        (id, old) -> row.getKind() == RowKind.DELETE
                                ? null
                                : line(IntStream.range(0, row.getArity()).mapToObj(row::getField))));
        assertThat(table).isEqualTo(Map.of(1, HIGH, 2, LOW, 3, NULLS));
    }

    @Test
    void schemaDescribesTheTable() {
        assertThat(s.run("schema").expect(0).out())
                .contains("public.kinds: topic")
                .containsPattern("money +numeric\\(12,2\\) +decimal +yes");
        assertThat(s.run("schema", "--json").json().at("/tables/0/key/0").asText())
                .isEqualTo("id");
        assertThat(s.run("schema", "--for", "ksqldb").expect(0).out())
                .contains("`_key` STRUCT<`id` INT> PRIMARY KEY", "`money` DECIMAL(12, 2)");
        assertThat(s.run("schema", "--table", "nope").expect(2).err()).contains("matches no table", "public.kinds");
    }

    @Test
    void tailPrintsWhatWasPublished() {
        List<JsonNode> lines = s.run("tail", "--once", "--json")
                .expect(0)
                .out()
                .lines()
                .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                .toList();
        assertThat(lines)
                .map(line -> line.get("op").asText() + line.at("/key/id"))
                .containsExactly("upsert1", "upsert2", "upsert3", "upsert4", "delete4");
        assertThat(line(lines.get(0).get("row").valueStream().map(JsonNode::asText)))
                .isEqualTo(HIGH);
        assertThat(s.run("tail", "--once", "--from", "1h ago").out())
                .hasLineCount(5)
                .contains("public.kinds  delete  {\"id\":4}");
        assertThat(s.run("tail", "--once", "--from", "2999-01-01").expect(0).out())
                .isEmpty();
    }

    @Test
    void tailFollowsNewChangesAndCannotSteerATerminal() {
        try (Scenario live = Scenario.between(Engine.POSTGRES, Engine.POSTGRES)) {
            live.source()
                    .execute(
                            "CREATE TABLE notes (id int PRIMARY KEY, body text)",
                            "INSERT INTO notes VALUES (1, 'first')");
            live.configure("tables: {notes: {}}", "");
            Fixtures.publish(live);
            Running tail = live.start("tail", "--from", "start");
            Scenario.eventually(() -> assertThat(tail.out()).contains("first"));
            live.source().execute("UPDATE notes SET body = chr(27) || chr(155) || '2J'");
            Fixtures.publish(live);
            Scenario.eventually(() -> assertThat(tail.out()).containsIgnoringCase("\\u001b\\u009b2J"));
            assertThat(tail.stop().expect(0).out()).hasLineCount(2);
        }
    }

    private static JsonConverter converter(Properties printed, String side) {
        JsonConverter converter = new JsonConverter();
        assertThat(printed).containsEntry(side + ".converter", JsonConverter.class.getName());
        converter.configure(
                Stream.of("schemas.enable", "schema.content")
                        .collect(Collectors.toMap(name -> name, name -> printed.get(side + ".converter." + name))),
                side.equals("key"));
        return converter;
    }

    private static String line(Stream<?> values) {
        return values.map(ReadersTest::spell).collect(joining("|"));
    }

    private static String spell(Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
    }
}
