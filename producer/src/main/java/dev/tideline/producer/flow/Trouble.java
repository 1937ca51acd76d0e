package dev.tideline.producer.flow;

import dev.tideline.common.Problem;
import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.TableStatus;
import dev.tideline.producer.read.TableStopped;
import dev.tideline.producer.select.RowsHidden;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Why a table is not keeping up, in the user's terms.
 *
 * @param exitCode see {@link TableOutcome}
 */
record Trouble(TableStatus.State state, String message, int exitCode) {

    static Trouble stopped(String message) {
        return new Trouble(TableStatus.State.PAUSED, message, 1);
    }

    static Trouble silent(Instant since) {
        return new Trouble(
                TableStatus.State.RETRYING,
                "The source has not answered since %s. Check the server, and the network to it."
                        .formatted(since.truncatedTo(ChronoUnit.SECONDS)),
                3);
    }

    static Trouble of(Exception error, Database database) {
        if (error instanceof SQLException sql) {
            return ofSql(sql, database.classify(sql));
        }
        if (error instanceof TableStopped || error instanceof RowsHidden) {
            return stopped(String.valueOf(error.getMessage()));
        }
        Problem problem = error instanceof Problem known
                ? known
                : error instanceof KafkaException kafka
                        ? Cluster.explain(kafka)
                        : Problem.failed("Unexpected error: %s. Run with TIDELINE_LOG=debug for details, and report it."
                                .formatted(error));
        boolean passing = error instanceof KafkaException && !problem.isUsage();
        return new Trouble(
                passing ? TableStatus.State.RETRYING : TableStatus.State.PAUSED,
                String.valueOf(problem.getMessage()),
                problem.exitCode());
    }

    private static Trouble ofSql(SQLException error, Failure failure) {
        String said = Sql.message(error);
        return switch (failure) {
            case CONNECTION ->
                new Trouble(
                        TableStatus.State.RETRYING,
                        "The source cannot be reached: " + said + ". Check that it is running.",
                        3);
            case CONTENTION ->
                new Trouble(
                        TableStatus.State.BLOCKED,
                        "The table is locked or busy: " + said + ". Look for a long transaction on it.",
                        3);
            case LOGIN ->
                new Trouble(
                        TableStatus.State.PAUSED,
                        "The source refused the login: " + said + ". Check source.user and source.password.",
                        2);
            case RIGHTS ->
                new Trouble(
                        TableStatus.State.PAUSED,
                        "The login may not read it: " + said + ". `tideline check` prints the GRANT.",
                        2);
            default ->
                new Trouble(
                        TableStatus.State.PAUSED,
                        "The source refused to read it: " + said + ". Check the table, and its 'where' or 'query'.",
                        String.valueOf(error.getSQLState()).startsWith("42") ? 2 : 1);
        };
    }

    boolean isPassing() {
        return state != TableStatus.State.PAUSED;
    }

    /** The message's last sentence is the next step. */
    TableStatus status(
            TableName table, @Nullable Instant behindSince, @Nullable String position, @Nullable Instant lastSweep) {
        int end = message.lastIndexOf(". ") + 1;
        return end == 0
                ? new TableStatus(table, state, message, null, behindSince, position, lastSweep)
                : new TableStatus(
                        table,
                        state,
                        message.substring(0, end),
                        message.substring(end + 1),
                        behindSince,
                        position,
                        lastSweep);
    }
}
