package dev.tideline.cli.check;

import static dev.tideline.cli.check.Finding.Level.ERROR;
import static dev.tideline.cli.check.Finding.Level.NOTE;
import static dev.tideline.cli.check.Finding.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.SourceConfig;
import dev.tideline.common.config.Sweep;
import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.producer.cdc.ChangeLogs;
import dev.tideline.producer.cdc.log.Need;
import dev.tideline.producer.engine.SourceEngine;
import dev.tideline.producer.engine.SourceEngines;
import dev.tideline.producer.select.Resolution;
import dev.tideline.producer.select.Selection;
import dev.tideline.producer.select.SourceTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Whether the source can be read as it is configured, and what its polls would miss. */
final class SourceChecks {
    private final Database database;
    private final SourceConfig config;
    private final Rights rights;
    private final SourceTables sourceTables;

    SourceChecks(Database database, SourceConfig config) {
        this.database = database;
        this.config = config;
        this.sourceTables = new SourceTables(database, config.tables());
        this.rights = new Rights(database);
    }

    /** Returns the tables that were found. */
    List<Selection> run(Checklist list, String pipeline, TableFilter filter) {
        List<Selection> tables = new ArrayList<>();
        list.check("source tables", () -> resolve(filter, tables));
        List<Selection> polled = tables.stream()
                .filter(table -> table.capture() == Capture.WATERMARK)
                .toList();
        list.each("source rights", tables, Selection::name, this::readable);
        list.check("row security", this::policiesSeen);
        list.each("row security", tables, Selection::name, this::allVisible);
        list.each("source keys", tables, Selection::name, this::keyed);
        List<Selection> parents =
                tables.stream().filter(Selection::excludesChildren).toList();
        list.each("child tables", parents, Selection::name, this::childrenListed);
        list.each("watermark indexes", polled, Selection::name, this::watermarkIndexed);
        list.each("deletes", tables, Selection::name, SourceChecks::deletesSeen);
        if (!polled.isEmpty()) {
            list.check("open transactions", this::transactionsSeen);
        }
        if (tables.stream().anyMatch(table -> table.capture() == Capture.CDC)) {
            list.check("change data capture", () -> findings(ChangeLogs.advise(pipeline, config, database, tables)));
        }
        return tables;
    }

    private static List<Finding> findings(ChangeLogs.Advice advice) {
        return Stream.concat(
                        advice.precautions().stream().map(need -> finding(WARNING, need)),
                        advice.needs().stream().map(need -> finding(ERROR, need)))
                .toList();
    }

    private static Finding finding(Finding.Level level, Need need) {
        return level.about(
                need.table(),
                need.finding(),
                need.statements().stream()
                        .map(sql -> sql.endsWith(";") ? sql : sql + ";")
                        .toList());
    }

    private List<Finding> resolve(TableFilter filter, List<Selection> tables) throws SQLException {
        List<Finding> findings = new ArrayList<>();
        for (Resolution table : sourceTables.resolve(filter)) {
            if (table instanceof Resolution.Refused refused) {
                findings.add(ERROR.about(
                        table.name(), String.valueOf(refused.problem().getMessage())));
            } else if (table instanceof Selection selection) {
                tables.add(selection);
            }
        }
        return findings;
    }

    /** With the table's own columns and {@code where}, so that a mistake in that shows too. */
    private List<Finding> readable(Selection table) throws SQLException {
        TableReader reader = table.rows().reader();
        return rights.allow(List.of(reader.select(reader.filter().and(Condition.written("1 = 0")))))
                ? List.of()
                : List.of(ERROR.about(
                        table.name(), "The login may not read it.", rights.grant(List.of("SELECT"), table.name())));
    }

    private List<Finding> policiesSeen() throws SQLException {
        return database.read(database.catalog().rowSecurity()::grantToSeePolicies).stream()
                .map(grant -> NOTE.about(
                        null,
                        "The catalog does not show this login every security policy and mask. If the source uses them, let it see them.",
                        grant + ";"))
                .toList();
    }

    /** Also by the means that are too slow for each read. It throws what it finds. */
    private List<Finding> allVisible(Selection table) throws SQLException {
        return !readable(table).isEmpty()
                ? List.of()
                : database.read(connection -> {
                    table.rows().reader().precondition().require(connection, true);
                    return List.of();
                });
    }

    private List<Finding> keyed(Selection table) {
        List<String> key = table.rows().schema().key();
        if (key.isEmpty()) {
            return List.of(NOTE.about(
                    table.name(),
                    "It has no key, so it is compared in full, and only the modes overwrite and append can load it. Name a key if it has one.",
                    "key: [COLUMN]"));
        }
        if (table.uniqueKey() || table.settings().query() != null) {
            return List.of();
        }
        return List.of(WARNING.about(
                table.name(),
                "Its key may repeat or be NULL. A repeat stops the table, and its first load cannot resume. Make the key's columns NOT NULL and unique.",
                Indexes.create(database.dialect(), table.name(), key, true)));
    }

    private List<Finding> childrenListed(Selection parent) throws SQLException {
        List<String> unlisted =
                database
                        .read(connection -> database.catalog().inheritance(connection, parent.name()))
                        .children()
                        .stream()
                        .filter(child -> !sourceTables.lists(child))
                        .map(TableName::toString)
                        .toList();
        return unlisted.isEmpty()
                ? List.of()
                : List.of(NOTE.about(
                        parent.name(),
                        "Only its own rows are copied. To copy those of %s too, add them to source.tables."
                                .formatted(String.join(", ", unlisted))));
    }

    private List<Finding> watermarkIndexed(Selection table) throws SQLException {
        List<String> column = List.of(requireNonNull(table.watermark()).name());
        return table.settings().query() != null || Indexes.lead(database, table.name(), column)
                ? List.of()
                : List.of(WARNING.about(
                        table.name(),
                        "No index starts with %s, so each poll reads the whole table.".formatted(column.get(0)),
                        Indexes.create(database.dialect(), table.name(), column, false)));
    }

    private static List<Finding> deletesSeen(Selection table) {
        List<Finding> findings = new ArrayList<>();
        if (table.settings().start() != null && table.watermark() != null) {
            findings.add(
                    WARNING.about(
                            table.name(),
                            "Rows from before `start` are never published, so their deletes cannot be seen. Remove `start`, or run `tideline verify --repair` now and then."));
        }
        if (table.settings().sweep() instanceof Sweep.Never && table.capture() == Capture.WATERMARK) {
            findings.add(WARNING.about(
                    table.name(),
                    "With no sweep, deletes and updates that leave the watermark alone arrive only with --full.",
                    "sweep: auto"));
        }
        return findings;
    }

    private List<Finding> transactionsSeen() throws SQLException {
        SourceEngine engine = SourceEngines.of(database.dialect());
        if (database.read(engine::activity).open() != null) {
            return List.of();
        }
        List<String> grant = engine.grantToSeeTransactions(rights.user()).stream()
                .map(sql -> sql + ";")
                .toList();
        return List.of((grant.isEmpty() ? NOTE : WARNING)
                .about(
                        null,
                        "The login cannot see open transactions, so a row that commits very late arrives only with the next sweep.",
                        grant));
    }
}
