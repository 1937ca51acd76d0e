package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.testkit.server.Engine;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A first load takes every row, also where the server sorts a key in one order and compares it in another. */
class KeyOrderTest {
    private static final int ROWS = 4_500;

    @Test
    void onMariaDb() {
        Map<String, String> keys = Map.of(
                "enum('west','north','east')", "ELT(seq % 3 + 1, 'west', 'north', 'east')",
                "set('west','north','east')", "seq % 7 + 1",
                "uuid", "CONCAT(LEFT(MD5(seq), 12), '1', MID(MD5(seq), 14, 3), '8', RIGHT(MD5(seq), 15))",
                "inet6", "CONCAT(HEX(seq), '::1')",
                "bit(13)", "seq",
                "time", "SEC_TO_TIME(2000 - CAST(seq AS SIGNED))");
        try (Publishing test = Publishing.from(Engine.MARIADB)) {
            int table = 0;
            for (var key : keys.entrySet()) {
                test.sql(
                        "CREATE TABLE t%d (k %s, n int, PRIMARY KEY (k, n))".formatted(table, key.getKey()),
                        "INSERT INTO t%d SELECT %s, seq FROM seq_1_to_%d".formatted(table++, key.getValue(), ROWS));
            }
            test.tables("'*': {}");
            test.sync();
            table = 0;
            for (String type : keys.keySet()) {
                assertThat(test.log("t" + table++, 2).size()).as(type).isEqualTo(ROWS);
            }
        }
    }

    @Test
    void onPostgresWithATypeWhoseOperatorsAreOffTheSearchPath() {
        try (Publishing test = Publishing.from(Engine.POSTGRES)) {
            test.sql(
                    "CREATE SCHEMA extensions",
                    "CREATE EXTENSION citext SCHEMA extensions",
                    "CREATE TABLE t (k extensions.citext COLLATE \"C\" PRIMARY KEY)",
                    "INSERT INTO t SELECT CASE WHEN n <= 2000 THEN 'a' ELSE 'B' END || n FROM generate_series(1, %d) n"
                            .formatted(ROWS));
            test.tables("t: {}");
            test.sync();
            assertThat(test.log("t", 1).size()).isEqualTo(ROWS);
        }
    }
}
