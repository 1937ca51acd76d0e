package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import org.junit.jupiter.api.Test;

/** A value on which the server itself fails ends the whole statement, and must still hold back only its own row. */
class UnsendableValuesTest {
    private static final String NOT_UTF8 = "convert_from('\\xe9', 'SQL_ASCII')";

    @Test
    void bytesThatAreNoTextInALoadAPollAndASweep() {
        try (Scenario scenario = new Scenario(withoutEncoding(), Engine.H2_ORACLE.create())) {
            Publishing test = new Publishing(scenario);
            test.sql(
                    "CREATE TABLE t (id int PRIMARY KEY, a int, v text, ts timestamptz DEFAULT '2020-01-01')",
                    "INSERT INTO t SELECT n, n, 'fine' FROM generate_series(1, 2500) n",
                    "UPDATE t SET v = " + NOT_UTF8 + " WHERE id IN (700, 2000)");
            test.tables("t: {watermark: ts, sweep: never}");
            assertThat(scenario.run("run", "--once").expect(1).err())
                    .contains("{\"id\":700} (column v: ", "{\"id\":2000} (column v: ");
            scenario.expectTarget("SELECT COUNT(*) FROM t", "2498");

            test.sql(
                    "UPDATE t SET v = 'polled', ts = now() WHERE id IN (4, 6, 700)",
                    "UPDATE t SET v = " + NOT_UTF8 + ", ts = now() WHERE id = 5");
            assertThat(test.once().expect(1).err()).contains("{\"id\":5}").doesNotContain("{\"id\":700}");

            test.sql("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 'swept' WHERE id = 2");
            scenario.run("run", "--once", "--full").expect(1);
            scenario.expectTarget(
                    "SELECT id, v FROM t WHERE id < 7", "2|swept", "3|fine", "4|polled", "5|fine", "6|polled");
            test.expectNoRepeat("t");

            scenario.target().execute("DELETE FROM t WHERE id = 3");
            Result verified = scenario.run("verify").expect(1);
            assertThat(verified.out())
                    .contains("missing {\"id\":3}", "unreadable {\"id\":5} (v: ", "2 rows could not be read")
                    .doesNotContain("extra {");

            test.sql("UPDATE t SET v = 'fixed' WHERE id IN (5, 2000)");
            scenario.run("run", "--once", "--full").expect(0);
            scenario.run("verify").expect(0);
        }
    }

    @Test
    void anExpressionThatFailsInAQueryWithNoIndex() {
        try (Publishing test = Publishing.from(Engine.POSTGRES)) {
            test.sql("CREATE TABLE t AS SELECT n AS id, 'k' AS kind FROM generate_series(1, 9) n");
            test.tables("q: {query: 'SELECT id, kind, 8 / (id - 5) AS share FROM t', key: [kind, id]}");
            assertThat(test.once().expect(1).err()).contains("\"id\":5", "column share", "division by zero");
            assertThat(test.rows("q", 1)).containsExactlyInAnyOrder("1", "2", "3", "4", "6", "7", "8", "9");
        }
    }

    /** A database that stores any bytes as text, as many old ones do. */
    private static TestDatabase withoutEncoding() {
        TestDatabase usual = Engine.POSTGRES.create();
        String name = usual.rows("SELECT current_database()").get(0).get(0);
        usual.execute("CREATE DATABASE %s_raw TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'".formatted(name));
        Login login = new Login(usual.url().replace(name, name + "_raw"), usual.user(), usual.password());
        return new TestDatabase(Engine.POSTGRES, login, "public", () -> {
            usual.execute("DROP DATABASE %s_raw WITH (FORCE)".formatted(name));
            usual.close();
        });
    }
}
