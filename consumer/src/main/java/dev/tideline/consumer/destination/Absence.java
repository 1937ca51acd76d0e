package dev.tideline.consumer.destination;

import dev.tideline.common.db.Dialect;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.state.Key;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.position.Checkpoints;
import dev.tideline.consumer.position.Commit;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps a destination that is created from inheriting the positions of one that was dropped. */
public record Absence(Target target, Route route, Topic topic) {
    /**
     * Returns whether the table is absent and may be created. Its checkpoints are then gone, all at once, so every
     * partition starts again. Engines also hide a table from a login that has lost its rights, so a mode that would add
     * every row a second time forgets nothing. Nor can a target with no checkpoint. Both pause until a whole replay has
     * ended, and only a caller that works {@code forReplay} may create their table.
     */
    boolean settle(boolean forReplay) throws SQLException {
        Optional<Checkpoints> checkpoints = target.checkpoints(route, true);
        if (route.isDated()) {
            return false;
        }
        Optional<Checkpoints> forgettable = checkpoints.filter(any -> !route.keepsVersions());
        if (route.settings().create() && !target.database().read(this::exists)) {
            boolean owesReplay = forgettable.isEmpty() && wasApplied(checkpoints);
            if (target.database().read(connection -> forgetIfAbsent(connection, forgettable))) {
                if (owesReplay && !forReplay) {
                    throw Pause.because(
                            "Table %s has been dropped, or the login can no longer see it.".formatted(route.template()),
                            "Grant its rights again, or run %s to fill it anew.".formatted(replayCommand()));
                }
                if (owesReplay) {
                    mark(true);
                }
                return true;
            }
        }
        if (forgettable.isEmpty() && !forReplay) {
            requireNoReplayOwed(checkpoints);
        }
        return false;
    }

    /** Says that a whole replay has been committed. */
    public void filled() {
        if (target.pipeline().state().get(owed()).isPresent()) {
            mark(null);
        }
    }

    private boolean forgetIfAbsent(Connection connection, Optional<Checkpoints> checkpoints) throws SQLException {
        if (checkpoints.isPresent()) {
            checkpoints.get().clear(connection, topic.name());
        }
        // Another consumer may have created the table meanwhile, and written to it.
        if (exists(connection)) {
            return false;
        }
        connection.commit();
        return true;
    }

    /** A table with rows was only hidden, or has been filled. */
    private void requireNoReplayOwed(Optional<Checkpoints> checkpoints) throws SQLException {
        target.pipeline().state().refresh();
        if (target.pipeline().state().get(owed()).isEmpty()) {
            return;
        }
        if (!target.database().read(this::hasRows) && wasApplied(checkpoints)) {
            throw Pause.because(
                    "Table %s was dropped, and has not been filled again.".formatted(route.template()),
                    "Run %s.".formatted(replayCommand()));
        }
        filled();
    }

    private Key<Boolean> owed() {
        return new Key<>("replay-owed/", Boolean.class).under(target.name()).of(route.identity());
    }

    private void mark(@Nullable Boolean owed) {
        target.pipeline().state().put(owed(), owed);
        target.pipeline().state().catchUp();
    }

    private String replayCommand() {
        return route.replayCommand(route.keepsVersions() ? " --rebuild" : "");
    }

    /** An offset that an operator has set overrules what was applied. */
    private boolean wasApplied(Optional<Checkpoints> checkpoints) throws SQLException {
        Map<TopicPartition, Commit> commits = target.group().commits(topic.allPartitions());
        for (TopicPartition partition : topic.allPartitions()) {
            Optional<Commit> commit = Optional.ofNullable(commits.get(partition));
            if (commit.filter(set -> set.position() == null).isPresent()) {
                continue;
            }
            Optional<Long> offset = checkpoints.isEmpty()
                    ? commit.filter(ours -> !ours.isForAnother(route)).map(Commit::offset)
                    : target.database()
                            .read(connection -> checkpoints.get().read(connection, partition))
                            .filter(row -> row.destination().equals(route.identity()))
                            .map(row -> row.position().offset());
            if (offset.orElse(0L) > 0) {
                return true;
            }
        }
        return false;
    }

    private boolean exists(Connection connection) throws SQLException {
        return find(connection).table() != null;
    }

    private boolean hasRows(Connection connection) throws SQLException {
        Located found = find(connection);
        Dialect dialect = target.database().dialect();
        return found.table() != null && Sql.hasRows(connection, dialect, dialect.only(found.name()));
    }

    private Located find(Connection connection) throws SQLException {
        return Located.find(connection, target.database().dialect(), route.destination(null));
    }
}
