package dev.tideline.consumer.layout;

import dev.tideline.common.config.IndexSpec;
import dev.tideline.common.config.Mode;
import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogColumn.Origin;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.model.Column;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Names;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.consumer.engine.TableDesign;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Designs the tables that Tideline creates for one schema of a route. */
record Designer(Dialect dialect, Route route, TableSchema schema) {
    private static final ColumnType MOMENT = ColumnType.of(Kind.TIMESTAMP, "timestamp", ColumnType.OPEN, 3);

    /** The name that a source column has in the target, in any letter case. */
    String nameOf(Column column) {
        return route.settings().rename().getOrDefault(column.name(), column.name());
    }

    /** Whether the target owns the column, by its name on either side. */
    boolean excludes(Column column) {
        return route.excludes(column.name()) || route.excludes(nameOf(column));
    }

    /** The column as Tideline would create it. */
    Field field(Column column) {
        Mapping mapping = mappingFor(column, column.type());
        String declared = declaredFor(column);
        if (declared != null) {
            Mapping chosen = dialect.mappingOf(declared);
            mapping = chosen == null ? mapping : chosen;
            mapping = mapping.withType(mapping.type().declaredAs(declared));
        }
        boolean emptyIsNull =
                (column.type().kind() == Kind.TEXT || column.type().kind() == Kind.BINARY)
                        && Store.storesEmptyAsNull(mapping);
        boolean nullable = column.nullable() || (emptyIsNull && !schema.key().contains(column.name()));
        return new Field(dialect.fold(nameOf(column)), mapping, nullable);
    }

    /** The type that the user chose for the column. */
    @Nullable
    String declaredFor(Column column) {
        Map<String, String> types = route.settings().types();
        return types.getOrDefault(column.name(), types.get(nameOf(column)));
    }

    Mapping mappingFor(Column column, ColumnType type) {
        return dialect.mappingFor(type, type.equals(column.type()) ? schema.engine() : "", isIndexed(column));
    }

    Field ownField(String name) {
        return new Field(dialect.fold(name), dialect.mappingFor(MOMENT, "", false), true);
    }

    TableDesign destination(TableName name) {
        List<Field> fields = new ArrayList<>(schema.columns().stream()
                .filter(column -> !excludes(column))
                .map(this::field)
                .toList());
        route.ownColumns().forEach(own -> fields.add(ownField(own)));
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            if (!seen.add(field.name())) {
                throw Pause.setUp(
                        "Two columns of %s would be named %s.".formatted(name, field.name()),
                        "Give one another name with `rename`.");
            }
        }
        List<String> key =
                schema.keyColumns().stream().map(column -> field(column).name()).toList();
        List<IndexSpec> indexes = new ArrayList<>();
        if (route.settings().mode() == Mode.HISTORY) {
            indexes.add(new IndexSpec(key, false));
        }
        route.settings()
                .indexes()
                .forEach(index -> indexes.add(new IndexSpec(
                        index.columns().stream()
                                .map(column -> spelled("indexes", column, fields))
                                .toList(),
                        index.bitmap())));
        return new TableDesign(name, fields, route.keepsVersions() ? List.of() : key, partitioning(fields), indexes);
    }

    /** What the catalog will say of a table once it has been created. */
    static CatalogTable asCreated(TableDesign design) {
        return new CatalogTable(
                design.name(),
                design.columns().stream().map(Designer::asCreated).toList(),
                design.key());
    }

    static CatalogColumn asCreated(Field field) {
        return new CatalogColumn(
                field.name(), field.type().declared(), field.mapping(), field.nullable(), Origin.GIVEN);
    }

    private @Nullable Partitioning partitioning(List<Field> fields) {
        Partitioning given = route.settings().partitionBy();
        if (given == null) {
            return null;
        }
        String column = spelled("partition-by", given.column(), fields);
        if (given instanceof Partitioning.Range range) {
            return new Partitioning.Range(column, range.lessThan(), range.defaultPartition(), range.tablespaces());
        }
        if (given instanceof Partitioning.ByList list) {
            return new Partitioning.ByList(column, list.values(), list.defaultPartition(), list.tablespaces());
        }
        return new Partitioning.Hash(column, ((Partitioning.Hash) given).count(), given.tablespaces());
    }

    private String spelled(String setting, String wanted, List<Field> fields) {
        return Names.find(wanted, schema.columns(), Column::name)
                .map(this::field)
                .or(() -> Names.find(wanted, fields, Field::name))
                .orElseThrow(() -> unknown(setting, wanted))
                .name();
    }

    Pause unknown(String setting, String column) {
        return Pause.setUp(
                "`%s` names the column %s, which %s does not have.".formatted(setting, column, schema.table()),
                "Its columns are " + String.join(", ", schema.names()) + ".");
    }

    private boolean isIndexed(Column column) {
        Partitioning partitioning = route.settings().partitionBy();
        return schema.key().contains(column.name())
                || Stream.concat(
                                route.settings().indexes().stream().flatMap(index -> index.columns().stream()),
                                Stream.ofNullable(partitioning).map(Partitioning::column))
                        .anyMatch(
                                name -> name.equalsIgnoreCase(column.name()) || name.equalsIgnoreCase(nameOf(column)));
    }
}
