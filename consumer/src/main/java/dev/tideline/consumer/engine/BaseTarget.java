package dev.tideline.consumer.engine;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the engines' statements share. The destination is {@code d} and staging is {@code s}. */
public abstract class BaseTarget implements TargetEngine {
    protected final Dialect dialect;
    private final Ddl ddl;

    protected BaseTarget(Dialect dialect, Ddl ddl) {
        this.dialect = dialect;
        this.ddl = ddl;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Ddl ddl() {
        return ddl;
    }

    @Override
    public void insert(
            Connection connection, String table, List<Field> columns, boolean identity, List<@Nullable String[]> rows)
            throws SQLException {
        insertStatement(table, columns).run(connection, rows);
    }

    @Override
    public String insertSql(String table, List<Field> columns) {
        return insertStatement(table, columns).sql();
    }

    /** Large objects come last, as Oracle needs. */
    protected RowStatement insertStatement(String table, List<Field> columns) {
        List<Integer> order = IntStream.range(0, columns.size())
                .boxed()
                .sorted(Comparator.comparing(i -> columns.get(i).type().has(Trait.LOB)))
                .toList();
        return RowStatement.of(
                "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table,
                                names(order.stream().map(columns::get).toList()),
                                order.stream().map(RowStatement::slot).collect(joining(", "))),
                columns);
    }

    protected final String stagingName(TableName destination, List<Field> columns) {
        return dialect.fold("tideline_stage_" + Names.hash(destination + definitions(columns, "")));
    }

    protected final String definitions(List<Field> columns, String suffix) {
        return columns.stream()
                .map(column ->
                        dialect.quote(column.name()) + " " + column.type().declared() + suffix)
                .collect(joining(", "));
    }

    protected final String names(List<Field> columns) {
        return dialect.quote(columns.stream().map(Field::name).toList());
    }

    /** A staged value, as its destination column's type. */
    protected String staged(Field column) {
        return "s." + dialect.quote(column.name());
    }

    protected final String staged(List<Field> columns) {
        return columns.stream().map(this::staged).collect(joining(", "));
    }

    /** Holds for a row of the destination and its row in staging. */
    protected final String on(Merge merge, String destination) {
        return merge.key().stream()
                .map(field -> {
                    String column = destination + "." + dialect.quote(field.name());
                    String value = staged(field);
                    return orBothNull(
                            field,
                            respelled(merge, field) ? column + " = " + value : sameValue(field, column, value),
                            column,
                            value);
                })
                .collect(joining(" AND "));
    }

    protected static String orBothNull(Field field, String same, String column, String value) {
        return field.nullable() ? "(%s OR (%s IS NULL AND %s IS NULL))".formatted(same, column, value) : same;
    }

    /** Whether a key column may match under another spelling, and so has to be updated. */
    protected boolean respelled(Merge merge, Field key) {
        return merge.caseless().contains(key.name()) && key.type().has(Trait.IGNORES_CASE);
    }

    /** An update's SET list; empty if there is nothing to update. */
    protected final String assignments(Merge merge, String prefix) {
        return Stream.concat(
                        updated(merge).stream()
                                .map(column -> prefix + dialect.quote(column.name()) + " = " + staged(column)),
                        merge.cleared().stream().map(name -> prefix + dialect.quote(name) + " = NULL"))
                .collect(joining(", "));
    }

    protected final List<Field> updated(Merge merge) {
        List<String> key = merge.key().stream().map(Field::name).toList();
        return merge.columns().stream()
                .filter(column -> !column.name().equals(merge.identity())
                        && (!key.contains(column.name()) || respelled(merge, column)))
                .toList();
    }

    /** @param overriding what stands before VALUES */
    protected final String mergeStatement(Merge merge, String prefix, String overriding) {
        String assignments = assignments(merge, prefix);
        return "MERGE INTO %s d USING %s s ON (%s)"
                        .formatted(dialect.only(merge.destination()), merge.staging(), on(merge, "d"))
                + (assignments.isEmpty() ? "" : "\nWHEN MATCHED THEN UPDATE SET " + assignments)
                + "\nWHEN NOT MATCHED THEN INSERT (%s) %sVALUES (%s)"
                        .formatted(names(merge.columns()), overriding, staged(merge.columns()));
    }

    protected final String insertMissing(Merge merge) {
        return "INSERT INTO %1$s (%2$s) SELECT %3$s FROM %4$s s\nWHERE NOT EXISTS (SELECT 1 FROM %1$s d WHERE %5$s)"
                .formatted(
                        dialect.quote(merge.destination()),
                        names(merge.columns()),
                        staged(merge.columns()),
                        merge.staging(),
                        on(merge, "d"));
    }
}
