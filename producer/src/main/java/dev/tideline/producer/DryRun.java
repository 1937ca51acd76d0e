package dev.tideline.producer;

import dev.tideline.common.Progress;
import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.producer.flow.Source;
import dev.tideline.producer.position.Basis;
import dev.tideline.producer.position.Position;
import dev.tideline.producer.position.Positions;
import dev.tideline.producer.publish.TopicLog;
import dev.tideline.producer.read.RecordSource;
import dev.tideline.producer.read.StartFilter;
import dev.tideline.producer.read.TableStopped;
import dev.tideline.producer.select.Resolution;
import dev.tideline.producer.select.RowsHidden;
import dev.tideline.producer.select.Selection;
import dev.tideline.producer.sweep.Comparison;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Says what a sweep of each table would publish, and publishes nothing. It works beside a running producer. */
public final class DryRun implements Worker {
    private final Source source;
    private final @Nullable Pipeline pipeline;
    private final Progress progress;
    private volatile boolean stopped;

    /** @param pipeline null if it has never run */
    public DryRun(Source source, @Nullable Pipeline pipeline, Progress progress) {
        this.source = source;
        this.pipeline = pipeline;
        this.progress = progress;
    }

    @Override
    public List<TableOutcome> run() {
        try {
            return findings();
        } catch (CancellationException e) {
            return List.of();
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }

    private List<TableOutcome> findings() throws SQLException {
        List<TableOutcome> outcomes = new ArrayList<>();
        for (Resolution table : source.tables().resolve(source.filter())) {
            if (table instanceof Resolution.Refused refused) {
                outcomes.add(new TableOutcome(
                        table.name(),
                        0,
                        0,
                        0,
                        refused.problem().getMessage(),
                        refused.problem().exitCode()));
            } else if (table instanceof Selection selection) {
                String finding = finding(selection);
                outcomes.add(new TableOutcome(table.name(), 0, 0, 0, finding, finding == null ? 0 : 1));
            }
        }
        return outcomes;
    }

    private @Nullable String finding(Selection table) throws SQLException {
        TopicLog log = null;
        Basis before = null;
        if (pipeline != null) {
            Topic topic = pipeline.state()
                    .get(Key.TABLES.of(table.name()))
                    .flatMap(known -> pipeline.topics().describe(known.topic().name()))
                    .orElse(null);
            if (topic != null) {
                log = new TopicLog(pipeline, topic);
                before = Positions.saved(pipeline.state(), source.service(), table.name(), topic)
                        .map(Position::basis)
                        .orElse(null);
            }
        }
        StartFilter start =
                Basis.filter(table, Basis.start(table, before == null ? null : before.start(), source.clock()));
        RecordSource rows = new RecordSource(table, Records.MAX_BYTES, () -> stopped);
        try (Progress.Task task = progress.start("Comparing " + table.name(), rows.estimateRows());
                Comparison found = Comparison.of(rows, start, log, null, task)) {
            found.requireUniqueKeys();
            return found.upserts() + found.deletes() == 0
                    ? null
                    : "A sweep would publish %d upserts and %d deletes. Nothing was published: this was a dry run."
                            .formatted(found.upserts(), found.deletes());
        } catch (TableStopped | RowsHidden e) {
            return e.getMessage();
        }
    }

    @Override
    public void finish() {}

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        stop();
    }
}
