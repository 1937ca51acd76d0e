package dev.tideline.consumer.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Partition;
import dev.tideline.consumer.engine.StandardDdl;
import dev.tideline.consumer.engine.TableDesign;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The DDL of MySQL and MariaDB. */
final class MySqlDdl extends StandardDdl {
    /** A row's VARCHAR columns may declare 65,535 bytes between them, less its other columns. */
    private static final int ROW_BYTES = 60_000;

    /** A server's default storage engine may be one that cannot roll back. */
    static final String TRANSACTIONAL = " ENGINE=InnoDB";

    MySqlDdl(Dialect dialect) {
        super(dialect);
    }

    /** Where the row would be too wide, its widest columns become large objects. */
    @Override
    public List<String> create(TableDesign design) {
        Set<String> indexed = new HashSet<>(design.key());
        design.indexes().forEach(index -> indexed.addAll(index.columns()));
        List<Field> columns = new ArrayList<>(design.columns());
        int bytes = columns.stream().mapToInt(MySqlDdl::inlineBytes).sum();
        for (Field column : columns.stream()
                .sorted(Comparator.comparingInt(MySqlDdl::inlineBytes).reversed())
                .toList()) {
            if (bytes > ROW_BYTES && !indexed.contains(column.name())) {
                Mapping large = dialect.mappingFor(ColumnType.of(column.type().kind(), ""), "", false);
                columns.set(columns.indexOf(column), new Field(column.name(), large, column.nullable()));
                bytes -= inlineBytes(column);
            }
        }
        return super.create(
                new TableDesign(design.name(), columns, design.key(), design.partitioning(), design.indexes()));
    }

    @Override
    public List<String> widen(TableName table, Field column, ColumnType wider) {
        return List.of(modify(table, new Field(column.name(), column.mapping().withType(wider), column.nullable())));
    }

    @Override
    public String allowNull(TableName table, Field column) {
        return modify(table, new Field(column.name(), column.mapping(), true));
    }

    /** MODIFY restates the whole column, and a clock that sets it must have as many digits as it has. */
    private String modify(TableName table, Field column) {
        String attributes = column.mapping().attributes();
        Kind kind = column.type().kind();
        if (kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_TZ) {
            attributes = attributes.replaceAll(
                    "(?i)( DEFAULT| on update) current_timestamp(\\(\\d?\\))?",
                    "$1 current_timestamp(" + column.type().scale() + ")");
        }
        return alter(table) + "MODIFY " + definition(column) + attributes;
    }

    @Override
    protected String tableOptions() {
        return TRANSACTIONAL;
    }

    @Override
    protected String definition(Field column) {
        return typed(column) + (column.nullable() ? " NULL" : " NOT NULL");
    }

    @Override
    protected List<String> partitioned(String create, TableDesign design, Partitioning partitioning) {
        requireInKey(design, partitioning);
        if (!partitioning.tablespaces().isEmpty()) {
            throw refusal(
                    design, "MySQL keeps each partition in a file of its own. Remove tablespaces from partition-by");
        }
        String column = dialect.quote(partitioning.column());
        if (partitioning instanceof Partitioning.Hash hash) {
            return List.of(create + " PARTITION BY KEY (" + column + ") PARTITIONS " + hash.count());
        }
        Kind kind = Partition.column(design, partitioning).type().kind();
        List<String> partitions = new ArrayList<>();
        for (Partition partition : Partition.of(design, partitioning)) {
            String values = partition.values().stream()
                    .map(value -> kind.isNumber() ? value : Partition.quoted(value.replace("\\", "\\\\")))
                    .collect(joining(", "));
            partitions.add("PARTITION " + dialect.quote(partition.name())
                    + (partitioning instanceof Partitioning.Range
                            ? " VALUES LESS THAN (" + (values.isEmpty() ? "MAXVALUE" : values) + ")"
                            : values.isEmpty() ? " DEFAULT" : " VALUES IN (" + values + ")"));
        }
        return List.of("%s PARTITION BY %s COLUMNS (%s) (\n  %s\n)"
                .formatted(create, Partition.method(partitioning), column, String.join(",\n  ", partitions)));
    }

    private static int inlineBytes(Field column) {
        ColumnType type = column.type();
        return type.has(Trait.LOB)
                ? 0
                : type.kind() == Kind.TEXT ? 4 * type.size() : type.kind() == Kind.BINARY ? type.size() : 0;
    }
}
