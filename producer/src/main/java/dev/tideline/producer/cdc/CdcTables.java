package dev.tideline.producer.cdc;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.config.TableRules;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.producer.select.Listing;
import dev.tideline.producer.select.SourceTables;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/**
 * Which tables a source is configured to read from the log, whatever {@code --table} says.
 *
 * @param listed those that the source has now
 * @param others the tables that it has, and reads in another way
 */
record CdcTables(Set<TableName> listed, Set<TableName> others, TableRules<SourceTable> rules) {
    static CdcTables read(SourceTables tables, TableRules<SourceTable> rules) throws SQLException {
        Set<TableName> listed = new HashSet<>();
        Set<TableName> others = new HashSet<>();
        for (Listing.Entry entry : tables.list(TableFilter.ALL).entries()) {
            (entry.settings().capture() == Capture.CDC ? listed : others).add(entry.name());
        }
        return new CdcTables(listed, others, rules);
    }

    /** Whether a table that was followed may come back: it can be renamed, hidden or out of tables-from for a moment. */
    boolean isMissing(TableName table) {
        return !listed.contains(table)
                && !others.contains(table)
                && (rules.query() != null
                        || rules.settingsFor(table)
                                .filter(settings -> settings.enabled() && settings.capture() == Capture.CDC)
                                .isPresent());
    }
}
