package dev.tideline.producer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.state.Key;
import dev.tideline.common.state.TableState;
import dev.tideline.testkit.cdc.LoggedSource;
import dev.tideline.testkit.scenario.Child;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What holds for every change log. One producer serves all of these tests, each on a table of its own, with no sweep. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LogScenarios<S extends LoggedSource> {
    S source;
    Publishing publishing;
    Child producer;

    /** A column's type, and values of it as SQL. */
    record Type(String declared, List<String> values) {
        static Type of(String declared, String... values) {
            return new Type(declared, List.of(values));
        }
    }

    /** How the engine spells what the tables need. */
    record Spelling(String guid, String large, String computed, String bytes, String someBytes) {}

    abstract S createSource();

    abstract Spelling spelling();

    abstract List<Type> types();

    @BeforeAll
    void serve() {
        source = createSource();
        publishing = new Publishing(new Scenario(source.database(), Engine.H2_ORACLE.create()));
        Spelling sql = spelling();
        create(
                "typed",
                "id int PRIMARY KEY"
                        + IntStream.range(0, types().size())
                                .mapToObj(i -> ", c" + i + " " + types().get(i).declared())
                                .collect(joining()));
        insertTypes(0);
        create("stock", "id int PRIMARY KEY, qty int DEFAULT 55", "(1, 3)");
        create(
                "paper",
                "id int PRIMARY KEY, n int, body %s, a int, b int, c int, d int, e int, f int, g int, note %1$s"
                        .formatted(sql.large()));
        create("plot", "id int PRIMARY KEY, w int, h int, area " + sql.computed());
        publishing.sql("INSERT INTO plot (id, w, h) VALUES (1, 2, 3)");
        create(
                "spelled",
                "guid %s, price decimal(9,2), code %s, n int, PRIMARY KEY (guid, price, code)"
                        .formatted(sql.guid(), sql.bytes()),
                "('0A0B0C0D-0000-4000-8000-00000000ABCD', 5.5, %s, 1)".formatted(sql.someBytes()));
        create("shifted", "id int PRIMARY KEY, name varchar(9)", "(1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
        create("ranked", "id int PRIMARY KEY, place int UNIQUE", "(1, 1), (2, 2), (3, 3)");
        create("coded", "id int PRIMARY KEY, code int NOT NULL", "(1, 10), (2, 11)");
        create("region", "id int PRIMARY KEY, name varchar(9)", "(1, 'west'), (2, 'east'), (3, 'east')");
        create("emptied", "id int PRIMARY KEY", "(1), (2), (3)");
        create("grown", "id int PRIMARY KEY", "(1), (2)");
        create("busy", "id int PRIMARY KEY, n int", "(1, 0)");
        prepare();
        publishing.configure(source.settings() + """
                capture: cdc
                sweep: never
                tables:
                  %s.*: {}
                  %1$s.coded: { key: code }
                  %1$s.region: { where: "name = 'west'" }
                """.formatted(source.database().schema()));
        producer = publishing.scenario().spawn(source.jvmOptions(), "produce");
        Scenario.eventually(() -> assertThat(publishing.<List<TableState>>state(state -> state.all(Key.TABLES)))
                .as(producer.err())
                .hasSizeGreaterThan(10)
                .allMatch(TableState::loaded));
    }

    /** Makes the engine's own tables, before the producer starts. */
    abstract void prepare();

    @AfterAll
    void stop() {
        if (publishing != null) {
            publishing.close();
        }
    }

    @Test
    void streamedRowsHaveTheBytesOfLoadedOnes() {
        List<String> loaded = values("typed");
        insertTypes(1000);
        Scenario.eventually(() -> assertThat(values("typed")).hasSize(2 * loaded.size()));
        assertThat(values("typed").subList(loaded.size(), 2 * loaded.size()))
                .containsExactlyInAnyOrderElementsOf(loaded);
    }

    @Test
    void nullIsNotReplacedByTheColumnsDefault() {
        publishing.sql("INSERT INTO stock VALUES (2, NULL)", "UPDATE stock SET qty = NULL WHERE id = 1");
        publishing.awaitRows("stock", 2, "1|null", "2|null");
    }

    @Test
    void aLargeValueOutlastsAnUpdateBesideIt() {
        String body = new java.util.Random(1)
                .ints(12_000, 0, 36)
                .mapToObj(digit -> Integer.toString(digit, 36))
                .collect(joining());
        publishing.sql(
                "INSERT INTO paper (id, n, body) VALUES (1, 1, '%s'), (2, 1, NULL), (3, 1, '%1$s')".formatted(body),
                "UPDATE paper SET n = 2");
        publishing.awaitRows("paper", 3, "1|2|" + body, "2|2|null", "3|2|" + body);
        publishing.sql(
                "UPDATE paper SET body = 'x' WHERE id = 2",
                "UPDATE paper SET body = NULL, n = 3 WHERE id = 2",
                "DELETE FROM paper WHERE id = 3",
                "UPDATE paper SET n = 4 WHERE id = 1");
        publishing.awaitRows("paper", 3, "1|4|" + body, "2|3|null");
        assertThat(values("paper")).noneMatch(value -> value.contains("unavailable"));
    }

    @Test
    void aComputedColumnKeepsItsValue() {
        publishing.sql("UPDATE plot SET w = 5");
        publishing.awaitRows("plot", 4, "1|5|3|15");
    }

    @Test
    void aKeyHasOneSpellingInTheLoadAndTheLog() {
        publishing.sql("UPDATE spelled SET n = 2", "UPDATE spelled SET n = 3");
        publishing.awaitRows("spelled", 4, "0a0b0c0d-0000-4000-8000-00000000abcd|5.50|AP8AAQ==|3");
        publishing.sql("DELETE FROM spelled");
        publishing.awaitRows("spelled", 4);
    }

    @Test
    void shiftedKeysLeaveNoRowBehindAndLoseNone() {
        publishing.sql("UPDATE shifted SET id = id + 1", "UPDATE coded SET code = code + 1");
        publishing.awaitRows("shifted", 2, "2|a", "3|b", "4|c", "5|d");
        publishing.awaitRows("coded", 2, "1|11", "2|12");
        assertThat(deletes("shifted")).containsExactly("-1");
        assertThat(deletes("coded")).containsExactly("-10");
    }

    @Test
    void aRowEntersAndLeavesItsFilterAndNoOtherIsDeleted() {
        publishing.sql(
                "DELETE FROM region WHERE id = 3",
                "UPDATE region SET name = CASE name WHEN 'west' THEN 'east' ELSE 'west' END");
        publishing.awaitRows("region", 2, "2|west");
        assertThat(publishing.log("region", 2)).containsExactlyInAnyOrder("1|west", "-1", "2|west");
    }

    @Test
    void everyVersionInOneTransactionArrivesInOrder() throws SQLException {
        try (Connection open = publishing.begin(
                "UPDATE busy SET n = 3",
                "UPDATE busy SET n = 1",
                "DELETE FROM busy",
                "INSERT INTO busy VALUES (1, 2)",
                "DELETE FROM busy")) {
            open.commit();
        }
        Scenario.eventually(
                () -> assertThat(publishing.log("busy", 2)).containsExactly("1|0", "1|3", "1|1", "1|2", "-1"));
    }

    @Test
    void aKeyThatItsTransactionWritesAgainIsNeverDeleted() {
        publishing.sql("UPDATE ranked SET place = place + 10");
        publishing.awaitRows("ranked", 2, "1|11", "2|12", "3|13");
        publishing.sql("UPDATE ranked SET id = id - 1");
        publishing.awaitRows("ranked", 2, "0|11", "1|12", "2|13");
        assertThat(deletes("ranked")).containsExactly("-3");
    }

    List<String> deletes(String table) {
        return publishing.log(table, 1).stream()
                .filter(record -> record.startsWith("-"))
                .toList();
    }

    @Test
    void changesThatBypassTheLogEndInASweep() {
        source.unlogged("emptied", "TRUNCATE TABLE emptied", "INSERT INTO emptied VALUES (4)");
        publishing.sql("INSERT INTO emptied VALUES (5)");
        publishing.awaitRows("emptied", 1, "4", "5");
    }

    @Test
    void anAddedColumnIsFilledInAndFollowed() {
        publishing.sql("ALTER TABLE grown ADD grade int", "UPDATE grown SET grade = 7 WHERE id = 1");
        publishing.awaitRows("grown", 2, "1|7", "2|null");
        publishing.sql("INSERT INTO grown VALUES (3, 8)");
        publishing.awaitRows("grown", 2, "1|7", "2|null", "3|8");
    }

    @Test
    void aTableAddedLaterIsLoadedAndTheOthersLoseAndRepeatNothing() {
        create("older", "id int PRIMARY KEY", "(0)");
        publishing.awaitRows("older", 1, "0");
        create("later", "id int PRIMARY KEY", "(1)");
        AtomicInteger rows = new AtomicInteger();
        Scenario.eventually(() -> {
            publishing.sql("INSERT INTO older VALUES (" + rows.incrementAndGet() + ")");
            assertThat(publishing.rows("later", 1)).containsExactly("1");
        });
        publishing.sql("INSERT INTO later VALUES (2)");
        publishing.awaitRows("later", 1, "1", "2");
        Scenario.eventually(() -> assertThat(publishing.log("older", 1))
                .isEqualTo(IntStream.rangeClosed(0, rows.get())
                        .mapToObj(String::valueOf)
                        .toList()));
    }

    void create(String table, String columns, String... rows) {
        publishing.sql("CREATE TABLE %s (%s)".formatted(table, columns));
        for (String values : rows) {
            publishing.sql("INSERT INTO %s VALUES %s".formatted(table, values));
        }
        source.enable(table);
    }

    /** One value to a row, so that a value that is read by key hides no other. */
    private void insertTypes(int firstId) {
        List<String> inserts = new ArrayList<>();
        for (int column = 0; column < types().size(); column++) {
            for (String value : types().get(column).values()) {
                inserts.add("INSERT INTO typed (id, c%d) VALUES (%d, %s)"
                        .formatted(column, firstId + inserts.size(), value));
            }
        }
        publishing.sql(inserts.toArray(String[]::new));
    }

    private List<String> values(String table) {
        return publishing.scenario().topics().records(table).stream()
                .map(record -> record.replaceAll("\"id\":\\d+", ""))
                .toList();
    }
}
