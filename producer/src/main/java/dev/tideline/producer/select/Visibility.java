package dev.tideline.producer.select;

import dev.tideline.common.config.HiddenRows;
import dev.tideline.common.db.Field;
import dev.tideline.common.db.Hidden;
import dev.tideline.common.db.RowSecurity;
import dev.tideline.common.db.TableReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Stops a read of a table that is under row security or masking, since a hidden row would be taken for a deleted one. */
record Visibility(RowSecurity security, Listing.Entry entry, TableReader reader) implements TableReader.Precondition {
    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bselect\\b");

    static TableReader.Precondition of(Listing.Entry entry, TableReader reader) {
        RowSecurity security = reader.dialect().catalog().rowSecurity();
        return security.equals(RowSecurity.NONE) || entry.settings().hiddenRows() == HiddenRows.ACCEPT
                ? NONE
                : new Visibility(security, entry, reader);
    }

    @Override
    public void require(Connection connection, boolean atEnd) throws SQLException {
        boolean isQuery = entry.settings().query() != null;
        if (!isQuery) {
            List<String> columns = reader.fields().stream().map(Field::name).toList();
            refuse(security.ofTable(connection, entry.name(), columns, false));
        }
        if (isQuery || SUBQUERY.matcher(reader.filter().sql()).find()) {
            refuse(security.ofQuery(
                    connection,
                    "SELECT 1 FROM " + reader.from() + " t" + reader.filter().clause()));
        }
        if (atEnd && !isQuery) {
            Field counted = (reader.key().isEmpty() ? reader.fields() : reader.keyFields()).get(0);
            refuse(security.byCounting(connection, entry.name(), counted.name()));
        }
    }

    private static void refuse(Optional<Hidden> hidden) {
        if (hidden.isPresent()) {
            throw new RowsHidden(hidden.get());
        }
    }
}
