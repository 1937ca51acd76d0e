package dev.tideline.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.common.Threads;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Test;

class CheckTest {
    private static List<JsonNode> findings(Result result, String check) {
        List<JsonNode> findings = new ArrayList<>();
        result.json().get("checks").forEach(each -> {
            if (each.get("name").asText().equals(check)) {
                each.get("findings").forEach(findings::add);
            }
        });
        return findings;
    }

    private static String[] fixes(Result result, String... checks) {
        return Stream.of(checks)
                .flatMap(check -> findings(result, check).stream())
                .flatMap(finding -> finding.get("fix").valueStream())
                .map(JsonNode::asText)
                .toArray(String[]::new);
    }

    private static TestDatabase as(TestDatabase database, String user) {
        return new TestDatabase(
                database.engine(), new Login(database.url(), user, "weak-login-9"), database.schema(), () -> {});
    }

    @Test
    void itsGrantsAndIndexesMendWhatItFindsAndItChangesNothing() {
        try (Scenario scenario = Scenario.between(Engine.POSTGRES, Engine.POSTGRES)) {
            String user = scenario.pipeline();
            scenario.source()
                    .execute(
                            "CREATE ROLE " + user + " LOGIN PASSWORD 'weak-login-9'",
                            "CREATE SCHEMA sales",
                            "CREATE TABLE sales.deal (id int PRIMARY KEY, name text, at timestamp)",
                            "CREATE TABLE fresh (id int PRIMARY KEY)",
                            "INSERT INTO sales.deal VALUES (1, 'a', now())");
            scenario.target()
                    .execute(
                            "CREATE TABLE deal (id int, name varchar(3), at timestamp)",
                            "CREATE SEQUENCE fired",
                            "CREATE FUNCTION note() RETURNS trigger SECURITY DEFINER AS 'BEGIN PERFORM nextval(''fired''); RETURN NULL; END' LANGUAGE plpgsql",
                            "CREATE TRIGGER noted AFTER INSERT OR UPDATE OR DELETE ON deal EXECUTE FUNCTION note()",
                            "GRANT SELECT, INSERT ON deal TO " + user,
                            "DO $$BEGIN EXECUTE format('REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC', current_database()); END$$");
            scenario.write(
                    "tideline.yaml",
                    Scenario.section(
                                    "source", as(scenario.source(), user), "watermark: at\ntables: [sales.deal, fresh]")
                            + Scenario.section("target", as(scenario.target(), user), ""));

            Result before = scenario.run("check", "--json").expect(1);

            assertThat(fixes(before, "target rights"))
                    .contains("GRANT UPDATE, DELETE ON \"public\".\"deal\" TO \"" + user + "\";");
            assertThat(scenario.topics().names()).isEmpty();
            scenario.expectTarget("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", "deal");
            scenario.expectTarget("SELECT is_called FROM fired", "f");

            scenario.source().execute(fixes(before, "source rights", "watermark indexes", "open transactions"));
            scenario.target().execute(fixes(before, "target rights", "target keys", "staging", "types"));

            assertThat(scenario.run("check").expect(0).out())
                    .contains("has 1 of the 3 brokers", "0 errors, 1 warning.");
            scenario.sync();
            scenario.expectTarget("SELECT id, name FROM deal", "1|a");
        }
    }

    @Test
    void itsGrantsWorkOnMariaDb() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.MARIADB)) {
            String user = scenario.pipeline();
            scenario.source()
                    .execute(
                            "CREATE TABLE kept (id int PRIMARY KEY)",
                            "CREATE TABLE fresh (id int PRIMARY KEY)",
                            "INSERT INTO fresh VALUES (1)");
            scenario.target()
                    .execute(
                            "CREATE USER " + user + " IDENTIFIED BY 'weak-login-9'",
                            "CREATE TABLE kept (id int PRIMARY KEY)",
                            "GRANT SELECT ON kept TO " + user);
            scenario.write(
                    "tideline.yaml",
                    Scenario.section("source", scenario.source(), "tables: dbo.*")
                            + Scenario.section("target", as(scenario.target(), user), ""));

            scenario.target().execute(fixes(scenario.run("check", "--json").expect(1), "target rights", "staging"));

            scenario.run("check").expect(0);
            scenario.sync();
            scenario.expectTarget("SELECT id FROM fresh", "1");
        }
    }

    @Test
    void namesWhatIsLostAndWhatCannotBeSeen() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE)) {
            scenario.source()
                    .execute(
                            "CREATE TABLE item (id int PRIMARY KEY, crate int, note varchar(9), tag varchar(9) NOT NULL, at datetime2(7))");
            scenario.target()
                    .execute(
                            "CREATE TABLE crate (id NUMBER(10) PRIMARY KEY)",
                            "CREATE TABLE item (id NUMBER(10) PRIMARY KEY, crate NUMBER(10) CONSTRAINT in_crate REFERENCES crate, note VARCHAR2(9), tag VARCHAR2(9) NOT NULL, at TIMESTAMP(3))");
            scenario.configure("tables: { item: { watermark: at, start: 3h ago } }", "");

            assertThat(scenario.run("check").expect(0).out())
                    .contains(
                            "Column at keeps 3 of the source's 7 digits",
                            "stored as NULL in note.",
                            "would be NULL in tag, so its row is rejected",
                            "IN_CRATE to APP.CRATE",
                            "No index starts with at",
                            "their deletes cannot be seen");
        }
    }

    @Test
    void namesLostOffsetsPaddingAndComputedColumns() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.POSTGRES)) {
            scenario.source()
                    .execute(
                            "CREATE TABLE item (id int PRIMARY KEY, zoned timestamp(6) with time zone, spelled timestamp(6) with time zone, code varchar(4), fixed char(4), total int)");
            scenario.target()
                    .execute(
                            "CREATE TABLE item (id int PRIMARY KEY, zoned timestamptz, spelled text, code char(4), fixed char(4), total int GENERATED ALWAYS AS (id * 2) STORED)");
            scenario.configure("tables: item", "");

            assertThat(findings(scenario.run("check", "--json").expect(0), "types")
                            .toString())
                    .contains("offset is lost, in zoned.", "padded with spaces in code.", "computes total, so");
        }
    }

    @Test
    void onlyAPolledTableNeedsItsSweepToSeeDeletes() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE)) {
            scenario.source()
                    .execute(
                            "CREATE TABLE compared (id int PRIMARY KEY)",
                            "CREATE TABLE polled (id int PRIMARY KEY, at datetime2(6))",
                            "INSERT INTO compared VALUES (1), (2)");
            scenario.configure("sweep: never\ntables: { compared: {}, polled: { watermark: at } }", "");

            assertThat(findings(scenario.run("check", "--json").expect(0), "deletes")
                            .toString())
                    .contains("dbo.polled")
                    .doesNotContain("dbo.compared");

            scenario.sync();
            scenario.source().execute("DELETE FROM compared WHERE id = 1");
            scenario.sync();
            scenario.expectTarget("SELECT id FROM compared", "2");
        }
    }

    @Test
    void reportsEachBrokenTableAndGoesOn() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE)) {
            scenario.source()
                    .execute(
                            "CREATE TABLE heap (a int)",
                            "CREATE TABLE picky (id int PRIMARY KEY)",
                            "CREATE TABLE staged (id int PRIMARY KEY)");
            scenario.target().execute("CREATE TABLE dirty (id NUMBER(10))", "INSERT INTO dirty VALUES (1)");
            scenario.configure(
                    "tables: { heap: {}, picky: { where: nonsense = 1 }, staged: {}, stagd: {} }",
                    "tables: { '*': {}, staged: { staging: dirty } }");

            Result result = scenario.run("check", "--json").expect(1);

            assertThat(findings(result, "source tables").toString()).contains("Did you mean dbo.staged?");
            assertThat(findings(result, "source rights").toString()).contains("dbo.picky", "nonsense");
            assertThat(findings(result, "target tables").toString()).contains("dbo.heap has no key");
            assertThat(findings(result, "staging").toString()).contains("APP.DIRTY is not empty");
        }
    }

    @Test
    void aRefusedLoginDoesNotHideTheOtherSide() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE)) {
            scenario.write(
                    "tideline.yaml",
                    Scenario.section("source", as(scenario.source(), "nobody"), "tables: t")
                            + Scenario.section("target", scenario.target(), ""));

            assertThat(scenario.run("check").expect(2).out())
                    .contains("error    source connection", "refused the login", "ok       target connection")
                    .doesNotContain("weak-login-9");
        }
    }

    @Test
    void aReadyMadeTopicThatWouldLoseRowsIsNamedAndRefused() {
        try (Scenario scenario = Scenario.between(Engine.H2_SQLSERVER, Engine.H2_ORACLE)) {
            scenario.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            scenario.configure("tables: t", "");
            NewTopic expiring = new NewTopic(scenario.pipeline() + ".dbo.t", 1, (short) 1)
                    .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "delete"));
            Threads.await(PipelineTopics.cluster()
                    .admin()
                    .createTopics(List.of(expiring))
                    .all());

            Scenario.eventually(() -> assertThat(scenario.run("check").expect(1).out())
                    .contains("would lose rows", "--add-config delete.retention.ms=604800000"));

            assertThat(scenario.run("produce", "--once").expect(2).err()).contains("would lose rows");
            assertThat(scenario.topics().records("t")).isEmpty();
        }
    }
}
