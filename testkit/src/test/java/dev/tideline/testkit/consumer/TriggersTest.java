package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TriggersTest extends TargetScenario {
    private static final String FILM = "CREATE TABLE film (id int PRIMARY KEY, title varchar(20), edits int)";

    /** The target runs this PL/pgSQL for each row. */
    private void givenTrigger(String keys, String event, String body) {
        given(Engine.POSTGRES, keys, FILM, "INSERT INTO film VALUES (1, 'a', 0), (2, 'b', 0)");
        s.target()
                .execute(
                        keys.contains("mode") ? FILM.replace("PRIMARY KEY", "") : FILM,
                        "CREATE TABLE seen (id int)",
                        "CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN %s; END $$ LANGUAGE plpgsql".formatted(body),
                        "CREATE TRIGGER counter %s ON film FOR EACH ROW EXECUTE FUNCTION f()".formatted(event));
    }

    @Test
    void aTriggerThatChangesAValuePausesItsTableUntilItIsSkipped() {
        givenTrigger("", "BEFORE UPDATE", "NEW.edits := 7; RETURN NEW");
        s.sync();

        Result paused = sync("UPDATE film SET title = 'c' WHERE id = 1");

        assertThat(paused.err()).contains("counter", "edits", "triggers: skip", "exclude");
        paused.expect(1);
        s.expectTarget("SELECT title, edits FROM film", "a|0", "b|0");
        assertThat(s.run("check").expect(1).out()).contains("counter", "edits", "triggers: skip", "exclude");
        configure("triggers: skip");
        s.run("check").expect(0);
        consume().expect(0);
        s.expectTarget("SELECT title, edits FROM film", "c|0", "b|0");
    }

    @Test
    void anExcludedColumnIsTheTargetsOwn() {
        givenTrigger("tables: {film: {exclude: EDITS}}", "BEFORE INSERT OR UPDATE", "NEW.edits := 7; RETURN NEW");
        s.sync();

        sync("UPDATE film SET title = 'c', edits = 1 WHERE id = 1").expect(0);

        s.expectTarget("SELECT title, edits FROM film", "c|7", "b|7");
        expectEqual();
        assertThat(s.run("check").expect(0).out()).doesNotContain("edits");
        configure("tables: {film: {exclude: edit}}");
        assertThat(consume().expect(2).err()).contains("`exclude` names the column edit,");
        configure("tables: {film: {exclude: id}}");
        assertThat(consume().expect(2).err()).contains("key");
    }

    @Test
    void aTriggerThatLeavesOurValuesAloneGoesOnFiring() {
        givenTrigger(
                "",
                "BEFORE INSERT OR UPDATE",
                "NEW.title := lower(NEW.title); INSERT INTO seen VALUES (NEW.id); RETURN NEW");
        s.run("check").expect(0);
        s.sync();

        sync("UPDATE film SET title = 'c' WHERE id = 1", "DELETE FROM film WHERE id = 2")
                .expect(0);

        s.expectTarget("SELECT id FROM seen", "1", "2", "1");
    }

    @ParameterizedTest
    @CsvSource({
        "mode: append, BEFORE INSERT, NEW.edits := 7; RETURN NEW, edits",
        "mode: history, AFTER INSERT, UPDATE film SET edits = 7; RETURN NULL, edits",
        "'', BEFORE INSERT, RETURN NULL, is not there",
        "'', BEFORE DELETE, RETURN NULL, is still there"
    })
    void noModeOrKindOfTriggerIsPassedOver(String keys, String event, String body, String said) {
        givenTrigger(keys + "\ndrift: add", event, body);
        sync();

        assertThat(sync("DELETE FROM film WHERE id = 2").expect(1).err()).contains("counter", said);
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "append"})
    void aComputedColumnMustArriveAtTheSourcesValue(String mode) {
        given(Engine.POSTGRES, "mode: " + mode, FILM, "INSERT INTO film VALUES (1, 'abc', 3)");
        s.target()
                .execute(
                        "CREATE TABLE film (id int, title text, edits int GENERATED ALWAYS AS (length(title)) STORED)");
        s.sync();

        assertThat(sync("UPDATE film SET edits = 4").expect(1).err()).contains("computes the column edits", "exclude");

        s.run("verify").expect(1);
        configure("exclude: edits\nmode: " + mode);
        s.sync();
        expectEqual();
    }

    @Test
    void aTriggerThatChangesAnotherCopiedTableIsNamedAndItsHarmReported() {
        givenTrigger("", "AFTER UPDATE", "DELETE FROM public.seen; RETURN NULL");
        sync("CREATE TABLE seen (id int PRIMARY KEY)", "INSERT INTO seen VALUES (1)")
                .expect(0);

        assertThat(s.run("check").out()).contains("counter", "writes to public.seen");
        assertThat(sync("UPDATE film SET title = 'c'").expect(1).err()).contains("public.seen", "missing");
    }

    @Test
    void aLoginThatMayNotSkipTriggersIsToldTheGrant() {
        givenTrigger("", "BEFORE INSERT", "NEW.edits := 7; RETURN NEW");
        s.write(
                "tideline.yaml",
                Scenario.section("source", s.source(), "tables: ['*']")
                        + limitedTarget("triggers: skip", "GRANT SELECT, INSERT, UPDATE, DELETE ON film TO %s"));

        assertThat(sync().expect(2).err()).contains("GRANT SET ON PARAMETER session_replication_role");
        s.expectTarget("SELECT id FROM film");
    }

    @Test
    void mariaDbCannotSkipATriggerAndSaysWhatElseToDo() {
        given(Engine.MARIADB, "", FILM, "INSERT INTO film VALUES (1, 'a', 0)");
        s.target().execute(FILM, "CREATE TRIGGER counter BEFORE INSERT ON film FOR EACH ROW SET NEW.edits = 7");

        assertThat(sync().expect(1).err()).contains("counter", "edits", "exclude");

        configure("triggers: skip");
        assertThat(consume().expect(2).err()).contains("cannot skip", "login");
    }

    @Test
    void initNamesTheTriggerAndItsColumn() {
        givenTrigger("", "BEFORE UPDATE", "NEW.edits := 7; RETURN NEW");
        s.env()
                .putAll(Map.of(
                        "SOURCE_PASSWORD",
                        s.source().password(),
                        "TARGET_PASSWORD",
                        s.target().password()));
        String file = s.folder().resolve("first.yaml").toString();

        Result init = s.run(
                "init",
                "--source=" + s.source().url(),
                "--source-user=" + s.source().user(),
                "--target=" + s.target().url(),
                "--target-user=" + s.target().user(),
                "-c",
                file);

        assertThat(init.expect(0).out()).contains("counter", "edits", "triggers: skip", "exclude");
    }
}
