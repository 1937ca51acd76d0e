package dev.tideline.consumer.engine;

import dev.tideline.common.Problem;
import dev.tideline.common.config.IndexSpec;
import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import java.util.ArrayList;
import java.util.List;

/** DDL as the SQL standard writes it, with a hook for each place where an engine differs. */
public class StandardDdl implements Ddl {
    protected final Dialect dialect;

    public StandardDdl(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public List<String> create(TableDesign design) {
        boolean primary = design.columns().stream()
                .noneMatch(column -> column.nullable() && design.key().contains(column.name()));
        List<String> lines =
                new ArrayList<>(design.columns().stream().map(this::definition).toList());
        if (primary && !design.key().isEmpty()) {
            lines.add("PRIMARY KEY (" + dialect.quote(design.key()) + ")");
        }
        String table = "CREATE TABLE " + dialect.quote(design.name()) + " (\n  " + String.join(",\n  ", lines) + "\n)"
                + tableOptions();
        Partitioning partitioning = design.partitioning();
        List<String> statements =
                new ArrayList<>(partitioning == null ? List.of(table) : partitioned(table, design, partitioning));
        if (!primary) {
            statements.add(index("UNIQUE INDEX", design, design.key()));
        }
        for (IndexSpec index : design.indexes()) {
            if (index.bitmap() || !index.columns().equals(design.key())) {
                statements.add(
                        index.bitmap()
                                ? bitmapIndex(design, index.columns())
                                : index("INDEX", design, index.columns()));
            }
        }
        return statements;
    }

    @Override
    public String addColumn(TableName table, Field column) {
        return alter(table) + "ADD " + typed(column);
    }

    @Override
    public List<String> widen(TableName table, Field column, ColumnType wider) {
        return List.of(alterColumn(table, column) + "SET DATA TYPE " + wider.declared());
    }

    @Override
    public String allowNull(TableName table, Field column) {
        return alterColumn(table, column) + "DROP NOT NULL";
    }

    /** The statements that create a partitioned table, given the one that would create it plain. */
    protected List<String> partitioned(String create, TableDesign design, Partitioning partitioning) {
        throw refusal(
                design,
                "Tideline does not partition " + dialect.name()
                        + " tables. Remove partition-by, or create the table yourself");
    }

    /** What follows the list of columns. */
    protected String tableOptions() {
        return "";
    }

    protected String bitmapIndex(TableDesign design, List<String> columns) {
        throw refusal(design, "only Oracle has bitmap indexes. Remove type: bitmap from indexes");
    }

    protected String index(String kind, TableDesign design, List<String> columns) {
        String name = design.name().name() + "_" + Names.hash(kind + columns) + "_ix";
        return "CREATE %s %s ON %s (%s)"
                .formatted(
                        kind,
                        indexName(design.name(), dialect.fold(name)),
                        dialect.quote(design.name()),
                        dialect.quote(columns));
    }

    protected String indexName(TableName table, String name) {
        return dialect.quote(name);
    }

    protected String definition(Field column) {
        return typed(column) + (column.nullable() ? "" : " NOT NULL");
    }

    protected final String typed(Field column) {
        return dialect.quote(column.name()) + " " + column.type().declared();
    }

    protected final String alter(TableName table) {
        return "ALTER TABLE " + dialect.quote(table) + " ";
    }

    protected final String alterColumn(TableName table, Field column) {
        return alter(table) + "ALTER COLUMN " + dialect.quote(column.name()) + " ";
    }

    /** For engines that can enforce a key only within one partition. */
    protected final void requireInKey(TableDesign design, Partitioning partitioning) {
        if (!design.key().isEmpty() && !design.key().contains(partitioning.column())) {
            throw refusal(
                    design,
                    "%s partitions only by a column of the key, and %s is not among %s. Change partition-by"
                            .formatted(dialect.name(), partitioning.column(), String.join(", ", design.key())));
        }
    }

    protected static Problem refusal(TableDesign design, String reason) {
        return Problem.usage("Cannot create " + design.name() + ": " + reason + ".");
    }
}
