package dev.tideline.consumer.destination;

import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TargetTable;
import dev.tideline.common.db.Database;
import dev.tideline.common.model.TableName;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.engine.TargetEngines;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Stage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a destination must be like before anything is written to it. */
public final class Preconditions {
    private Preconditions() {}

    /** Throws {@link Pause} if one does not hold. Changes nothing. */
    public static void require(Database database, Layout layout) throws SQLException {
        TargetEngine engine = TargetEngines.of(database.dialect());
        TargetTable settings = layout.route().settings();
        if (settings.mode() != Mode.APPEND) {
            database.read(connection -> {
                layout.requireVisible(connection, database.dialect(), false);
                return true;
            });
        }
        List<TableName> transactional = new ArrayList<>();
        // A merge may write a row again, and leave it written, with no harm.
        if (settings.mode() != Mode.MERGE || settings.upsertSql() != null) {
            transactional.add(layout.destination());
        }
        if (layout.stage() instanceof Stage.Users staging) {
            transactional.add(staging.name());
        }
        for (TableName table : transactional) {
            Optional<String> fix = database.read(connection -> engine.toRollBack(connection, table));
            if (fix.isPresent()) {
                throw Pause.setUp(
                        "%s cannot roll back, so a failed attempt would leave its rows behind.".formatted(table),
                        Pause.run(List.of(fix.get())));
            }
        }
    }
}
