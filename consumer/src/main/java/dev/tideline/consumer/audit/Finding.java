package dev.tideline.consumer.audit;

import dev.tideline.common.Problem;
import dev.tideline.common.db.Sql;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;

/** Something that an audit has to tell, with the next step. */
public record Finding(String reason, String next) {
    private static final String OR_NEVER = " If the table is meant to differ, set `audit: never` on it.";

    static Finding of(Route route, Differences found) {
        List<String> steps = new ArrayList<>();
        if (found.repeated() > 0) {
            steps.add("Delete the repeats, or run %s to empty the table and fill it from the topic."
                    .formatted(route.replayCommand(" --rebuild")));
        }
        if (found.repairable() > 0) {
            // A replay would first empty a table that keeps versions.
            steps.add("Run %s to repair it."
                    .formatted(
                            route.keepsVersions()
                                    ? "`tideline consume --once --full --table %s`".formatted(route.source())
                                    : route.replayCommand("")));
        }
        return new Finding(
                "%s differs from its topic, in that %s.".formatted(route.template(), found.describe()),
                String.join(" ", steps) + OR_NEVER);
    }

    /** Takes the destination's columns that the source no longer feeds. */
    public static Finding unfed(List<String> columns) {
        boolean one = columns.size() == 1;
        return new Finding(
                "The source no longer feeds %s %s, whose values in the target are stale."
                        .formatted(one ? "the column" : "the columns", String.join(", ", columns)),
                "Drop %s there, or keep %1$s by naming %1$s in the target's `exclude`.".formatted(one ? "it" : "them"));
    }

    static Finding failure(Exception error) {
        String cannot = "The audit cannot compare the table with its topic. ";
        String orNever = " To do without the audit, set `audit: never` on the table.";
        if (error instanceof Pause pause) {
            return new Finding(cannot + pause.reason(), pause.next() + orNever);
        }
        if (error instanceof SQLException sql) {
            return new Finding(
                    cannot + "The target says: " + Sql.message(sql) + ".",
                    "Fix that in the database; the login needs SELECT on the table." + orNever);
        }
        Exception cause = error instanceof KafkaException kafka ? Cluster.explain(kafka) : error;
        return cause instanceof Problem
                ? new Finding(cannot + cause.getMessage(), "It is tried again automatically." + orNever)
                : new Finding(
                        cannot + "Unexpected error: " + cause + ".",
                        "Run with TIDELINE_LOG=debug for details, and report it." + orNever);
    }

    public String message() {
        return reason + " " + next;
    }
}
