package dev.tideline.testkit.follow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Flink SQL in this JVM, on loopback. */
public final class LocalFlink {
    private LocalFlink() {}

    /** Declares a table, and reads its changes up to the end of its topic. */
    public static List<Row> changes(String ddl, String table) throws Exception {
        Configuration local = Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "rest.bind-address", "127.0.0.1",
                "rest.address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1"));
        TableEnvironment flink = TableEnvironment.create(
                EnvironmentSettings.newInstance().withConfiguration(local).build());
        flink.executeSql(ddl);
        List<Row> rows = new ArrayList<>();
        try (CloseableIterator<Row> changes = flink.executeSql(
                        "SELECT * FROM " + table + " /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */")
                .collect()) {
            changes.forEachRemaining(rows::add);
        }
        return rows;
    }
}
