package dev.tideline.consumer.engine.h2;

import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.oracle.OracleDdl;
import dev.tideline.consumer.engine.oracle.OracleTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** H2 lacks LOCK TABLE, partitions, bitmap indexes, and global temporary tables whose rows are private. */
public final class H2OracleTarget extends OracleTarget {
    public H2OracleTarget(Dialect dialect) {
        super(dialect, new OracleDdl(dialect) {
            @Override
            protected List<String> partitioned(String create, TableDesign design, Partitioning partitioning) {
                super.partitioned(create, design, partitioning);
                return List.of(create);
            }

            @Override
            protected String bitmapIndex(TableDesign design, List<String> columns) {
                return super.bitmapIndex(design, columns)
                        .replaceFirst("BITMAP ", "")
                        .replaceFirst(" LOCAL$", "");
            }
        });
    }

    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        return H2Tables.staging(
                dialect.quote(stagingName(destination, columns)), dialect.quote(destination), names(columns));
    }

    @Override
    public String lock(TableName table) {
        return H2Tables.lock(dialect.quote(table));
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        return H2Tables.triggers(connection, table);
    }

    @Override
    public boolean listsAllTriggers(Connection connection, TableName table) {
        return true;
    }

    @Override
    public boolean hasDeferrable(Connection connection, TableName table) {
        return false;
    }
}
