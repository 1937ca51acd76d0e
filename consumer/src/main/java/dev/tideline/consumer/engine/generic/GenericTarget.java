package dev.tideline.consumer.engine.generic;

import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.BaseTarget;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.RowStatement;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.StandardDdl;
import dev.tideline.consumer.engine.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Neither MERGE nor an update with a join is everywhere, so staged rows are read back and updated by key in a batch.
 * Staging is an ordinary table that is empty at each commit.
 */
public final class GenericTarget extends BaseTarget {
    public GenericTarget(Dialect dialect) {
        super(dialect, new StandardDdl(dialect));
    }

    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        TableName name = destination.sibling(stagingName(destination, columns));
        String table = dialect.quote(name);
        return new Staging(
                table,
                name,
                List.of("CREATE TABLE " + table + " (" + definitions(columns, "") + ")"),
                "DELETE FROM " + table);
    }

    /** Standard SQL has no lock on a table. This takes whatever lock the engine needs for writing to it. */
    @Override
    public String lock(TableName table) {
        return "DELETE FROM " + dialect.quote(table) + " WHERE 1 = 0";
    }

    @Override
    public List<String> merge(Merge merge) {
        return Stream.concat(update(merge).map(RowStatement::sql).stream(), Stream.of(insertMissing(merge)))
                .toList();
    }

    @Override
    public void run(Connection connection, Merge merge) throws SQLException {
        Optional<RowStatement> update = update(merge);
        if (update.isPresent()) {
            List<@Nullable String[]> rows = new ArrayList<>();
            new TableReader(dialect, merge.staging(), update.get().fields(), List.of(), Condition.ALWAYS)
                    .scan(connection, Condition.ALWAYS, rows::add);
            update.get().run(connection, rows);
        }
        Sql.execute(connection, insertMissing(merge));
    }

    @Override
    public String sameValue(Field field, String column, String value) {
        return column + " = " + value;
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) {
        return List.of();
    }

    /** JDBC has no way to ask. */
    @Override
    public boolean listsAllTriggers(Connection connection, TableName table) {
        return false;
    }

    private Optional<RowStatement> update(Merge merge) {
        List<Field> fields = new ArrayList<>(merge.key());
        List<String> assignments = new ArrayList<>();
        for (Field column : updated(merge)) {
            assignments.add(dialect.quote(column.name()) + " = " + RowStatement.slot(fields.size()));
            fields.add(column);
        }
        merge.cleared().forEach(name -> assignments.add(dialect.quote(name) + " = NULL"));
        return assignments.isEmpty()
                ? Optional.empty()
                : Optional.of(RowStatement.of(
                        "UPDATE %s SET %s WHERE %s"
                                .formatted(
                                        dialect.quote(merge.destination()),
                                        String.join(", ", assignments),
                                        matching(merge.key())),
                        fields));
    }
}
