package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A cascade raises no error, so each test delivers the parent's change before its children's. */
class CascadeTest extends TargetScenario {
    private static final String CUSTOMER = "CREATE TABLE customer (id int PRIMARY KEY, code varchar(9) UNIQUE)";
    private static final String ORDERS =
            "CREATE TABLE orders (id int PRIMARY KEY, customer int, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE %s)";
    private static final String LINE =
            "CREATE TABLE line (id int PRIMARY KEY, orders int, FOREIGN KEY (orders) REFERENCES orders (id) ON DELETE CASCADE)";

    private void givenOrders(Engine target, String action, String keys) {
        String[] tables = {CUSTOMER, ORDERS.formatted(action), LINE};
        given(target, keys, tables);
        s.target().execute(tables);
        sync(
                        "INSERT INTO customer VALUES (1, 'a'), (2, 'b')",
                        "INSERT INTO orders VALUES (10, 1)",
                        "INSERT INTO line VALUES (100, 10), (101, 10)")
                .expect(0);
    }

    private Result consumeOnly(String table) {
        return s.run("consume", "--once", "--table", table);
    }

    @ParameterizedTest
    @EnumSource
    void aDeleteWaitsUntilItsChildrenHaveMoved(Engine target) {
        givenOrders(target, "CASCADE", "");

        publish("UPDATE orders SET customer = 2", "DELETE FROM customer WHERE id = 1");
        Result early = consumeOnly("customer");

        s.expectTarget("SELECT id FROM line", "100", "101");
        early.expect(1);
        assertThat(rejects().get(0).get("reason").asText()).containsIgnoringCase("orders");
        consume().expect(0);
        s.expectTarget("SELECT id FROM customer", "2");
        s.expectTarget("SELECT o.customer, l.id FROM orders o, line l", "2|100", "2|101");
    }

    @ParameterizedTest
    @CsvSource({"SET NULL, merge", "CASCADE, overwrite"})
    void aParentThatComesBackFindsItsChildrenAsTheyWere(String action, String mode) {
        givenOrders(Engine.POSTGRES, action, "mode: " + mode);

        publish("SET session_replication_role = replica", "DELETE FROM customer WHERE id = 1");
        consumeOnly("customer");
        publish("INSERT INTO customer VALUES (1, 'c')");
        consume().expect(0);

        s.expectTarget("SELECT o.customer, l.id FROM orders o, line l", "1|100", "1|101");
    }

    @Test
    void aRowThatOnlyTheTargetHasIsNeverRemovedUnlessAScriptSaysSo() {
        given(Engine.POSTGRES, "", CUSTOMER, "INSERT INTO customer VALUES (1, 'a'), (2, 'b')");
        s.target().execute(CUSTOMER, ORDERS.formatted("CASCADE"));
        s.sync();
        s.target().execute("INSERT INTO orders VALUES (10, 1)");

        Result deleted = sync("DELETE FROM customer");

        s.expectTarget("SELECT id FROM orders", "10");
        s.expectTarget("SELECT id FROM customer", "1");
        deleted.expect(1);
        assertThat(s.run("check").out()).contains("orders_customer_fkey", "public.orders", "does not copy");
        configure("delete-sql: DELETE FROM customer WHERE id = {{id}}");
        consume().expect(0);
        s.expectTarget("SELECT id FROM orders");
    }

    @Test
    void aChildThatTheLoginCannotReadHoldsOnlyTheDeletes() {
        given(Engine.POSTGRES, "", CUSTOMER, "INSERT INTO customer VALUES (1, 'a')");
        s.target().execute(CUSTOMER, ORDERS.formatted("CASCADE"));
        s.write(
                "tideline.yaml",
                Scenario.section("source", s.source(), "tables: ['*']")
                        + limitedTarget("", "GRANT SELECT, INSERT, UPDATE, DELETE ON customer TO %s"));
        s.sync();
        s.target().execute("INSERT INTO orders VALUES (10, 1)");

        sync("DELETE FROM customer", "INSERT INTO customer VALUES (2, 'b')").expect(1);

        s.expectTarget("SELECT id FROM customer", "1", "2");
        assertThat(s.run("check").expect(1).out()).contains("GRANT SELECT ON \"public\".\"orders\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "H2_ORACLE"})
    void withinOneTableOnlyTheRowsThatTheSourceDeletedGo(Engine target) {
        String staff =
                "CREATE TABLE staff (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE CASCADE)";
        given(target, "", staff, "INSERT INTO staff VALUES (1, 1), (2, 1), (3, 2), (4, 3), (5, 5), (6, 5)");
        s.target().execute(staff);
        s.sync();
        sync("UPDATE staff SET boss = 6 WHERE id = 5").expect(0);

        sync("UPDATE staff SET boss = NULL WHERE id = 3", "DELETE FROM staff WHERE id IN (1, 5)")
                .expect(0);

        s.expectTarget("SELECT id, boss FROM staff", "3|NULL", "4|3");
    }

    @Test
    void rowsOfTwoTablesThatReferToEachOtherAreDeletedTogether() {
        String[] tables = {
            "CREATE TABLE store (id int PRIMARY KEY, boss int)",
            "CREATE TABLE staff (id int PRIMARY KEY, store int REFERENCES store ON DELETE CASCADE)",
            "ALTER TABLE store ADD FOREIGN KEY (boss) REFERENCES staff ON DELETE SET NULL"
        };
        given(Engine.POSTGRES, "", tables);
        s.target().execute(tables);
        sync("INSERT INTO store VALUES (1), (2)", "INSERT INTO staff VALUES (10, 1), (20, 2)")
                .expect(0);
        sync("UPDATE store SET boss = id * 10").expect(0);

        sync("DELETE FROM store WHERE id = 1").expect(0);

        s.expectTarget("SELECT t.id, t.boss, f.id FROM store t, staff f", "2|20|20");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "H2_ORACLE"})
    void aParentCanBeReplacedByOneWithItsUniqueValue(Engine target) {
        givenOrders(target, "CASCADE", "");

        sync(
                        "INSERT INTO customer VALUES (3, NULL)",
                        "UPDATE orders SET customer = 3",
                        "DELETE FROM customer WHERE id = 1",
                        "UPDATE customer SET code = 'a' WHERE id = 3")
                .expect(0);

        s.expectTarget("SELECT id, code FROM customer", "2|b", "3|a");
        s.expectTarget("SELECT o.customer, l.id FROM orders o, line l", "3|100", "3|101");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, CASCADE", "POSTGRES, SET NULL", "MARIADB, CASCADE", "H2_SQLSERVER, CASCADE"})
    void aChangeOfAReferencedValueLeavesChildrenAsTheSourceHasThem(Engine target, String action) {
        String card = "CREATE TABLE card (id int PRIMARY KEY, code varchar(9)%s)";
        given(
                target,
                "",
                CUSTOMER,
                card.formatted(""),
                "INSERT INTO customer VALUES (1, 'a'), (2, 'b')",
                "INSERT INTO card VALUES (10, 'a'), (20, 'b')");
        s.target()
                .execute(
                        CUSTOMER,
                        card.formatted(", FOREIGN KEY (code) REFERENCES customer (code) ON UPDATE " + action));
        s.sync();

        sync("UPDATE customer SET code = NULL", "UPDATE customer SET code = CASE id WHEN 1 THEN 'b' ELSE 'a' END")
                .expect(0);
        s.expectTarget("SELECT id, code FROM card", "10|a", "20|b");

        sync("UPDATE customer SET code = 'c' WHERE id = 1", "UPDATE card SET code = 'c' WHERE id = 20")
                .expect(0);
        s.expectTarget("SELECT id, code FROM card", "10|a", "20|c");
        s.expectTarget("SELECT id, code FROM customer", "1|c", "2|a");
    }

    @Test
    void rowsThatTheTargetHidesFromTheLoginPauseTheTable() {
        given(Engine.POSTGRES, "", CUSTOMER, "INSERT INTO customer VALUES (1, 'a'), (2, 'b')");
        s.target().execute(CUSTOMER);
        String sections = Scenario.section("source", s.source(), "tables: ['*']")
                + limitedTarget("", "GRANT SELECT, INSERT, UPDATE, DELETE ON customer TO %s");
        s.write("tideline.yaml", sections);
        s.sync();
        s.target()
                .execute(
                        "ALTER TABLE customer ENABLE ROW LEVEL SECURITY",
                        "CREATE POLICY few ON customer USING (id > 1)");

        assertThat(sync("DELETE FROM customer WHERE id = 1").expect(1).err())
                .contains("row-level security", "hidden-rows");

        s.run("verify").expect(1);
        s.run("check").expect(1);
        s.target().execute("ALTER POLICY few ON customer USING (true)");
        s.sync();
        s.expectTarget("SELECT id FROM customer", "2");
    }

    @Test
    void aRenameCascadesThroughTwoLevels() {
        String[] tables = {
            CUSTOMER,
            "CREATE TABLE card (id int PRIMARY KEY, code varchar(9) REFERENCES customer (code) ON UPDATE CASCADE, n int, UNIQUE (code, n))",
            "CREATE TABLE swipe (id int PRIMARY KEY, code varchar(9), n int, FOREIGN KEY (code, n) REFERENCES card (code, n) ON UPDATE CASCADE)"
        };
        given(Engine.POSTGRES, "", tables);
        s.target().execute(tables);
        sync(
                        "INSERT INTO customer VALUES (1, 'a')",
                        "INSERT INTO card VALUES (10, 'a', 1)",
                        "INSERT INTO swipe VALUES (100, 'a', 1)")
                .expect(0);

        sync("UPDATE customer SET code = 'b'").expect(0);

        s.expectTarget("SELECT code FROM swipe", "b");
    }

    @Test
    void aStandInNeverStaysInATableThatIsNotCopied() {
        given(Engine.POSTGRES, "", CUSTOMER, "INSERT INTO customer VALUES (1, 'a')");
        s.target()
                .execute(CUSTOMER, "CREATE TABLE note (code varchar(9) REFERENCES customer (code) ON UPDATE CASCADE)");
        s.sync();
        s.target().execute("INSERT INTO note VALUES ('a')");

        sync("UPDATE customer SET id = 2").expect(1);

        s.expectTarget("SELECT code FROM note", "a");
    }

    @Test
    void aScriptsDeleteDoesNotReachACopiedTableThroughAnother() {
        given(
                Engine.POSTGRES,
                "tables: {line: {}, customer: {delete-sql: 'DELETE FROM customer WHERE id = {{id}}'}}",
                CUSTOMER,
                "CREATE TABLE line (id int PRIMARY KEY, orders int)",
                "INSERT INTO customer VALUES (1, 'a')");
        s.target().execute(CUSTOMER, ORDERS.formatted("CASCADE"), LINE);
        s.sync();
        s.target().execute("INSERT INTO orders VALUES (10, 1)");
        sync("INSERT INTO line VALUES (100, 10)").expect(0);

        sync("DELETE FROM customer");

        s.expectTarget("SELECT id FROM line", "100");
    }

    @Test
    void aKeyThatRefersToOnePartitionHoldsADeleteToo() {
        given(Engine.POSTGRES, "", "CREATE TABLE whole (id int PRIMARY KEY)", "INSERT INTO whole VALUES (1)");
        s.target()
                .execute(
                        "CREATE TABLE whole (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                        "CREATE TABLE customer PARTITION OF whole DEFAULT",
                        ORDERS.formatted("CASCADE"));
        s.sync();
        s.target().execute("INSERT INTO orders VALUES (10, 1)");

        sync("DELETE FROM whole");

        s.expectTarget("SELECT id FROM orders", "10");
    }

    @Test
    void aTableWithNoKeyIsNotEmptiedUnderItsChildren() {
        given(
                Engine.POSTGRES,
                "mode: overwrite",
                "CREATE TABLE customer (id int, code text)",
                "INSERT INTO customer VALUES (1, 'a')");
        s.target().execute(CUSTOMER, ORDERS.formatted("CASCADE"));
        s.sync();
        s.target().execute("INSERT INTO orders VALUES (10, 1)");

        Result result = sync("INSERT INTO customer VALUES (2, 'b')");

        s.expectTarget("SELECT id FROM orders", "10");
        assertThat(result.err()).contains("public.orders", "`key`");
    }

    @Test
    void anOverwriteSaysThatItCouldNotRemoveARow() {
        given(Engine.POSTGRES, "mode: overwrite", CUSTOMER, "INSERT INTO customer VALUES (2, 'b')");
        s.target()
                .execute(
                        CUSTOMER,
                        ORDERS.formatted("NO ACTION"),
                        "INSERT INTO customer VALUES (1, 'a')",
                        "INSERT INTO orders VALUES (10, 1)");

        assertThat(sync().expect(1).err()).contains("orders_customer_fkey");

        s.target().execute("DELETE FROM orders");
        s.sync();
        s.expectTarget("SELECT id FROM customer", "2");
    }
}
