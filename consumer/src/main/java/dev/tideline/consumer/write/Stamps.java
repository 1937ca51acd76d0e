package dev.tideline.consumer.write;

import dev.tideline.common.db.Field;
import dev.tideline.common.model.Canonical;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import dev.tideline.consumer.engine.RowStatement;
import dev.tideline.consumer.engine.TargetEngine;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Pause;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times that modes write beside a row: when its change was published, in UTC. */
final class Stamps {
    private Stamps() {}

    static String of(Row row, Field column) {
        Change change = row.change();
        Instant time = change == null ? Instant.now() : Instant.ofEpochMilli(change.timestamp());
        String text = Canonical.of(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        int digits = column.type().scale() == ColumnType.OPEN
                ? 3
                : Math.min(3, column.type().scale());
        return Canonical.cutFraction(text, digits) + (column.type().kind() == Kind.TIMESTAMP_TZ ? "Z" : "");
    }

    /** Sets a time in the key's row that has none yet. Takes the key's values followed by the time. */
    static RowStatement setIfNull(TargetEngine engine, Layout layout, Field column) {
        Kind kind = column.type().kind();
        if (kind != Kind.TIMESTAMP && kind != Kind.TIMESTAMP_TZ) {
            throw Pause.setUp(
                    "Column %s of %s is %s."
                            .formatted(
                                    column.name(),
                                    layout.destination(),
                                    column.type().declared()),
                    "Make it a timestamp.");
        }
        List<Field> fields = new ArrayList<>(layout.keyFields());
        fields.add(column);
        String name = engine.dialect().quote(column.name());
        return RowStatement.of(
                "UPDATE %s SET %s = %s WHERE %s AND %2$s IS NULL"
                        .formatted(
                                engine.dialect().only(layout.destination()),
                                name,
                                RowStatement.slot(fields.size() - 1),
                                engine.matching(layout.keyFields())),
                fields);
    }

    static @Nullable String[] append(@Nullable String[] values, @Nullable String last) {
        @Nullable String[] longer = Arrays.copyOf(values, values.length + 1);
        longer[values.length] = last;
        return longer;
    }
}
