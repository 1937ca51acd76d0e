package dev.tideline.common.state;

import dev.tideline.common.Threads;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.model.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes one process's heartbeat, and the status of its tables when that changes, in the background. */
public final class Reporter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
    private static final Duration FORGET_AFTER = Duration.ofMinutes(1);

    private final StateStore state;
    private final Service service;
    private final @Nullable List<String> only;
    private final String process = UUID.randomUUID().toString().substring(0, 8);
    private final Map<TableName, TableStatus> latest = new ConcurrentHashMap<>();
    private final Map<TableName, TableStatus> unsent = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("report"));
    private volatile String role;
    private @Nullable Heartbeat sent;

    /** @param only the tables that this process is limited to; empty if it works on all */
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own errors.
    public Reporter(StateStore state, Service service, String role, List<TablePattern> only) {
        this.only = only.isEmpty()
                ? null
                : only.stream().map(TablePattern::toString).toList();
        this.state = state;
        this.service = service;
        this.role = role;
        timer.scheduleWithFixedDelay(this::flush, 0, 500, TimeUnit.MILLISECONDS);
    }

    public void role(String other) {
        role = other;
    }

    /** Logs a change of state or reason, so that a lasting fault is told once. */
    public void report(TableStatus status) {
        TableStatus before = latest.put(status.table(), status);
        if (status.equals(before)) {
            return;
        }
        unsent.put(status.table(), status);
        boolean wasStuck = before != null && before.state().isStuck();
        if (status.state().isStuck()
                && !(before != null && wasStuck && Objects.equals(before.reason(), status.reason()))) {
            LOG.warn(
                    "{} is {} in the {}: {}{}",
                    status.table(),
                    status.state().name().toLowerCase(Locale.ROOT),
                    service.section(),
                    status.reason(),
                    status.next() == null ? "" : " " + status.next());
        } else if (wasStuck && !status.state().isStuck()) {
            LOG.info("{} has resumed in the {}", status.table(), service.section());
        }
    }

    /** Sends the table's status again, in case what is stored is another process's. */
    public void repeat(TableName table) {
        latest.computeIfPresent(table, (name, status) -> {
            unsent.put(name, status);
            return status;
        });
    }

    /** Another process may report on the table from now on. */
    public void release(TableName table) {
        latest.remove(table);
    }

    private void flush() {
        List<TableStatus> statuses = List.copyOf(unsent.values());
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        statuses.forEach(
                status -> records.add(state.record(Key.statuses(service).of(status.table()), status)));
        Heartbeat beat = new Heartbeat(process, role, Instant.now(), only);
        boolean due = sent == null
                || !sent.role().equals(beat.role())
                || sent.at().plus(Heartbeat.EVERY).isBefore(beat.at());
        try {
            if (due) {
                records.add(state.record(Key.heartbeats(service).of(process), beat));
                state.all(Key.heartbeats(service)).stream()
                        .filter(old -> !old.process().equals(process)
                                && old.at().plus(FORGET_AFTER).isBefore(beat.at()))
                        .forEach(old ->
                                records.add(state.record(Key.heartbeats(service).of(old.process()), null)));
            }
            state.write(records);
            statuses.forEach(status -> unsent.remove(status.table(), status));
            sent = due ? beat : sent;
            latest.values().stream().filter(this::isUnderstated).forEach(status -> repeat(status.table()));
        } catch (RuntimeException e) {
            LOG.debug("Could not report; will try again", e);
        }
    }

    /** Consumers that share a table share its status, which must be that of the most troubled. */
    private boolean isUnderstated(TableStatus ours) {
        return role.equals(Heartbeat.ACTIVE)
                && ours.state().isStuck()
                && state.status(service, ours.table())
                        .filter(stored -> stored.state().compareTo(ours.state()) < 0)
                        .isPresent();
    }

    /** Says that this process has stopped, unless Kafka cannot be reached promptly. */
    @Override
    public void close() {
        role = Heartbeat.STOPPED;
        timer.execute(this::flush);
        timer.shutdown();
        try {
            timer.awaitTermination(3, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        timer.shutdownNow();
    }
}
