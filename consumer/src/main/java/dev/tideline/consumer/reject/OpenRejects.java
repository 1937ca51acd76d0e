package dev.tideline.consumer.reject;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.state.Pipeline;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.write.Change;
import dev.tideline.consumer.write.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rejects of the partitions that one writer holds. New ones are stored before the database commits, and obsolete
 * ones removed after it has. In between they are marked with the transaction's token, so that whoever finds that token
 * in the checkpoint after a crash can finish the job.
 */
public final class OpenRejects {
    /** The most that one writer keeps open; past it the table pauses. */
    public static final int LIMIT = 100_000;

    /** How much is tried again together. Rows that swap unique values land only if they all fit. */
    public static final long RETRIED_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final Rejects store;
    private final Route route;
    private final Topic topic;
    private final Map<String, Reject> open = new HashMap<>();
    private final Map<String, Reject> added = new HashMap<>();
    private final Map<String, Reject> obsolete = new HashMap<>();
    private final RejectedRecords records;

    /** Takes the token that was found in the checkpoint of each partition held, or 0. Call with those rows seized. */
    public OpenRejects(Rejects store, Route route, Topic topic, Map<Integer, Long> tokens) {
        this.store = store;
        this.route = route;
        this.topic = topic;
        this.records = new RejectedRecords(topic);
        store.catchUp();
        List<Reject> gone = new ArrayList<>();
        for (Reject reject : store.of(route.source())) {
            Long token = tokens.get(reject.partition());
            if (!reject.topicId().equals(topic.id()) || (token != null && token != 0 && reject.landing() == token)) {
                gone.add(reject);
            } else if (token != null) {
                Optional.ofNullable(open.put(reject.subject(), reject)).ifPresent(gone::add);
            }
        }
        store.remove(gone);
    }

    public List<Reject> all() {
        return List.copyOf(open.values());
    }

    /** Whether any can be tried again, of those that clash or of the others. */
    public boolean any(boolean waiting) {
        return open.values().stream().anyMatch(reject -> reject.schema() != null && reject.waiting() == waiting);
    }

    /** Notes a record that the current transaction applies, which makes any reject up to it obsolete. */
    public void supersede(Change change) {
        if (!open.isEmpty() && change.schema() != null) {
            Reject reject = open.get(change.keyText());
            if (reject != null && (reject.partition() != change.partition() || reject.offset() <= change.offset())) {
                obsolete.put(reject.subject(), reject);
            }
        }
    }

    /** Notes what became of a chunk in the current transaction. */
    public void settle(List<Change> changes, List<Refusal> refusals) {
        changes.forEach(this::supersede);
        refusals.stream()
                .filter(refusal -> refusal.change() != null)
                .sorted(Comparator.comparingLong(
                        refusal -> requireNonNull(refusal.change()).offset()))
                .forEach(refusal -> add(requireNonNull(refusal.change()), refusal));
        if (!added.isEmpty()) {
            for (Change change : changes) {
                Reject reject = added.get(change.keyText());
                if (reject != null && change.schema() != null && reject.offset() < change.offset()) {
                    added.remove(reject.subject());
                }
            }
        }
    }

    private void add(Change change, Refusal refusal) {
        Reject reject = Reject.of(route.source(), topic, change, refusal);
        Reject before = open.get(reject.subject());
        boolean again = before != null && before.id().equals(reject.id());
        if (again) {
            obsolete.remove(reject.subject());
        }
        if (before == null
                || (again ? !before.reason().equals(reject.reason()) : obsolete.containsKey(reject.subject()))) {
            added.put(reject.subject(), reject);
        }
        if (refusal.isWhole()) {
            records.keep(reject, change);
        }
        if (open.size() - obsolete.size() + added.size() > LIMIT) {
            throw Pause.because(
                    "The target has refused %,d rows, which is as many as are kept. %s"
                            .formatted(LIMIT, refusal.describe()),
                    "Mend the cause, then run `tideline rejects retry`, or `tideline rejects drop`.");
        }
    }

    public void beforeCommit(long token) {
        store.put(Stream.concat(
                added.values().stream(), obsolete.values().stream().map(reject -> reject.landingIn(token))));
    }

    public void afterCommit() {
        store.remove(obsolete.values());
        for (Reject reject : obsolete.values()) {
            open.remove(reject.subject());
            records.forget(reject);
        }
        open.putAll(added);
        afterRollback();
    }

    /** Any that were stored already are stored again, or closed, when their records are applied again. */
    public void afterRollback() {
        open.putAll(added);
        added.clear();
        obsolete.clear();
    }

    /** Those of the rejects that can be tried again, in the order of their records. */
    public Deque<Reject> retriable(Predicate<Reject> chosen) {
        return open.values().stream()
                .filter(reject -> reject.schema() != null && chosen.test(reject))
                .sorted(Comparator.comparingInt(Reject::partition).thenComparingLong(Reject::offset))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /**
     * Takes as many rejects off the queue as fit in memory, and returns their records. One that is no longer its key's
     * newest is left out, and becomes obsolete with the next commit.
     */
    public List<Change> nextRecords(Pipeline pipeline, Deque<Reject> wanted) {
        return records.page(pipeline, wanted, reject -> obsolete.put(reject.subject(), reject));
    }
}
