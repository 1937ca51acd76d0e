package dev.tideline.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.config.IndexSpec;
import dev.tideline.common.config.Partitioning;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.QueriedCatalog;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.db.oracle.OracleDialect;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.Merge;
import dev.tideline.consumer.engine.Staging;
import dev.tideline.consumer.engine.TableDesign;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.engine.oracle.OracleTarget;
import dev.tideline.producer.engine.SourceEngines;
import dev.tideline.producer.engine.oracle.OracleSource;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the statements for Oracle that H2 never sees, and those that it ran but Oracle would refuse. */
class OracleGrammarTest {
    private static final TableName TABLE = TableName.of("MY_SCHEMA", "T".repeat(128));
    private final Dialect dialect = new OracleDialect();
    private final TargetEngine target = TargetEngines.of(dialect);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 FROM t LIMIT 1",
                "CREATE TABLE t (v VARCHAR2(5000 CHAR))",
                "MERGE INTO t d USING u s ON (d.\"K\" = s.\"K\") WHEN MATCHED THEN UPDATE SET d.\"K\" = 1 WHEN NOT MATCHED THEN INSERT (k) VALUES (1)"
            })
    void theCheckFindsWhatOracleRefuses(String sql) {
        assertThat(OracleGrammar.faults(sql)).isNotEmpty();
    }

    @Test
    void everyTypeIsCreatedReadAndWritten() throws IOException {
        Map<String, Mapping> types = new TreeMap<>();
        for (String table : List.of("own-types.txt", "carried-types.txt")) {
            for (TypeCase line : TypeCase.read(table)) {
                if (!line.cell(0).equals("generic")) {
                    Mapping source = Site.dialect(line.cell(0)).mappingOf(line.cell(1));
                    Stream.of(
                                    dialect.mappingFor(source.type(), line.cell(0), false),
                                    dialect.mappingFor(source.type(), line.cell(0), true))
                            .forEach(created -> types.put(created.type().declared(), created));
                    assertThat(dialect.mappingFor(source.type(), line.cell(0), true)
                                    .type()
                                    .has(Trait.LOB))
                            .isFalse();
                    if (line.cell(0).equals("oracle")) {
                        types.put(line.cell(1), source);
                    }
                }
            }
        }
        List<Field> fields = new ArrayList<>();
        types.values().forEach(type -> fields.add(new Field("C" + fields.size(), type, fields.size() % 2 == 0)));
        Staging staging = target.staging(TABLE, fields);
        List<String> statements = new ArrayList<>(staging.create());
        statements.addAll(target.ddl().create(new TableDesign(TABLE, fields, List.of("C1"), null, List.of())));
        statements.add(target.insertSql(staging.table(), fields));
        statements.add(staging.clear());
        statements.add(dialect.limit(
                new TableReader(dialect, dialect.quote(TABLE), fields, List.of(), Condition.ALWAYS)
                                .select(Condition.ALWAYS)
                        + " ORDER BY t.\"C1\"",
                10));
        assertValid(statements);
    }

    @Test
    void everyShapeOfMergeDeleteAndDdl() {
        Field id = field("ID", "NUMBER(10)", false);
        Field day = field("DAY", "DATE", false);
        Field code = field("CODE", "CHAR(4 CHAR)", true);
        Field caseless = new Field("CODE", code.mapping().withType(code.type().with(Trait.IGNORES_CASE)), false);
        List<String> statements = new ArrayList<>(List.of(
                target.lock(TABLE),
                target.ddl().addColumn(TABLE, code),
                target.ddl().allowNull(TABLE, day)));
        statements.addAll(
                target.ddl().widen(TABLE, id, field("ID", "NUMBER(19)", false).type()));
        for (List<Field> key : List.of(List.of(id), List.of(id, caseless), List.of(id, day, code))) {
            statements.addAll(target.merge(new Merge(
                    TABLE,
                    "\"S\"",
                    List.of(id, day, code),
                    key,
                    Set.of("CODE"),
                    null,
                    key.size() == 1 ? List.of("DELETED_AT") : List.of())));
            statements.add(target.deleteSql(TABLE, key).sql());
        }
        List<String> spaces = List.of("a", "b");
        for (Partitioning by : List.of(
                new Partitioning.Hash("ID", 3, spaces),
                new Partitioning.Range("DAY", Map.of("p1", "2027-01-01"), "rest", spaces),
                new Partitioning.Range("ID", Map.of("p1", "100"), null, List.of()),
                new Partitioning.ByList("CODE", Map.of("west", List.of("CA", "O'R")), "rest", spaces))) {
            statements.addAll(target.ddl()
                    .create(new TableDesign(
                            TABLE,
                            List.of(id, day, code),
                            List.of("ID", "CODE"),
                            by,
                            List.of(
                                    new IndexSpec(List.of("CODE"), true),
                                    new IndexSpec(List.of("DAY", "ID"), false)))));
        }
        assertValid(statements);
    }

    @Test
    void everyQueryOfTheCatalogAndTheSession() throws ReflectiveOperationException {
        List<String> statements = new ArrayList<>(
                List.of(SourceEngines.of(dialect).grantToSeeTransactions("sync").orElseThrow()));
        statements.addAll(new OracleTarget(dialect).checkDeferred());
        for (Class<?> owner : List.of(
                OracleTarget.class,
                OracleDialect.class,
                OracleSource.class,
                dialect.catalog().getClass())) {
            for (var constant : owner.getDeclaredFields()) {
                constant.setAccessible(true);
                Object value = java.lang.reflect.Modifier.isStatic(constant.getModifiers()) ? constant.get(null) : null;
                if (value instanceof String sql) {
                    // The grammar knows no number as the value of a session's parameter.
                    statements.add(sql.replaceFirst("(DDL_LOCK_TIMEOUT = )(\\d+)", "$1'$2'"));
                } else if (value instanceof QueriedCatalog.Queries all) {
                    statements.addAll(List.of(
                            all.identity(),
                            all.defaultSchema(),
                            all.tables(),
                            all.columns(),
                            all.indexes(),
                            all.foreignKeys(),
                            all.rows()));
                }
            }
        }
        assertThat(statements).hasSizeGreaterThan(12);
        assertValid(statements);
    }

    /** H2 records what it is sent, which covers the statements that no engine class builds. */
    @Test
    void everyStatementOfAPipelineInEachMode() {
        try (Scenario scenario = Scenario.between(Engine.H2_ORACLE, Engine.H2_ORACLE)) {
            Map<String, String> modes = Map.of(
                    "A",
                    "mode: merge",
                    "B",
                    "mode: append",
                    "C",
                    "mode: history",
                    "D",
                    "mode: overwrite",
                    "E",
                    "mode: insert-overwrite, overwrite-by: [name]",
                    "F",
                    "deletes: mark");
            StringBuilder tables = new StringBuilder("tables:\n");
            modes.forEach((table, mode) -> {
                scenario.source()
                        .execute(
                                "CREATE TABLE %s (id NUMBER(9), part NUMBER(9), name VARCHAR2(9), seen DATE, PRIMARY KEY (id, part))"
                                        .formatted(table),
                                "INSERT INTO %s SELECT x, 1, 'a', DATE '2020-01-01' FROM SYSTEM_RANGE(1, 3)"
                                        .formatted(table));
                tables.append("  APP.%s: {%s}\n".formatted(table, mode));
            });
            scenario.configure("watermark: seen\ntables:\n  APP.*: {}", tables.toString());
            List<TestDatabase> both = List.of(scenario.source(), scenario.target());
            both.forEach(
                    database -> database.execute("SET QUERY_STATISTICS_MAX_ENTRIES 5000", "SET QUERY_STATISTICS TRUE"));
            scenario.sync();
            scenario.target()
                    .execute(
                            "CREATE TABLE child (id NUMBER(9), part NUMBER(9), FOREIGN KEY (id, part) REFERENCES A ON DELETE CASCADE)",
                            "ALTER TABLE A ADD FOREIGN KEY (id, part) REFERENCES A ON DELETE CASCADE");
            modes.keySet()
                    .forEach(table -> scenario.source()
                            .execute(
                                    "DELETE FROM " + table + " WHERE id = 1",
                                    "UPDATE " + table + " SET name = 'b' WHERE id = 2"));
            scenario.run("run", "--once", "--full").expect(0);
            scenario.run("verify", "--table", "APP.A").expect(0);
            List<String> statements = both.stream()
                    .flatMap(database ->
                            Scenario.rows(database, "SELECT SQL_STATEMENT FROM INFORMATION_SCHEMA.QUERY_STATISTICS")
                                    .stream())
                    .filter(sql -> sql.contains("\"") && !sql.matches("(?s)(CREATE LOCAL TEMPORARY|SET) .*"))
                    .toList();
            assertThat(statements)
                    .anyMatch(sql -> sql.startsWith("MERGE"))
                    .anyMatch(sql -> sql.contains("VALID_TO"))
                    .anyMatch(sql -> sql.contains("EXISTS") && sql.contains("CHILD"))
                    .anyMatch(sql -> sql.contains(" JOIN "))
                    .anyMatch(sql -> sql.contains("TIDELINE_CHECKPOINT"));
            assertValid(statements);
        }
    }

    private Field field(String name, String type, boolean nullable) {
        return new Field(name, dialect.mappingOf(type), nullable);
    }

    private static void assertValid(List<String> statements) {
        assertThat(statements.stream().flatMap(sql -> OracleGrammar.faults(sql).stream()))
                .isEmpty();
    }
}
