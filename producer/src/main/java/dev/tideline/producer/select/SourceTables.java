package dev.tideline.producer.select;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.Problem;
import dev.tideline.common.config.Capture;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.config.TableRules;
import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.CatalogColumn;
import dev.tideline.common.db.CatalogTable;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Resolves a source's table rules against its catalog. Changes nothing, and reads the catalog anew each time. */
public final class SourceTables {
    static final String ONLY = "ONLY ";

    private static final int MOST_TABLES = 2_000;

    private final Database database;
    private final TableRules<SourceTable> configured;
    private volatile Set<TableName> listed = Set.of();
    private volatile TableRules<SourceTable> listedBy;

    public SourceTables(Database database, TableRules<SourceTable> configured) {
        this.database = database;
        this.configured = configured;
        this.listedBy = configured;
    }

    /** Every enabled table that the filter includes. A {@code --table} that matches none is a {@link Problem}. */
    public List<Resolution> resolve(TableFilter filter) throws SQLException {
        Listing listing = list(filter);
        List<Resolution> tables = new ArrayList<>(listing.missing());
        for (Listing.Entry entry : listing.entries()) {
            try {
                tables.add(describe(entry));
            } catch (Problem problem) {
                tables.add(new Resolution.Refused(entry.name(), problem));
            }
        }
        return tables;
    }

    /** The first half of {@link #resolve}: only the names. */
    public Listing list(TableFilter filter) throws SQLException {
        TableRules<SourceTable> rules = rules();
        Listing all = database.read(connection -> new Matching(database.catalog(), connection, rules).list());
        if (all.entries().size() > MOST_TABLES) {
            throw Problem.usage(
                    "source.tables matches %d tables, and a source may have %d. Match fewer, or share them out among producers with different source.name."
                            .formatted(all.entries().size(), MOST_TABLES));
        }
        List<TableName> names = new ArrayList<>();
        all.entries().forEach(entry -> names.add(entry.name()));
        listed = Set.copyOf(names);
        listedBy = rules;
        all.missing().forEach(missing -> names.add(missing.name()));
        Set<TableName> wanted = new HashSet<>(filter.select(names, name -> name));
        return new Listing(
                all.entries().stream()
                        .filter(entry -> wanted.contains(entry.name()))
                        .toList(),
                all.missing().stream()
                        .filter(missing -> wanted.contains(missing.name()))
                        .toList());
    }

    /** Whether the configuration named this table when it was last listed, whatever the filter. */
    public boolean lists(TableName table) {
        return listed.contains(table);
    }

    /** The second half, for one table. Throws a {@link Problem} if it cannot be read as it is configured. */
    public Selection describe(Listing.Entry entry) throws SQLException {
        return database.read(connection -> {
            Selection table = select(connection, entry);
            table.rows().reader().precondition().require(connection, false);
            return table;
        });
    }

    private Selection select(Connection connection, Listing.Entry entry) throws SQLException {
        String query = entry.settings().query();
        if (query != null) {
            String select = query.replaceFirst("[;\\s]+$", "") + "\n";
            CatalogTable result = new CatalogTable(entry.name(), columnsOf(connection, select), List.of());
            return new Columns(entry, result).select(database, "(" + select + ")", List.of());
        }
        CatalogTable table = database.catalog()
                .describe(connection, entry.name())
                .orElseThrow(
                        () -> Problem.usage(
                                "The source no longer has this table, or the login may not read it. Restore it, or take it out of source.tables."));
        Catalog.Inheritance inheritance = database.catalog().inheritance(connection, entry.name());
        String name = database.dialect().quote(entry.name());
        if (inheritance.mayRoute()) {
            if (Collections.disjoint(inheritance.children(), listed)) {
                return withChildren(entry, table, name);
            }
            requireListed(connection, inheritance.children());
        }
        List<Catalog.Index> indexes = entry.settings().key().isEmpty()
                ? List.of()
                : database.catalog().indexes(connection, entry.name());
        return new Columns(entry, table)
                .select(database, inheritance.children().isEmpty() ? name : ONLY + name, indexes);
    }

    /** A child that is newer than the last listing may match a wildcard, so the names are matched again first. */
    private void requireListed(Connection connection, List<TableName> children) throws SQLException {
        TableRules<SourceTable> rules = listedBy;
        List<TableName> unlisted = new ArrayList<>(children);
        unlisted.removeIf(child -> listed.contains(child)
                || !rules.settingsFor(child).map(SourceTable::enabled).orElse(true));
        if (!unlisted.isEmpty()) {
            new Matching(database.catalog(), connection, rules)
                    .list()
                    .entries()
                    .forEach(now -> unlisted.remove(now.name()));
        }
        if (!unlisted.isEmpty()) {
            throw Problem.usage(
                    "A trigger or rule may store its rows in tables that inherit from it, and source.tables lacks some of those: %s. Add them, with 'enabled: false' if their rows are not wanted, or list none of its children."
                            .formatted(
                                    unlisted.stream().map(TableName::toString).collect(joining(", "))));
        }
    }

    /** A parent that routes its rows stands for its children. No index keeps a key unique across them. */
    private Selection withChildren(Listing.Entry entry, CatalogTable table, String from) {
        if (entry.settings().capture() == Capture.CDC) {
            throw Problem.usage(
                    "A trigger or rule may store its rows in tables that inherit from it, and the log names those. List them too, or choose another 'capture'.");
        }
        Selection read = new Columns(entry, table).select(database, from, List.of());
        return new Selection(read.settings(), read.capture(), read.watermark(), read.rows(), false);
    }

    private List<CatalogColumn> columnsOf(Connection connection, String select) throws SQLException {
        try {
            return database.catalog().describeQuery(connection, select);
        } catch (SQLException e) {
            throw refusal("its 'query'", e);
        }
    }

    private TableRules<SourceTable> rules() throws SQLException {
        try {
            return database.complete(configured);
        } catch (SQLException e) {
            throw refusal("the query of source.tables-from", e);
        }
    }

    private Problem refusal(String what, SQLException error) throws SQLException {
        Failure failure = database.classify(error);
        if (failure.isPassing() || failure == Failure.LOGIN) {
            throw error;
        }
        return Problem.usage("The source refused %s: %s. Correct the query.".formatted(what, Sql.message(error)));
    }
}
