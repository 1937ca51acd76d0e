package dev.tideline.producer.flow;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.Problem;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Reporter;
import dev.tideline.common.state.TableStatus;
import dev.tideline.producer.select.Listing;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables that a source has at present, each with its flow. */
final class Roster {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
    private static final Duration LIST_EVERY = Duration.ofSeconds(3);

    private final Source source;
    private final Pipeline pipeline;
    private final TableOpener opener;
    private final Crew crew;
    private final Reporter reporter;
    private final Map<TableName, TableFlow> flows = new LinkedHashMap<>();
    private final Map<TableName, TableFlow> leaving = new HashMap<>();
    private final Map<TableName, String> topics = new HashMap<>();
    private final Map<TableName, Trouble> missing = new LinkedHashMap<>();
    private String lastError = "";

    Roster(Source source, Pipeline pipeline, TableOpener opener, Crew crew, Reporter reporter) {
        this.source = source;
        this.pipeline = pipeline;
        this.opener = opener;
        this.crew = crew;
        this.reporter = reporter;
    }

    /** Reads the list of tables. New ones wait for {@link #wakeNew} or {@link #pursue}. */
    void list() throws SQLException {
        Listing listing = source.tables().list(source.filter());
        Map<TableName, Listing.Entry> entries = new LinkedHashMap<>();
        listing.entries().forEach(entry -> entries.put(entry.name(), entry));
        createTopics(listing.entries());
        synchronized (this) {
            leaving.values().removeIf(TableFlow::isOver);
            for (TableName gone : List.copyOf(flows.keySet())) {
                if (!entries.containsKey(gone)) {
                    leaving.put(gone, requireNonNull(flows.remove(gone)));
                }
            }
            leaving.values().forEach(TableFlow::remove);
            entries.values().stream()
                    .filter(entry -> !leaving.containsKey(entry.name()))
                    .forEach(this::enlist);
            crew.tables(flows.size());
            missing.clear();
            listing.missing()
                    .forEach(table -> missing.put(table.name(), Trouble.of(table.problem(), source.database())));
        }
    }

    /** One step of a service: reads the list again, and keeps the old one if that fails. */
    Optional<Duration> refresh() {
        Instant began = Instant.now();
        try {
            list();
            wakeNew();
            reportMissing();
            lastError = "";
        } catch (SQLException | RuntimeException e) {
            String error = Trouble.of(e, source.database()).message();
            if (!error.equals(lastError) && !crew.hasEnded()) {
                LOG.warn("Cannot read the list of tables; the last one stays in use. {}", error);
            }
            lastError = error;
        }
        return Optional.of(Collections.max(
                List.of(LIST_EVERY, Duration.between(began, Instant.now()).multipliedBy(20))));
    }

    /** Sets a goal for the tables that the filter includes, and has them take it up. */
    synchronized Map<TableName, CompletableFuture<Errand.Result>> pursue(Goal goal, TableFilter filter) {
        Map<TableName, CompletableFuture<Errand.Result>> results = new LinkedHashMap<>();
        missing.forEach((name, trouble) ->
                results.put(name, CompletableFuture.completedFuture(new Errand.Result(trouble, null))));
        results.keySet().removeIf(name -> !filter.includes(name));
        flows.forEach((name, flow) -> {
            if (filter.includes(name)) {
                results.put(name, flow.pursue(goal));
                flow.wake();
            }
        });
        return results;
    }

    /** See {@link StatusBoard#watch}. */
    synchronized void watch(@Nullable Instant silentSince) {
        flows.values().forEach(flow -> flow.watch(silentSince));
    }

    /** Lets another process report on the tables. */
    synchronized void release() {
        flows.keySet().forEach(reporter::release);
        missing.keySet().forEach(reporter::release);
    }

    synchronized void wakeNew() {
        flows.values().stream().filter(TableFlow::isNew).forEach(TableFlow::wake);
    }

    private void enlist(Listing.Entry entry) {
        flows.computeIfAbsent(
                        entry.name(),
                        name -> new TableFlow(
                                entry, requireNonNull(topics.get(name)), opener, crew, source.database(), reporter))
                .update(entry);
    }

    /** Also withdraws what was said of tables that are no longer this source's. */
    void reportMissing() {
        Set<TableName> ours;
        synchronized (this) {
            missing.forEach((name, trouble) -> reporter.report(trouble.status(name, null, null, null)));
            ours = new HashSet<>(flows.keySet());
            ours.addAll(missing.keySet());
        }
        Key<TableStatus> statuses = Key.statuses(source.service());
        for (TableStatus status : pipeline.state().all(statuses)) {
            if (!ours.contains(status.table()) && source.filter().includes(status.table())) {
                reporter.release(status.table());
                pipeline.state().put(statuses.of(status.table()), null);
            }
        }
    }

    /** In one request. Each table makes sure of its own topic when it is opened, and reports what is wrong with it. */
    private void createTopics(List<Listing.Entry> entries) {
        List<Listing.Entry> unnamed = entries.stream()
                .filter(entry -> !topics.containsKey(entry.name()))
                .toList();
        if (unnamed.isEmpty()) {
            return;
        }
        pipeline.state()
                .all(Key.TABLES)
                .forEach(table -> topics.put(table.table(), table.topic().name()));
        Map<String, Integer> wanted = new HashMap<>();
        for (Listing.Entry entry : unnamed) {
            if (!topics.containsKey(entry.name())) {
                String topic = pipeline.names().table(entry.name(), topics.values());
                topics.put(entry.name(), topic);
                wanted.put(topic, entry.settings().partitions());
            }
        }
        try {
            if (wanted.size() > 1) {
                pipeline.topics().ensure(wanted);
            }
        } catch (Problem | KafkaException e) {
            LOG.debug("Could not create all topics at once", e);
        }
    }
}
