package dev.tideline.producer.position;

import dev.tideline.common.config.Capture;
import dev.tideline.common.config.HiddenRows;
import dev.tideline.common.config.SourceTable;
import dev.tideline.common.config.Start;
import dev.tideline.common.db.Field;
import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.Canonical;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Names;
import dev.tideline.producer.read.SourceClock;
import dev.tideline.producer.read.Stamps;
import dev.tideline.producer.read.StartFilter;
import dev.tideline.producer.select.Selection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a position rests on. When any of it changes, the topic may no longer equal the source.
 *
 * @param partitions how many the topic had at first. Later ones stay empty, since a key must never move
 * @param starts the topic's first offsets
 * @param content stands for the schema and for what chooses the rows
 * @param tracking stands for the capture and its column
 */
public record Basis(
        Topic topic,
        int partitions,
        List<Long> starts,
        String content,
        String tracking,
        @Nullable Began start) {

    /** A {@code start} as it was written and as it was first understood, so that "3h ago" does not move. */
    public record Began(String written, long stamp) {}

    /** @param before the earlier basis in this very topic */
    public static Basis of(Selection table, Topic topic, List<Long> starts, @Nullable Basis before, SourceClock clock)
            throws SQLException {
        SourceTable settings = table.settings();
        Field watermark = table.watermark();
        String tracking = table.capture() != Capture.WATERMARK || watermark == null
                ? table.capture().name()
                : watermark.name() + " " + watermark.type().declared();
        String content = Names.hash(String.join(
                "\0",
                Records.schemaId(table.rows().schema()),
                String.valueOf(settings.where()),
                settings.query() + reading(table)));
        Began start = start(table, before == null ? null : before.start, clock);
        return new Basis(
                topic, before == null ? topic.partitions() : before.partitions, starts, content, tracking, start);
    }

    /** Empty for most tables. For the others, a topic that was filled by reading them the usual way may be wrong. */
    private static String reading(Selection table) {
        return (table.excludesChildren() ? " only" : "")
                + (table.uniqueKey() && !table.isPageable() ? " unpaged" : "")
                + (table.settings().hiddenRows() == HiddenRows.ACCEPT ? " visible" : "");
    }

    public static StartFilter filter(Selection table, @Nullable Began start) {
        Field watermark = table.watermark();
        return start == null || watermark == null
                ? StartFilter.NONE
                : StartFilter.from(new Stamps(table.rows().reader(), watermark), start.stamp());
    }

    public static @Nullable Began start(Selection table, @Nullable Began before, SourceClock clock)
            throws SQLException {
        Start start = table.settings().start();
        Field watermark = table.watermark();
        if (start == null || watermark == null) {
            return null;
        }
        ZoneId zone = Objects.requireNonNullElse(table.settings().zone(), ZoneOffset.UTC);
        String written = start + " " + zone;
        if (before != null && before.written().equals(written)) {
            return before;
        }
        LocalDateTime time = start.at(clock.read(SourceClock.FRESH).now(), zone);
        Stamps stamps = new Stamps(table.rows().reader(), watermark);
        return new Began(
                written,
                watermark.type().kind() == Kind.TIMESTAMP_TZ
                        ? stamps.at(time.atZone(zone).toInstant(), zone)
                        : stamps.of(Canonical.of(time)));
    }
}
