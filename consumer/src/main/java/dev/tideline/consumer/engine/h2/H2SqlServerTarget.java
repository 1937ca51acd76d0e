package dev.tideline.consumer.engine.h2;

import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.consumer.engine.Trigger;
import dev.tideline.consumer.engine.TriggerSwitch;
import dev.tideline.consumer.engine.sqlserver.SqlServerDdl;
import dev.tideline.consumer.engine.sqlserver.SqlServerTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** H2 lacks bulk copy, UPDATE with FROM, IDENTITY_INSERT and partitions. */
public final class H2SqlServerTarget extends SqlServerTarget {
    public H2SqlServerTarget(Dialect dialect) {
        super(dialect, new SqlServerDdl(dialect) {
            @Override
            protected List<String> partitioned(String create, TableDesign design, Partitioning partitioning) {
                super.partitioned(create, design, partitioning);
                return List.of(create);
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
    public void insert(
            Connection connection, String table, List<Field> columns, boolean identity, List<@Nullable String[]> rows)
            throws SQLException {
        insertStatement(table, columns).run(connection, rows);
    }

    @Override
    protected List<String> update(Merge merge) {
        String assignments = assignments(merge, "");
        return assignments.isEmpty()
                ? List.of()
                : List.of("MERGE INTO %s d USING %s s ON (%s)\nWHEN MATCHED THEN UPDATE SET %s"
                        .formatted(dialect.quote(merge.destination()), merge.staging(), on(merge, "d"), assignments));
    }

    @Override
    protected List<String> identityInsert(String table, String state) {
        return List.of();
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        return H2Tables.triggers(connection, table);
    }

    @Override
    public Optional<TriggerSwitch> triggerSwitch(TableName table, List<Trigger> triggers) {
        return Optional.empty();
    }
}
