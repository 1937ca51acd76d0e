package dev.tideline.engines;

import static dev.tideline.engines.Site.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.common.config.IndexSpec;
import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Field;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Ddl;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.engines.Subject.Feature;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaContractTest extends ContractTest {
    @Test
    void awkwardNamesAreQuoted() throws SQLException {
        List<String> names = List.of("Level", "Size", "Unit Cost", "_seq", "a\"b]c`d'e?%s", "rowid");
        Table table = site.create(
                1,
                names.stream()
                        .map(name -> site.field(name, "int", name.equals("Level")))
                        .toArray(Field[]::new));
        table.merge(row("1", "2", "3", "4", "5", "6"));
        table.merge(row("1", "2", "3", "4", "5", "7"));
        assertThat(table.rows()).containsExactly("1|2|3|4|5|7");
    }

    @Test
    void namesThatAreAlikeStayApart() throws SQLException {
        List<String> names = List.of("bin_a", "binxa", "n".repeat(140) + "a", "n".repeat(140) + "b");
        for (String name : names) {
            Field id = site.field("id" + names.indexOf(name), "int", true);
            site.run(site.target
                    .ddl()
                    .create(new TableDesign(site.name(name), List.of(id), List.of(id.name()), null, List.of())));
        }
        for (String name : names) {
            Table table = new Table(site, site.name(name), 1);
            table.merge(row("1"));
            assertThat(table.described.primaryKey()).containsExactly(site.dialect.fold("id" + names.indexOf(name)));
            assertThat(table.rows()).containsExactly("1");
        }
    }

    @Test
    void theCatalogShowsTablesViewsKeysAndIndexes() throws SQLException {
        Table parent = site.create(2, "a int NOT NULL, b int NOT NULL, c int NOT NULL, PRIMARY KEY (b, a), UNIQUE (c)");
        Table child = site.create(
                1,
                "id int NOT NULL PRIMARY KEY, x int, y int, CONSTRAINT to_parent FOREIGN KEY (y, x) REFERENCES "
                        + site.dialect.quote(parent.name.name()) + " (b, a)");
        TableName view = site.freshName();
        site.login.execute("CREATE VIEW " + site.dialect.quote(view) + " AS SELECT a FROM " + parent.quoted);
        UnaryOperator<String> fold = site.dialect::fold;
        Catalog catalog = site.dialect.catalog();
        site.database.write(connection -> {
            assertThat(catalog.tables(connection, null))
                    .contains(new Catalog.Listed(parent.name, false), new Catalog.Listed(view, true));
            assertThat(catalog.describe(connection, view.sibling("absent"))).isEmpty();
            assertThat(parent.described.primaryKey()).containsExactly(fold.apply("b"), fold.apply("a"));
            assertThat(child.fields).extracting(Field::nullable).containsExactly(false, true, true);
            assertThat(catalog.indexes(connection, parent.name).stream()
                            .filter(Catalog.Index::unique)
                            .map(Catalog.Index::columns))
                    .containsOnly(parent.described.primaryKey(), List.of(fold.apply("c")));
            for (Table table : List.of(parent, child)) {
                assertThat(catalog.foreignKeys(connection, table.name))
                        .singleElement()
                        .satisfies(key -> {
                            assertThat(List.of(key.child(), key.parent())).containsExactly(child.name, parent.name);
                            assertThat(key.columns()).containsExactly(fold.apply("y"), fold.apply("x"));
                            assertThat(key.referenced()).isEqualTo(parent.described.primaryKey());
                            assertThat(List.of(key.onDelete(), key.onUpdate()))
                                    .containsOnly(Catalog.ForeignKey.Action.NO_ACTION);
                        });
            }
            assertThat(catalog.estimateRows(connection, parent.name)).isLessThan(1);
            assertThat(catalog.identity(connection)).isNotBlank().isEqualTo(catalog.identity(connection));
        });
    }

    @Test
    void pagesFollowTheDatabasesOwnOrder() throws SQLException {
        Table table = site.create(2, "k varchar(8) NOT NULL, n int NOT NULL, PRIMARY KEY (k, n)");
        table.merge(row("ant", "2"), row("ant", "1"), row("Bee", "1"), row("cat", "1"), row("_x", "1"));
        List<String[]> read = new ArrayList<>();
        site.database.write(connection -> {
            Condition after = Condition.ALWAYS;
            while (table.reader().page(connection, after, 1, read::add) == 1) {
                after = Condition.after(site.dialect, table.key, List.of(read.get(read.size() - 1)));
            }
        });
        assertThat(read.stream().map(row -> String.join("|", row)))
                .containsExactlyInAnyOrderElementsOf(table.rows())
                .hasSize(5);
    }

    @Test
    void columnsAreAddedWidenedAndMadeNullable() throws SQLException {
        Field amount = new Field(
                site.dialect.fold("amount"),
                site.field("amount", "decimal(9,2)", false).mapping(),
                false);
        Table table = site.create(1, site.field("id", "int", true), site.field("name", "nvarchar(2)", false), amount);
        table.merge(row("1", "ab", "1.25"));
        Ddl ddl = site.target.ddl();
        site.run(List.of(ddl.addColumn(table.name, site.field("tier", "int", false))));
        assertThat(new Table(site, table.name, 1).rows()).containsExactly("1|ab|1.25|null");
        site.needs(Feature.ALTER_COLUMN);
        site.run(ddl.widen(
                table.name,
                table.fields.get(1),
                site.field("name", "nvarchar(40)", false).type()));
        site.run(ddl.widen(
                table.name,
                table.fields.get(2),
                site.field("amount", "decimal(12,4)", false).type()));
        Field widened = new Table(site, table.name, 1).fields.get(2);
        assertThat(widened.nullable()).isFalse();
        site.run(List.of(ddl.allowNull(table.name, widened)));
        Table changed = new Table(site, table.name, 1);
        changed.merge(row("2", "abcdef", "1.2345", "4"), row("3", null, null, null));
        assertThat(changed.rows())
                .containsExactlyInAnyOrder("1|ab|1.2500|null", "2|abcdef|1.2345|4", "3|null|null|null");
    }

    @Test
    void partitionedTablesTakeRowsOrAreRefusedBeforehand() throws SQLException {
        site.needs(Feature.PARTITIONS);
        List<Field> columns = List.of(
                site.field("id", "int", true),
                site.field("day", "datetime2(3)", true),
                site.field("region", "nvarchar(4)", true));
        List<String> key = columns.stream().map(Field::name).toList();
        for (Partitioning by : List.of(
                new Partitioning.Range(
                        key.get(1), new TreeMap<>(Map.of("p1", "2027-01-01", "p2", "2028-01-01")), "rest", List.of()),
                new Partitioning.Hash(key.get(0), 3, List.of()),
                new Partitioning.ByList(key.get(2), Map.of("west", List.of("CA", "O'R")), "rest", List.of()))) {
            TableDesign design = new TableDesign(
                    site.freshName(), columns, key, by, List.of(new IndexSpec(List.of(key.get(2)), false)));
            if (site.dialect.name().equals("sqlserver") && !(by instanceof Partitioning.Range)) {
                assertThatThrownBy(() -> site.target.ddl().create(design)).hasMessageContaining("only by range");
                continue;
            }
            site.run(site.target.ddl().create(design));
            Table table = new Table(site, design.name(), 3);
            table.merge(row("1", "2026-06-01T00:00:00", "O'R"), row("2", "2029-06-01T00:00:00", "NY"));
            assertThat(table.rows()).hasSize(2);
        }
    }

    @Test
    void twoHundredTextColumnsFitATable() throws SQLException {
        Table table = site.create(
                1,
                IntStream.range(0, 200)
                        .mapToObj(i -> site.field("c" + i, "nvarchar(255)", i == 0))
                        .toArray(Field[]::new));
        String[] values = IntStream.range(0, 200).mapToObj(String::valueOf).toArray(String[]::new);
        table.merge(values);
        assertThat(table.rows()).containsExactly(String.join("|", values));
    }
}
