package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.Sql;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A target as a DBA prepares it, with cascades, SET NULL, unique and deferrable keys and a trigger, written by a login
 * that may only change rows. The copies are compared by plain JDBC.
 */
class PreparedSchemaTest extends TargetScenario {
    private static final long SEED = Long.getLong("tideline.seed", 1);
    private static final int ROUNDS = Integer.getInteger("tideline.rounds", 4);
    private static final List<String> TABLES = List.of("rep", "customer", "orders", "line");
    private static final String SCHEMA = """
            CREATE TABLE rep (id int PRIMARY KEY, boss int, version int,
              FOREIGN KEY (boss) REFERENCES rep (id) ON DELETE SET NULL);
            CREATE TABLE customer (id int PRIMARY KEY, code int NOT NULL UNIQUE, rep int, version int,
              FOREIGN KEY (rep) REFERENCES rep (id) ON DELETE SET NULL);
            CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, version int,
              FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE $LATE);
            CREATE TABLE line (id int PRIMARY KEY $LATE, orders int NOT NULL, place int NOT NULL, version int,
              UNIQUE (orders, place) $LATE, FOREIGN KEY (orders) REFERENCES orders (id) ON DELETE CASCADE)""";
    private static final List<List<String>> STEPS = List.of(
            List.of("INSERT INTO rep (id) VALUES (<new>)"),
            List.of("UPDATE rep SET boss = <rep.id#1> WHERE id = <rep.id#2>"),
            List.of("DELETE FROM rep WHERE id = <rep.id>", "INSERT INTO rep (id) VALUES (<new>)"),
            List.of("INSERT INTO customer VALUES (<new>, <new>, NULL)"),
            List.of("INSERT INTO customer VALUES (<new>, <new>, <rep.id>)"),
            List.of(
                    "INSERT INTO orders VALUES (<new>, <customer.id>)",
                    "INSERT INTO line VALUES (<new#1>, <new>, 1), (<new#2>, <new>, 2)"),
            List.of("INSERT INTO orders VALUES (<new>, <customer.id>)", "INSERT INTO line VALUES (<new#1>, <new>, 1)"),
            List.of("UPDATE line SET orders = <orders.id>, place = <new> WHERE id = <line.id>"),
            List.of(
                    "UPDATE line SET place = -place WHERE orders = <orders.id>",
                    "UPDATE line SET place = 3 + place WHERE orders = <orders.id>"),
            List.of(
                    "UPDATE orders SET customer = <customer.id#1> WHERE customer = <customer.id#2>",
                    "DELETE FROM customer WHERE id = <customer.id#2>"),
            List.of("DELETE FROM orders WHERE id = <orders.id>"),
            List.of(
                    "UPDATE customer SET code = -1 WHERE code = <customer.code#1>",
                    "UPDATE customer SET code = <customer.code#1> WHERE code = <customer.code#2>",
                    "UPDATE customer SET code = <customer.code#2> WHERE code = -1"),
            List.of(
                    "INSERT INTO customer VALUES (<new>, -1, NULL)",
                    "UPDATE orders SET customer = <new> WHERE customer IN (SELECT id FROM customer WHERE code = <customer.code>)",
                    "DELETE FROM customer WHERE code = <customer.code>",
                    "UPDATE customer SET code = <customer.code> WHERE id = <new>"));

    /** What H2 runs for each order that is written. */
    public static final class Seen implements org.h2.api.Trigger {
        @Override
        public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
            Sql.update(connection, "INSERT INTO seen VALUES (?)", after[0]);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, cdc, true",
        "POSTGRES, watermark, false",
        "MARIADB, cdc, true",
        "MARIADB, compare, false",
        "H2_SQLSERVER, watermark, true",
        "H2_ORACLE, cdc, true",
        "ORACLE, cdc, true"
    })
    void itEndsEqualAfterRandomTransactions(Engine engine, String capture, boolean checkpoint) throws SQLException {
        s = new Scenario(PostgresLogged.create().database(), engine.create());
        s.source().execute(SCHEMA.replace("$LATE", ""), "CREATE SEQUENCE versions");
        s.source()
                .execute(
                        "CREATE FUNCTION stamp() RETURNS trigger AS $$ BEGIN NEW.version := nextval('versions'); RETURN NEW; END $$ LANGUAGE plpgsql");
        TABLES.forEach(table -> s.source()
                .execute("CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION stamp()"
                        .formatted(table)));
        s.write(
                "tideline.yaml",
                Scenario.section("source", s.source(), "tables: ['*']\nwatermark: version\ncapture: " + capture)
                        + Scenario.section(
                                "target", prepared(engine, checkpoint), "create: false\nchunk: 25\naudit: never"));

        try (Connection connection = s.source().connect()) {
            RandomTransactions transactions = new RandomTransactions(SEED, connection, STEPS);
            Running service = s.start("run");
            for (int round = 0; round < ROUNDS; round++) {
                transactions.commit(100);
                String mark = "SELECT id FROM rep WHERE id = " + round;
                s.source().execute("INSERT INTO rep (id) VALUES (%d)".formatted(round));
                s.awaitTarget(mark, String.valueOf(round));
            }
            service.stop();
            // A backlog, in which each parent's changes come before its children's.
            transactions.commit(300);
        }
        s.run("produce", "--once", "--full").expect(0);
        s.run("consume", "--once", "--table", "rep", "--table", "customer");
        Result last = consume();

        assertThat(rejects()).isEmpty();
        last.expect(0);
        for (String table : TABLES) {
            String all = "SELECT * FROM %s ORDER BY id".formatted(table);
            assertThat(Scenario.rows(s.target(), all)).as(table).isNotEmpty().isEqualTo(Scenario.rows(s.source(), all));
        }
        s.expectTarget("SELECT id FROM orders WHERE id NOT IN (SELECT id FROM seen)");
    }

    /** Returns the login. */
    private TestDatabase prepared(Engine engine, boolean checkpoint) {
        TestDatabase target = s.target();
        boolean defers = engine == Engine.POSTGRES || engine == Engine.ORACLE;
        target.execute(SCHEMA.replace("$LATE", defers ? "DEFERRABLE INITIALLY DEFERRED" : "")
                .split(";", -1));
        target.execute("CREATE TABLE seen (id int)");
        String trigger = "CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW ";
        switch (engine) {
            case POSTGRES ->
                target.execute(
                        "CREATE FUNCTION note() RETURNS trigger AS $$ BEGIN INSERT INTO seen VALUES (NEW.id); RETURN NULL; END $$ LANGUAGE plpgsql",
                        trigger + "EXECUTE FUNCTION note()");
            case MARIADB -> target.execute(trigger + "INSERT INTO seen VALUES (NEW.id)");
            case ORACLE -> target.execute(trigger + "BEGIN INSERT INTO seen VALUES (:NEW.id); END;");
            default -> target.execute(trigger + "CALL '" + Seen.class.getName() + "'");
        }
        if (engine == Engine.ORACLE) {
            return target;
        }
        List<String> written = new ArrayList<>(TABLES);
        written.add("seen");
        if (checkpoint) {
            configure("");
            s.run("plan", "--apply").expect(0);
            written.add("TIDELINE_CHECKPOINT");
        }
        List<String> grants = new ArrayList<>();
        written.forEach(table -> grants.add("GRANT SELECT, INSERT, UPDATE, DELETE ON " + table + " TO %s"));
        if (engine == Engine.MARIADB) {
            grants.add("GRANT CREATE TEMPORARY TABLES ON " + target.schema() + ".* TO %s");
        } else if (engine != Engine.POSTGRES) {
            // H2 asks this of a login that makes a temporary table.
            grants.add("GRANT ALTER ANY SCHEMA TO %s");
        }
        return limited(target, grants.toArray(String[]::new));
    }
}
