package dev.tideline.producer.flow;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Progress;
import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.publish.Publisher;
import dev.tideline.producer.publish.Tally;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One process's time as a source's publisher. It starts from what Kafka has, and ends with the first Kafka failure. */
public final class Shift implements AutoCloseable {
    private final Source source;
    private final StateStore state;
    private final Publisher publisher;
    private final Crew crew;
    private final TableOpener opener;
    private final Roster roster;
    private final Watchdog watchdog;
    private final Map<TableName, Tally> published;
    private final Set<String> taken = new HashSet<>();
    private final Map<Request, CompletableFuture<List<TableOutcome>>> serving = new HashMap<>();

    /** @param published counts the rows that are committed; it outlasts a shift */
    public Shift(
            Source source,
            Pipeline pipeline,
            Reporter reporter,
            Progress progress,
            Map<TableName, Tally> published,
            boolean rebind) {
        this.source = source;
        this.state = pipeline.state();
        this.published = published;
        this.publisher =
                new Publisher(pipeline, id(pipeline.names(), source.service().name()));
        this.crew = new Crew(source.database().size(), publisher);
        this.opener = new TableOpener(source, pipeline, publisher, progress, published, rebind);
        this.roster = new Roster(source, pipeline, opener, crew, reporter);
        this.watchdog = new Watchdog(source.database(), source.config().database());
    }

    /** A source's transactional id, and the group in which its processes elect a leader. */
    public static String id(TopicNames names, String sourceName) {
        return names.internal("source-" + sourceName);
    }

    /** Fences earlier publishers, and learns all that they committed. */
    public void takeOver() {
        publisher.start(source.service());
        // Leave to delete must not wait for some later producer, when the source may have changed again.
        for (Request stale : state.all(requests())) {
            taken.add(stale.id());
            state.put(requests().of(stale.id()), null);
        }
    }

    /** Lists the tables, which then wait for {@link #keepUp} or {@link #pursue}. */
    public void list() throws SQLException {
        roster.list();
        roster.reportMissing();
        opener.trackers().takeOver();
    }

    /** Follows the tables, and the list of them, from now on. */
    public void keepUp() {
        roster.wakeNew();
        crew.turn(roster::refresh).wake();
    }

    /** @param before what had been published when the goal was set */
    public CompletableFuture<List<TableOutcome>> pursue(Goal goal, TableFilter filter, Map<TableName, Tally> before) {
        Map<TableName, CompletableFuture<Errand.Result>> results = roster.pursue(goal, filter);
        return CompletableFuture.allOf(results.values().toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> results.entrySet().stream()
                        .map(result ->
                                outcome(result.getKey(), result.getValue().join(), before))
                        .toList());
    }

    /** Watches the source, takes up and answers requests, and throws what has ended the shift, if anything has. */
    public void attend() {
        crew.check();
        roster.watch(watchdog.silentSince().orElse(null));
        for (Request request : state.all(requests())) {
            if (request.answer() == null && taken.add(request.id())) {
                serving.put(request, pursue(new Goal(request.asked(), false), request.filter(), Map.copyOf(published)));
            }
        }
        for (Request request : List.copyOf(serving.keySet())) {
            List<TableOutcome> answer = requireNonNull(serving.get(request)).getNow(null);
            if (answer != null) {
                serving.remove(request);
                Key<Request> key = requests().of(request.id());
                if (state.get(key).isPresent()) {
                    state.put(key, new Request(request.id(), request.tables(), request.asked(), answer));
                }
            }
        }
    }

    private TableOutcome outcome(TableName table, Errand.Result result, Map<TableName, Tally> before) {
        Optional<Trouble> trouble = Optional.ofNullable(result.trouble());
        Tally rows = published.getOrDefault(table, Tally.NOTHING).minus(before.getOrDefault(table, Tally.NOTHING));
        return new TableOutcome(
                table,
                rows.upserts(),
                rows.deletes(),
                0,
                trouble.map(Trouble::message).orElse(null),
                trouble.map(Trouble::exitCode).orElse(0),
                result.unsweptSince());
    }

    private Key<Request> requests() {
        return Request.all(source.service());
    }

    @Override
    public void close() {
        crew.close();
        watchdog.close();
        opener.trackers().close();
        roster.release();
    }
}
