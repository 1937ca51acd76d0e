package dev.tideline.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** PostgreSQL tables that inherit from each other, on both sides. */
class InheritanceTest {
    private final Scenario scenario = Scenario.between(Engine.POSTGRES, Engine.POSTGRES);

    @AfterEach
    void close() {
        scenario.close();
    }

    @Test
    void eachRowIsInItsOwnTableOnce() {
        onBothSides(
                "CREATE TABLE vessel (id int PRIMARY KEY, name text UNIQUE)",
                "CREATE TABLE tug (PRIMARY KEY (id)) INHERITS (vessel)",
                "CREATE TABLE note (line text)",
                "CREATE TABLE memo () INHERITS (note)",
                "CREATE TABLE trip (id int PRIMARY KEY, v int) PARTITION BY HASH (id)",
                "CREATE TABLE trip_0 PARTITION OF trip FOR VALUES WITH (MODULUS 1, REMAINDER 0)");
        scenario.source()
                .execute(
                        "INSERT INTO vessel SELECT n, 'vessel ' || n FROM generate_series(1, 20) n",
                        "INSERT INTO tug SELECT n, 'tug ' || n FROM generate_series(2, 22) n",
                        "INSERT INTO note VALUES ('note')",
                        "INSERT INTO memo VALUES ('memo')",
                        "INSERT INTO trip VALUES (1, 0), (2, 0)");
        scenario.configure(
                "tables:\n  public.*: {}", "tables:\n  '*': {}\n  note: {mode: overwrite}\n  memo: {mode: overwrite}");
        syncAndCompare();

        scenario.source()
                .execute(
                        "UPDATE ONLY vessel SET name = 'renamed' WHERE id = 2",
                        "DELETE FROM ONLY vessel WHERE id = 3",
                        "INSERT INTO vessel VALUES (22, 'new')",
                        "UPDATE ONLY note SET line = 'changed'",
                        "UPDATE trip SET v = 1 WHERE id = 1",
                        "DELETE FROM trip WHERE id = 2");
        syncAndCompare();

        scenario.source().execute("DELETE FROM ONLY vessel WHERE id > 5");
        syncAndCompare();
        scenario.run("verify").expect(0);

        scenario.target().execute("INSERT INTO vessel VALUES (9, 'stray')");
        scenario.run("verify", "--repair").expect(0);
        scenario.run("replay", "--table", "vessel", "--rebuild").expect(0);
        syncAndCompare();

        scenario.configure("tables:\n  vessel: {}", "");
        assertThat(scenario.run("check").out()).contains("public.tug");
    }

    @Test
    void theLogOfAParentLeavesItsChildrenAlone() {
        onBothSides(
                "CREATE TABLE vessel (id int PRIMARY KEY, name text)",
                "CREATE TABLE tug (PRIMARY KEY (id)) INHERITS (vessel)",
                "CREATE TABLE barge () INHERITS (vessel)");
        scenario.source()
                .execute(
                        "INSERT INTO vessel VALUES (1, 'a'), (2, 'b')",
                        "INSERT INTO tug VALUES (1, 'c'), (2, 'd')",
                        "INSERT INTO barge VALUES (1, 'e')");
        scenario.configure("tables:\n  vessel: {capture: cdc}\n  tug: {capture: cdc}", "");
        scenario.sync();
        // This reaches the barge too, which would refuse it if it were published with no replica identity.
        scenario.source()
                .execute("UPDATE vessel SET name = upper(name) WHERE id = 1", "DELETE FROM ONLY vessel WHERE id = 2");
        scenario.sync();
        scenario.expectTarget("SELECT tableoid::regclass, * FROM vessel", "vessel|1|A", "tug|1|C", "tug|2|d");
    }

    @Test
    void aParentThatRoutesItsRowsToItsChildrenStandsForThem() {
        onBothSides(
                "CREATE TABLE reading (id int PRIMARY KEY, v int)",
                "CREATE TABLE reading_1 (PRIMARY KEY (id)) INHERITS (reading)",
                "CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO reading_1 VALUES (NEW.*); RETURN NULL; END'",
                "CREATE TRIGGER route BEFORE INSERT ON reading FOR EACH ROW EXECUTE FUNCTION route()");
        scenario.source().execute("INSERT INTO reading VALUES (1, 0), (2, 0)");
        scenario.configure("tables:\n  reading: {}", "");
        scenario.sync();
        scenario.source().execute("UPDATE reading SET v = 1 WHERE id = 1", "DELETE FROM reading WHERE id = 2");
        scenario.sync();
        scenario.expectTarget("SELECT tableoid::regclass, * FROM reading", "reading_1|1|1");
        scenario.run("verify").expect(0);
    }

    @Test
    void noRowThatATriggerMayHaveRoutedIsLeftOutUnnoticed() {
        scenario.source()
                .execute(
                        "CREATE TABLE reading (id int PRIMARY KEY)",
                        "CREATE TABLE reading_1 (PRIMARY KEY (id)) INHERITS (reading)",
                        "CREATE TABLE reading_2 (PRIMARY KEY (id)) INHERITS (reading)",
                        "CREATE FUNCTION store(id int) RETURNS void LANGUAGE sql AS 'INSERT INTO reading_2 VALUES (id)'",
                        "CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM store(NEW.id); RETURN NULL; END'",
                        "CREATE TRIGGER route BEFORE INSERT ON reading FOR EACH ROW EXECUTE FUNCTION route()",
                        "INSERT INTO reading VALUES (1), (2)");
        scenario.configure("tables:\n  reading: {}", "");
        scenario.sync();
        scenario.expectTarget("SELECT id FROM reading", "1", "2");

        scenario.configure("tables:\n  reading: {}\n  reading_1: {}", "");
        assertThat(scenario.run("produce", "--once").expect(2).err()).contains("public.reading_2");
        scenario.configure("tables:\n  reading: {}\n  reading_1: {}\n  reading_2: {enabled: false}", "");
        scenario.run("produce", "--once").expect(0);
    }

    private void onBothSides(String... statements) {
        scenario.source().execute(statements);
        scenario.target().execute(statements);
    }

    private void syncAndCompare() {
        scenario.sync();
        for (String table : List.of("vessel", "note", "trip")) {
            String rows = "SELECT tableoid::regclass, * FROM " + table;
            scenario.expectTarget(rows, Scenario.rows(scenario.source(), rows).toArray(String[]::new));
        }
    }
}
