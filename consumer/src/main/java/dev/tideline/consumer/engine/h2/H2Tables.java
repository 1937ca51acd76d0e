package dev.tideline.consumer.engine.h2;

import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** What H2 does its own way in every mode. */
final class H2Tables {

    /** They are Java classes, with no text to read. */
    static List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        return Trigger.read(
                connection,
                "SELECT DISTINCT TRIGGER_NAME, NULL FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?",
                Objects.toString(table.schema(), ""),
                table.name());
    }

    private H2Tables() {}

    /** Only a local temporary table keeps its rows to one session. It copies the destination's own H2 types. */
    static Staging staging(String table, String destination, String columns) {
        return new Staging(
                table,
                null,
                List.of("CREATE LOCAL TEMPORARY TABLE IF NOT EXISTS %s AS SELECT %s FROM %s WITH NO DATA"
                        .formatted(table, columns, destination)),
                "DELETE FROM " + table);
    }

    /** H2 can lock rows, but no table. */
    static String lock(String table) {
        return "SELECT 1 FROM " + table + " FOR UPDATE";
    }
}
