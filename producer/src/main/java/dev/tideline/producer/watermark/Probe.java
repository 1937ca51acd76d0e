package dev.tideline.producer.watermark;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Condition;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.TableReader;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Misfit;
import dev.tideline.producer.read.SourceClock;
import dev.tideline.producer.read.Stamps;
import dev.tideline.producer.select.Selection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Asks the database about one table's stamps. */
final class Probe {
    /** A table up to this size is simply read twice. */
    private static final int SMALL = 10_000;

    private final Selection table;
    private final TableReader reader;
    private final Stamps stamps;
    private final SourceClock clock;

    Probe(Selection table, SourceClock clock) {
        this.table = table;
        this.reader = table.rows().reader();
        this.stamps = new Stamps(reader, requireNonNull(table.watermark()));
        this.clock = clock;
    }

    Stamps stamps() {
        return stamps;
    }

    /** The highest stamp that is not in the future. Unless its zone is set, a column may follow the server's or UTC. */
    long ceiling(SourceClock.Reading reading) {
        if (!stamps.isTime()) {
            return Long.MAX_VALUE - 1;
        }
        Instant now = reading.now();
        ZoneId zone = table.settings().zone();
        return zone != null
                ? stamps.at(now, zone)
                : Math.max(stamps.at(now, ZoneOffset.UTC), stamps.at(now, reading.serverOffset()));
    }

    /** See {@link Watermark.Read#proven}. Each database counts its own rowversions, so any other gets the time rule. */
    long proven() throws SQLException {
        return stamps.field().type().has(ColumnType.Trait.ROWVERSION) && table.isLocalTable()
                ? clock.lowestActiveRowversion()
                        .map(lowest -> stamps.of(lowest) - 1)
                        .orElse(Stamps.NONE)
                : Stamps.NONE;
    }

    Mark highest() throws SQLException {
        SourceClock.Reading reading = clock.read(SourceClock.FRESH);
        Condition where =
                reader.filter().and(stamps.isTime() ? stamps.compare("<=", ceiling(reading)) : Condition.ALWAYS);
        Mapping mapping = stamps.field().mapping();
        String max = mapping.select()
                .replace("%s", "MAX(" + reader.dialect().quote(stamps.field().name()) + ")");
        long high = single("SELECT " + max + rows(where), where, row -> {
            try {
                return stamps.of(mapping.reader().read(row, 1));
            } catch (Misfit e) {
                return Stamps.NONE;
            }
        });
        return new Mark(reading.now(), high == Long.MAX_VALUE ? Stamps.NONE : high);
    }

    boolean isSmall(Condition condition) throws SQLException {
        Condition where = reader.filter().and(condition);
        String some = reader.dialect().limit("SELECT 1 AS one" + rows(where), SMALL + 1);
        return single("SELECT COUNT(*) FROM (" + some + ") c", where, row -> row.getLong(1)) <= SMALL;
    }

    private String rows(Condition where) {
        return " FROM " + reader.from() + " t" + where.clause();
    }

    private long single(String sql, Condition where, Sql.RowMapper<Long> mapper) throws SQLException {
        return table.rows().database().read(connection -> {
            Timeouts.allowLongStatements(connection);
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                where.bind(statement);
                return Sql.list(statement.executeQuery(), mapper).get(0);
            }
        });
    }
}
