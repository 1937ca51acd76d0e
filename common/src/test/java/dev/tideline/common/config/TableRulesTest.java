package dev.tideline.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tideline.common.Problem;
import dev.tideline.common.model.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRulesTest {
    @TempDir
    Path folder;

    private Config load(String section, String keys) throws IOException {
        String text = "pipeline: p\n" + section + ":\n  url: jdbc:h2:mem:a\n" + keys.indent(2);
        return Config.load(Files.writeString(folder.resolve("t.yaml"), text), Map.of("HOME", "/home"));
    }

    private static <T> T of(TableRules<T> rules, String name) {
        return rules.settingsFor(TablePattern.parse(name).literal()).orElseThrow();
    }

    @Test
    void theMostSpecificEntryWinsWhateverTheOrder() throws IOException {
        TableRules<SourceTable> rules = load("source", """
        watermark: stamp
        every: 5s
        max_shrink: 10%
        tables:
          SALES.orders: {watermark: own, key: 'a, b'}
          sales.ord*: {partitions: 3, cron: 0 2 * * *}
          sales.*: {partitions: 2, zone: europe/berlin, sweep: never}
        """).source().tables();

        assertThat(of(rules, "sales.Orders"))
                .isEqualTo(new SourceTable(
                        null,
                        "own",
                        true,
                        List.of("a", "b"),
                        List.of(),
                        List.of(),
                        null,
                        null,
                        null,
                        ZoneId.of("Europe/Berlin"),
                        new Schedule.Cron("0 2 * * *"),
                        new Sweep.Never(),
                        0.1,
                        HiddenRows.STOP,
                        3,
                        true));
        SourceTable other = of(rules, "sales.items");
        assertThat(other.watermarkRequired()).isFalse();
        assertThat(other.partitions()).isEqualTo(2);
        assertThat(other.poll()).isEqualTo(new Schedule.Every(Duration.ofSeconds(5)));
        assertThat(rules.settingsFor(new TableName(null, "dbo", "orders"))).isEmpty();
    }

    @Test
    void entriesThatDifferInCaseStayApart() throws IOException {
        TableRules<TargetTable> rules = load("target", "tables: {s.Ab: {chunk: 1}, s.AB: {table: X}}")
                .target()
                .tables();

        assertThat(of(rules, "s.Ab").table()).isNull();
        assertThat(of(rules, "s.AB").chunk()).isNull();
        assertThatThrownBy(() -> of(rules, "s.ab")).hasMessageContaining("Keep one");
    }

    @Test
    void onlyATargetMayNameNoTable() throws IOException {
        assertThat(of(load("target", "").target().tables(), "a.b")).isEqualTo(TargetTable.DEFAULTS);
        assertThatThrownBy(() -> load("source", "").source()).hasMessageContaining("No table");
        assertThatThrownBy(() -> load("target", "tables: []").target()).hasMessageContaining("No table");
    }

    @Test
    void rowsAddEntriesAndAreNeverExpanded() throws IOException {
        TableRules<TargetTable> rules =
                load("target", "tables-from: SELECT 1\nschema: S").target().tables();
        Map<String, String> row = new HashMap<>(
                Map.of("NAME", "dbo.a  ", "ON_ERROR", "Stop", "before", "${HOME}", "rename", "{x: Y}", "create", "0"));
        row.put("SCHEMA", null);

        TableRules<TargetTable> filled = rules.withRows(List.of(row));

        TargetTable table = of(filled, "dbo.A");
        assertThat(List.of(table.schema(), table.before(), table.rename().get("X")))
                .containsExactly("S", "${HOME}", "Y");
        assertThat(table.onError()).isEqualTo(OnError.STOP);
        assertThat(table.create()).isFalse();
        assertThat(rules.patterns()).isEmpty();
        assertThat(filled.withRows(List.of()).patterns()).isEmpty();
        assertThatThrownBy(() -> rules.withRows(List.of(row, row))).hasMessageContaining("twice");
        assertThatThrownBy(() -> rules.withRows(List.of(Map.of("table", "a")))).hasMessageContaining("no name");
        assertThatThrownBy(() -> rules.withRows(List.of(Map.of("name", "a", "tabel", "b"))))
                .hasMessageContainingAll("tables-from (a)", "'table'");
    }

    @Test
    void readsPartitionsAndIndexes() throws IOException {
        TableRules<TargetTable> rules = load("target", """
        table: '{Schema}_{TABLE}'
        tables:
          - a: {partition-by: {hash: id, count: 8, tablespaces: [x, y]}}
          - b: {partition-by: {range: day, less-than: {z: 2027-01-01, a: 2028-01-01}}}
          - c: {partition-by: {list: region, values: {west: [CA, 'O,R']}, default: rest}}
          - d: {indexes: [{columns: [email]}, {columns: region, type: Bitmap}]}
          - e
        """).target().tables();

        assertThat(of(rules, "a").partitionBy()).isEqualTo(new Partitioning.Hash("id", 8, List.of("x", "y")));
        assertThat(((Partitioning.Range) of(rules, "b").partitionBy()).lessThan())
                .containsExactly(entry("z", "2027-01-01"), entry("a", "2028-01-01"));
        assertThat(of(rules, "c").partitionBy())
                .isEqualTo(new Partitioning.ByList("region", Map.of("west", List.of("CA", "O,R")), "rest", List.of()));
        assertThat(of(rules, "d").indexes())
                .containsExactly(new IndexSpec(List.of("email"), false), new IndexSpec(List.of("region"), true));
        assertThat(of(rules, "e").table()).isEqualTo("{schema}_{table}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      source | every: 1s, cron: 0 * * * *               | cannot both be given
      source | every: 5                                 | not a duration
      source | every: 0s                                | longer than zero
      source | cron: 0 0 * * * *                        | five fields
      source | cron: 0 0 30 2 *                         | never comes
      source | capture: watermark                       | needs a column
      source | capture: cdc, query: SELECT 1            | no change log
      source | start: 3h ago                            | by their stamp
      source | watermark: w, start: 01/02/2027          | not a time
      source | max-shrink: 1                            | like 50%
      source | zone: Mars                               | not a time zone
      target | mode: Insert_Overwrite                   | needs 'overwrite-by'
      target | overwrite-by: day                        | does nothing
      target | mode: append, deletes: mark              | cannot work with 'mode: append'
      target | mode: overwrite, deletes: ignore         | cannot ignore deletes
      target | mode: upsert                             | not one of merge, append
      target | table: 'X_{tabel}'                       | Unknown placeholder {tabel}
      target | table: X, staging: x                     | cannot be the destination
      target | rename: {a: X, b: x}                     | named twice
      target | chunk: 0                                 | whole number
      target | partition-by: {hash: a, range: b}        | exactly one
      target | partition-by: {hash: a, count: 2, default: d} | does not go with
      """)
    void refusesWhatCannotWork(String section, String keys, String message) throws IOException {
        Config config = load(section, "tables:\n  dbo.T: {" + keys + "}");

        assertThatThrownBy(section.equals("source") ? config::source : config::target)
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("line 5", "dbo.T", message);
    }
}
