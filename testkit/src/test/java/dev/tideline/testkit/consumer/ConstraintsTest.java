package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConstraintsTest extends TargetScenario {
    private static final String CRATE = "CREATE TABLE crate (id int PRIMARY KEY)";
    private static final String ITEM =
            "CREATE TABLE item (id int PRIMARY KEY, crate_id int, FOREIGN KEY (crate_id) REFERENCES crate (id))";

    @ParameterizedTest
    @EnumSource
    void aChildThatComesBeforeItsParentWaitsForIt(Engine target) {
        given(target, "", CRATE, ITEM, "INSERT INTO crate VALUES (1)", "INSERT INTO item VALUES (10, 1)");
        s.target().execute(CRATE, ITEM);
        s.run("run", "--once", "--table", "item").expect(1);
        assertThat(rejects())
                .singleElement()
                .satisfies(
                        reject -> assertThat(reject.get("waiting").asBoolean()).isTrue());

        s.sync();
        s.expectTarget("SELECT id FROM item", "10");

        s.source().execute("DELETE FROM item", "DELETE FROM crate");
        s.run("run", "--once", "--table", "crate").expect(1);
        s.sync();
        s.expectTarget("SELECT id FROM crate");
    }

    @Test
    void rowsWithNoParentAreFoundWithoutAFailedStatementForEach() {
        given(
                Engine.POSTGRES,
                "",
                CRATE,
                ITEM,
                "INSERT INTO crate SELECT generate_series(1, 500)",
                "INSERT INTO item SELECT id, id FROM crate");
        s.target()
                .execute(
                        CRATE,
                        ITEM,
                        "INSERT INTO crate VALUES (7)",
                        "CREATE SEQUENCE statements",
                        "CREATE FUNCTION tick() RETURNS trigger AS $$ BEGIN PERFORM nextval('statements'); RETURN NULL; END $$ LANGUAGE plpgsql",
                        "CREATE TRIGGER tick BEFORE INSERT ON item EXECUTE FUNCTION tick()");

        s.run("run", "--once", "--table", "item").expect(1);

        s.expectTarget("SELECT id FROM item", "7");
        assertThat(rejects()).hasSize(499);
        s.expectTarget("SELECT last_value < 100 FROM statements", "t");
    }

    @Test
    void aSwapLeavesTheOtherUniqueColumnsAlone() {
        String table =
                "CREATE TABLE t (id int PRIMARY KEY, email text NOT NULL UNIQUE CHECK (email LIKE '%%@%%'), place int%s)";
        given(Engine.POSTGRES, "", table.formatted(""), "INSERT INTO t VALUES (1, 'a@', 1), (2, 'b@', 2)");
        s.target().execute(table.formatted(" UNIQUE"));
        s.sync();

        sync("UPDATE t SET place = 3 - place").expect(0);

        s.expectTarget("SELECT id, place FROM t", "1|2", "2|1");
    }

    @Test
    void aBacklogInWhichEachTableWaitsForTheOtherConverges() {
        given(
                Engine.POSTGRES,
                "chunk: 100",
                CRATE,
                ITEM,
                "INSERT INTO crate SELECT generate_series(1, 300)",
                "INSERT INTO item SELECT id, id FROM crate");
        s.target().execute(CRATE, ITEM);
        s.sync();
        publish(
                "INSERT INTO crate SELECT generate_series(301, 600)",
                "UPDATE item SET crate_id = crate_id + 300",
                "DELETE FROM crate WHERE id <= 300");

        consume().expect(0);

        expectEqual();
    }

    @Test
    void relatedChangesConvergeWhileRunning() {
        given(Engine.POSTGRES, "", CRATE, ITEM);
        s.target().execute(CRATE, ITEM);
        s.start("run");
        for (int id = 1; id <= 3; id++) {
            s.source()
                    .execute(
                            "BEGIN; DELETE FROM item; DELETE FROM crate; INSERT INTO crate VALUES (%d); INSERT INTO item VALUES (%1$d, %1$d); COMMIT"
                                    .formatted(id));
            s.awaitTarget("SELECT crate.id, item.id FROM crate, item", id + "|" + id);
        }
        Scenario.eventually(() -> assertThat(rejects()).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatReferToLaterRowsOfTheirOwnTableLand(Engine target) {
        String staff = "CREATE TABLE staff (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES staff (id))";
        given(target, "chunk: 4", staff, "INSERT INTO staff SELECT g, NULLIF(g + 1, 13) FROM generate_series(1, 12) g");
        s.target().execute(staff);

        s.sync();
        expectEqual();

        sync("DELETE FROM staff").expect(0);
        s.expectTarget("SELECT id FROM staff");
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatSwapUniqueValuesLandAndATrueDuplicateDoesNot(Engine target) {
        given(
                target,
                "",
                "CREATE TABLE t (id int PRIMARY KEY, email varchar(9))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
        s.target().execute("CREATE TABLE t (id int PRIMARY KEY, email varchar(9) NOT NULL UNIQUE, note varchar(9))");
        s.sync();
        s.target().execute("UPDATE t SET note = 'ours'");

        sync("UPDATE t SET email = CASE id WHEN 1 THEN 'b' WHEN 2 THEN 'a' ELSE 'd' END")
                .expect(1);

        s.expectTarget("SELECT id, email, note FROM t", "1|b|ours", "2|a|ours", "3|c|ours", "4|d|ours");
        assertThat(rejects()).map(reject -> reject.get("key").asText()).containsExactly("{\"id\":3}");
    }
}
