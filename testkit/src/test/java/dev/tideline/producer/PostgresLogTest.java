package dev.tideline.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.format.Records;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.scenario.Scenario;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class PostgresLogTest extends LogScenarios<PostgresLogged> {
    @Override
    PostgresLogged createSource() {
        return PostgresLogged.create();
    }

    @Override
    Spelling spelling() {
        return new Spelling("uuid", "text", "int GENERATED ALWAYS AS (w * h) STORED", "bytea", "'\\x00ff0001'");
    }

    @Override
    List<Type> types() {
        return List.of(
                Type.of("boolean", "true", "false"),
                Type.of("smallint", "-32768"),
                Type.of("bigint", "9223372036854775807"),
                Type.of("numeric", "1.500", "'NaN'", "'-Infinity'", "1e-30"),
                Type.of("numeric(12,4)", "1.5"),
                Type.of("real", "0.1", "'NaN'", "'-0'"),
                Type.of("double precision", "3e-250", "0.1", "'Infinity'"),
                Type.of("text", "''", "E'é😀\\n\"'", "'__debezium_unavailable_value'"),
                Type.of("char(5)", "'ab'"),
                Type.of("uuid", "'0A0B0C0D-0000-4000-8000-00000000ABCD'"),
                Type.of("bytea", "''", "'\\x00ff'"),
                Type.of("date", "'0001-01-01'", "'1582-10-10'", "'0044-03-15 BC'", "'infinity'", "'12345-01-01'"),
                Type.of("time", "'23:59:59.999999'", "'24:00'"),
                Type.of("timetz", "'10:00:00.5+05:30'"),
                Type.of(
                        "timestamp",
                        "'2027-03-14 02:30:00'",
                        "'1582-10-10 01:02:03.4'",
                        "'9999-12-31 23:59:59.999999'",
                        "'-infinity'"),
                Type.of(
                        "timestamptz",
                        "'2027-11-07 01:30:00.25-04'",
                        "'0001-01-01 00:00+00'",
                        "'1969-12-31 23:59:59.5+00'",
                        "'0044-03-15 10:00+00 BC'"),
                Type.of("interval", "'1 year 2 days 00:00:00.5'"),
                Type.of("jsonb", "'{\"b\": 1.50, \"a\": []}'"),
                Type.of("json", "'{ \"b\":1 }'"),
                Type.of("xml", "'<a/> <b/>'"),
                Type.of("int[]", "'{{1,NULL},{3,4}}'"),
                Type.of("timestamptz[]", "'{\"2027-01-01 10:00+01\"}'"),
                Type.of("bit(3)", "B'101'"),
                Type.of("inet", "'192.0.2.1/24'"),
                Type.of("point", "'(1.5,2)'"),
                Type.of("tstzrange", "'[2027-01-01,infinity)'"));
    }

    @Override
    void prepare() {
        publishing.sql(
                "ALTER TABLE coded REPLICA IDENTITY FULL",
                "ALTER TABLE shifted DROP CONSTRAINT shifted_pkey, ADD PRIMARY KEY (id) DEFERRABLE, REPLICA IDENTITY FULL",
                "CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                "CREATE SCHEMA parts",
                "CREATE TABLE parts.low PARTITION OF parted FOR VALUES FROM (0) TO (10)",
                "CREATE TABLE parts.high PARTITION OF parted FOR VALUES FROM (10) TO (20)");
        publishing.sql(
                "CREATE TABLE moved (id int, zone int, PRIMARY KEY (id, zone)) PARTITION BY LIST (zone)",
                "CREATE TABLE parts.one PARTITION OF moved FOR VALUES IN (1)",
                "CREATE TABLE parts.two PARTITION OF moved FOR VALUES IN (2)",
                "INSERT INTO moved VALUES (1, 1), (2, 1)");
        create("cleared", "id int PRIMARY KEY", "(1), (2)");
        create("priced", "id int PRIMARY KEY, price numeric(9,2), fee money", "(1, 1.5, 2)");
        publishing.sql("CREATE TABLE \"odd, 'name'\" (id int PRIMARY KEY, \"a \"\"b\" text)");
    }

    @Test
    void truncateEndsInASweep() {
        publishing.sql("INSERT INTO cleared VALUES (3); TRUNCATE cleared; INSERT INTO cleared VALUES (4)");
        publishing.awaitRows("cleared", 1, "4");
    }

    @Test
    void aPartitionedTableIsFollowedAndAnEmptiedPartitionIsNoticed() {
        publishing.sql("INSERT INTO parted VALUES (1), (2)", "UPDATE parted SET id = 11 WHERE id = 1");
        publishing.awaitRows("parted", 1, "2", "11");
        publishing.sql("TRUNCATE parts.low");
        publishing.awaitRows("parted", 1, "11");
    }

    @Test
    void aRowThatLeavesItsPartitionAndComesBackIsNeverDeleted() {
        publishing.sql("UPDATE moved SET zone = 2; UPDATE moved SET zone = 1 WHERE id = 1");
        publishing.awaitRows("moved", 2, "1|1", "2|2");
        assertThat(deletes("moved")).containsExactlyInAnyOrder("-2|1", "-1|2");
    }

    @Test
    void aWidenedColumnsValueIsNeverPublishedUnderTheOldSchema() {
        publishing.sql(
                "ALTER TABLE priced ALTER price TYPE numeric(12,4); INSERT INTO priced VALUES (2, 1.2345, 1000.5)");
        publishing.awaitRows("priced", 3, "1|1.5000|2.00", "2|1.2345|1000.50");
        List<ConsumerRecord<byte[], byte[]>> records =
                publishing.scenario().topics().raw("priced");
        assertThat(records.subList(1, records.size()))
                .extracting(Records::schemaId)
                .doesNotContain(Records.schemaId(records.get(0)));
    }

    @Test
    void oddNamesAreFollowed() {
        publishing.sql("INSERT INTO \"odd, 'name'\" VALUES (1, 'x')");
        String topic = publishing.scenario().topics().names().stream()
                .filter(name -> name.contains("odd"))
                .findFirst()
                .orElseThrow();
        publishing.awaitRows(topic.substring(topic.lastIndexOf('.') + 1), 2, "1|x");
    }

    @Test
    void theSlotFollowsWhatIsCommittedEvenWhileMostTablesAreIdle() {
        String now =
                source.database().rows("SELECT pg_current_wal_lsn()").get(0).get(0);
        publishing.sql("SELECT pg_logical_emit_message(true, 'test', '')");
        Scenario.eventually(() -> assertThat(Scenario.rows(
                        source.database(),
                        "SELECT confirmed_flush_lsn > '%s' FROM pg_replication_slots WHERE database = current_database()"
                                .formatted(now)))
                .containsExactly("t"));
    }
}
