package dev.tideline.producer.select;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.model.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A table that can be read.
 *
 * @param capture {@link Capture#WATERMARK} only with a watermark and a key
 * @param watermark the configured column, if the table has it, whatever the capture
 * @param uniqueKey an index keeps the key unique and it has no NULL
 */
public record Selection(
        SourceTable settings, Capture capture, @Nullable Field watermark, SourceRows rows, boolean uniqueKey)
        implements Resolution {

    @Override
    public TableName name() {
        return rows.schema().table();
    }

    /** Whether it can be read in pages by its key, and each row be found again by its key. */
    public boolean isPageable() {
        TableReader reader = rows.reader();
        return uniqueKey
                && reader.keyFields().stream()
                        .allMatch(field -> reader.dialect().sortsAsItCompares(field.type()));
    }

    /** Whether the rows of tables that inherit from it are left out. */
    public boolean excludesChildren() {
        return rows.reader().from().startsWith(SourceTables.ONLY);
    }

    /** Whether it is known to be a table of the connection's own database. A view or query has no index, and may reach another. */
    public boolean isLocalTable() {
        return uniqueKey && name().catalog() == null;
    }
}
