package dev.tideline.producer.flow;

import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Pipeline;
import dev.tideline.producer.cdc.LogCapture;
import dev.tideline.producer.track.Channel;
import dev.tideline.producer.track.Tracker;
import dev.tideline.producer.watermark.WatermarkTracker;
import java.sql.SQLException;

/** Makes each table's tracker, for as long as one publisher lasts. A new kind of capture is added here. */
final class Trackers {
    private final Source source;
    private final LogCapture log;

    Trackers(Source source, Pipeline pipeline) {
        this.source = source;
        this.log = new LogCapture(source.config(), source.database(), source.tables(), pipeline);
    }

    Tracker of(Channel channel) {
        return switch (channel.table().capture()) {
            case WATERMARK -> new WatermarkTracker(channel, source.clock(), source.headStart());
            case COMPARE -> Tracker.NONE;
            case CDC -> log.tracker(channel);
        };
    }

    /** See {@link LogCapture#takeOver}. */
    void takeOver() throws SQLException {
        log.takeOver();
    }

    void paused(TableName table) {
        log.paused(table);
    }

    void close() {
        log.close();
    }
}
