package dev.tideline.producer.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.producer.engine.sqlserver.SqlServerSource;
import dev.tideline.producer.read.SourceClock;
import dev.tideline.producer.read.Stamps;
import dev.tideline.producer.select.Selection;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** SQL Server's lowest active rowversion says nothing of another database's rows. H2 stands in, with a fixed one. */
public class RowversionBoundTest {
    public static byte[] lowestActive() {
        return new byte[] {0, 0, 0, 0, 0, 0, 0, 100};
    }

    @Test
    void itSettlesOnlyTablesOfTheConnectionsOwnDatabase() throws SQLException {
        try (TestDatabase h2 = Engine.H2_SQLSERVER.create();
                Database database = Database.open(
                        "source", new DatabaseConfig(h2.url(), h2.user(), h2.password(), Map.of(), null, 1))) {
            h2.execute("CREATE ALIAS MIN_ACTIVE_ROWVERSION FOR '" + getClass().getName() + ".lowestActive'");
            TableName local = TableName.of("dbo", "t");
            assertThat(proven(database, local, true)).isEqualTo(Stamps.NONE + 99);
            assertThat(proven(database, new TableName("other", "dbo", "t"), true))
                    .isEqualTo(Stamps.NONE);
            assertThat(proven(database, local, false)).as("a view or query").isEqualTo(Stamps.NONE);
        }
    }

    private static long proven(Database database, TableName name, boolean indexed) throws SQLException {
        Field version = new Field("rv", database.dialect().mappingOf("rowversion"), false);
        SourceRows rows = new SourceRows(
                database,
                new TableSchema(name, "sqlserver", List.of(version.column()), List.of("rv")),
                new TableReader(database.dialect(), "t", List.of(version), List.of(0), Condition.ALWAYS));
        return new Probe(
                        new Selection(SourceTable.DEFAULTS, Capture.WATERMARK, version, rows, indexed),
                        new SourceClock(database, new SqlServerSource(database.dialect())))
                .proven();
    }
}
