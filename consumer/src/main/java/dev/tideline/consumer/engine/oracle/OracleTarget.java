package dev.tideline.consumer.engine.oracle;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.BaseTarget;
import dev.tideline.consumer.engine.Ddl;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** A plain MERGE from table to table, which takes large objects as they are and never updates a column of its ON. */
public class OracleTarget extends BaseTarget {
    private static final String TRIGGERS =
            "SELECT trigger_name, trigger_body FROM all_triggers WHERE table_owner = ? AND table_name = ? AND status = 'ENABLED'";

    private static final String OWNED_OR_GRANTED =
            "SELECT 1 FROM dual WHERE USER = ? OR EXISTS (SELECT 1 FROM all_tab_privs WHERE table_schema = ? AND table_name = ?)";

    private static final String DEFERRABLE = """
            SELECT 1 FROM all_constraints k
            LEFT JOIN all_constraints f ON f.r_owner = k.owner AND f.r_constraint_name = k.constraint_name
            WHERE k.owner = ? AND k.table_name = ? AND 'DEFERRABLE' IN (k.deferrable, f.deferrable)""";

    public OracleTarget(Dialect dialect) {
        this(dialect, new OracleDdl(dialect));
    }

    protected OracleTarget(Dialect dialect, Ddl ddl) {
        super(dialect, ddl);
    }

    /** It lies in the login's own schema. TRUNCATE would commit. */
    @Override
    public Staging staging(TableName destination, List<Field> columns) {
        TableName name = TableName.of(null, stagingName(destination, columns));
        String table = dialect.quote(name);
        return new Staging(
                table,
                name,
                List.of("CREATE GLOBAL TEMPORARY TABLE " + table + " (" + definitions(columns, "")
                        + ") ON COMMIT DELETE ROWS"),
                "DELETE FROM " + table);
    }

    @Override
    public String lock(TableName table) {
        return "LOCK TABLE " + dialect.quote(table) + " IN EXCLUSIVE MODE WAIT " + Timeouts.LOCK.toSeconds();
    }

    @Override
    public List<String> merge(Merge merge) {
        return List.of(mergeStatement(merge, "d.", ""));
    }

    @Override
    public String sameValue(Field field, String column, String value) {
        return column + " = " + value
                + (field.type().has(Trait.IGNORES_CASE)
                        ? " AND NLSSORT(%s, 'NLS_SORT=BINARY') = NLSSORT(%s, 'NLS_SORT=BINARY')"
                                .formatted(column, value)
                        : "");
    }

    @Override
    protected boolean respelled(Merge merge, Field key) {
        return false;
    }

    @Override
    public List<Trigger> triggers(Connection connection, TableName table) throws SQLException {
        return Trigger.read(connection, TRIGGERS, Objects.toString(table.schema(), ""), table.name());
    }

    /** A login that writes by a privilege on any table is shown none. */
    @Override
    public boolean listsAllTriggers(Connection connection, TableName table) throws SQLException {
        String schema = Objects.toString(table.schema(), "");
        return !Sql.query(connection, OWNED_OR_GRANTED, row -> true, schema, schema, table.name())
                .isEmpty();
    }

    @Override
    public boolean hasDeferrable(Connection connection, TableName table) throws SQLException {
        return !Sql.query(connection, DEFERRABLE, row -> true, Objects.toString(table.schema(), ""), table.name())
                .isEmpty();
    }
}
