package dev.tideline.producer.cdc;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.SourceConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.producer.cdc.log.ChangeLog;
import dev.tideline.producer.cdc.log.Need;
import dev.tideline.producer.cdc.postgres.PostgresLog;
import dev.tideline.producer.cdc.sqlserver.SqlServerLog;
import dev.tideline.producer.select.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses a source's change log, and says what it still needs. */
public final class ChangeLogs {
    private ChangeLogs() {}

    /**
     * What a source lacks. Each statement comes once, so that all of them can be run in their order.
     *
     * @param needs these keep tables from being captured
     * @param precautions these keep the capture from harming the source
     */
    public record Advice(List<Need> needs, List<Need> precautions) {}

    /** Changes nothing in the database. */
    public static Advice advise(String pipeline, SourceConfig config, Database database, List<Selection> tables)
            throws SQLException {
        ChangeLog log = of(pipeline, config, database).orElse(null);
        List<Need> needs = new ArrayList<>();
        List<Need> precautions = new ArrayList<>();
        for (Selection table : tables) {
            if (table.capture() != Capture.CDC) {
                continue;
            }
            TableSchema schema = table.rows().schema();
            if (log == null) {
                needs.add(unsupported(table.name()));
            } else {
                needs.addAll(database.read(connection -> needs(log, connection, schema)));
                precautions.addAll(database.read(connection -> log.precautions(connection, schema)));
            }
        }
        return new Advice(withoutRepeats(needs), withoutRepeats(precautions));
    }

    private static List<Need> withoutRepeats(List<Need> needs) {
        Set<String> given = new HashSet<>();
        List<Need> distinct = new ArrayList<>();
        for (Need need : needs) {
            List<String> statements =
                    need.statements().stream().filter(given::add).toList();
            if (!statements.isEmpty() || need.statements().isEmpty()) {
                distinct.add(new Need(need.table(), need.finding(), statements));
            }
        }
        return distinct;
    }

    static List<Need> needs(ChangeLog log, Connection connection, TableSchema table) throws SQLException {
        if (table.key().isEmpty()) {
            return List.of(new Need(
                    table.table(),
                    "'capture: cdc' needs a key, and it has none. Name a 'key', or use 'capture: compare'.",
                    List.of()));
        }
        if (table.table().catalog() != null) {
            return List.of(Need.anotherCapture(table.table(), "Only the log of the database in source.url is read"));
        }
        return log.needs(connection, table);
    }

    static Need unsupported(TableName table) {
        return Need.anotherCapture(table, "Only SQL Server and PostgreSQL have a change log that Tideline can read");
    }

    static Optional<ChangeLog> of(String pipeline, SourceConfig config, Database database) {
        DatabaseConfig login = config.database();
        Dialect dialect = database.dialect();
        if (dialect.name().equals("postgres") && login.url().startsWith("jdbc:postgresql:")) {
            return Optional.of(new PostgresLog(pipeline, config, dialect));
        }
        boolean reachable =
                login.url().startsWith("jdbc:sqlserver:") || config.debezium().containsKey("database.hostname");
        return dialect.name().equals("sqlserver") && reachable
                ? Optional.of(new SqlServerLog(login, dialect))
                : Optional.empty();
    }
}
