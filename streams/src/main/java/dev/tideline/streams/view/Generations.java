package dev.tideline.streams.view;

import dev.tideline.common.Problem;
import dev.tideline.common.Threads;
import dev.tideline.common.format.Records;
import dev.tideline.common.kafka.DeleteHorizon;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.TransactionalProducer;
import dev.tideline.common.model.Names;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.StateStore;
import dev.tideline.common.state.TableState;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a view can go on from where it was, and starts it afresh if not. */
final class Generations {
    private static final Logger LOG = LoggerFactory.getLogger(Generations.class);

    private final Pipeline pipeline;
    private final StateStore state;
    private final ViewSpec view;
    private final LocalState local;
    private final Key<Generation> key;
    private final String prefix;
    private final ViewPlan plan;
    private final Topic output;
    private final ViewTransactions transactions;

    Generations(Pipeline pipeline, ViewSpec view, LocalState local, ViewPlan plan, Topic output) {
        this.pipeline = pipeline;
        this.state = pipeline.state();
        this.view = view;
        this.local = local;
        key = Generation.key(view.name());
        prefix = pipeline.names().internal("view-" + Names.hash(view.name().toString()) + "-");
        this.plan = plan;
        this.output = output;
        transactions = new ViewTransactions(pipeline, prefix, plan, output);
    }

    ViewTransactions transactions() {
        return transactions;
    }

    /** The generation that runs this plan. */
    Generation open() {
        String fingerprint = plan.fingerprint() + output.id();
        Generation generation = state.get(key)
                .filter(known -> known.ready() && fits(known, fingerprint))
                .orElseGet(() -> startAfresh(fingerprint));
        local.remove(olderThan(generation));
        return generation;
    }

    /** Each step is safe to repeat after a crash, and the transactional id lets only one process take them. */
    private Generation startAfresh(String fingerprint) {
        try (TransactionalProducer producer =
                new TransactionalProducer(pipeline.cluster(), pipeline.topics(), prefix + "start")) {
            producer.initTransactions();
            transactions.abortInState(producer);
            state.catchUp();
            Optional<Generation> last = state.get(key);
            Generation next =
                    last.filter(known -> fits(known, fingerprint)).orElseGet(() -> succeed(last, fingerprint));
            if (!next.ready()) {
                String schema = Records.schemaId(plan.output());
                producer.commit(List.of(
                        state.record(key, next),
                        state.record(Key.schema(schema), plan.output()),
                        state.record(
                                Key.TABLES.of(view.name()),
                                new TableState(view.name(), Views.SOURCE, output, schema, false, null))));
                transactions.abortInOutput(producer);
                new Emptying(pipeline, output, producer::commit).run(next.purge());
                removeOlderTopics(next);
                producer.commit(List.of(state.record(key, next.asReady())));
                state.catchUp();
            }
            return next.asReady();
        }
    }

    private boolean fits(Generation known, String fingerprint) {
        Optional<Instant> through = state.get(Generation.Progress.key(view.name()))
                .filter(progress -> progress.application().equals(known.application()))
                .map(Generation.Progress::through);
        return known.fingerprint().equals(fingerprint)
                && (through.isEmpty()
                        || plan.parts().stream()
                                .noneMatch(part -> DeleteHorizon.of(
                                                pipeline.topics(), part.topic().name())
                                        .hasPassed(through.get())))
                && !(known.ready() && transactions.hangIn(known.application()));
    }

    private Generation succeed(Optional<Generation> last, String fingerprint) {
        last.ifPresent(old -> {
            requireStopped(old.application());
            LOG.info(
                    "{} is emptied and filled again, because {}",
                    view.name(),
                    old.fingerprint().equals(fingerprint)
                            ? "it has not run for longer than its tables keep deletes, or Kafka left one of its transactions open"
                            : "its definition or its tables have changed");
        });
        int number = last.map(Generation::number).orElse(0) + 1;
        return new Generation(
                number,
                prefix + numbered(number) + UUID.randomUUID().toString().substring(0, 8),
                Generation.definitionOf(view),
                fingerprint,
                plan.exposed(),
                last.filter(old -> old.purge() || !plan.exposed().containsAll(old.exposed()))
                        .isPresent(),
                false);
    }

    /** Kafka deletes only a group that has no members, and from then on refuses a former member's transaction. */
    private void requireStopped(String application) {
        try {
            Threads.await(pipeline.cluster()
                    .admin()
                    .deleteConsumerGroups(List.of(application))
                    .all());
        } catch (GroupNotEmptyException e) {
            throw Problem.failed(
                    "Another process still runs the view as it was. Stop that one, or give it this configuration.", e);
        } catch (GroupIdNotFoundException e) {
            LOG.debug("Group {} is gone already", application);
        }
    }

    private void removeOlderTopics(Generation than) {
        Admin admin = pipeline.cluster().admin();
        List<String> topics = pipeline.topics().all();
        Threads.await(admin.deleteTopics(topics.stream().filter(olderThan(than)).toList())
                .all());
    }

    private Predicate<String> olderThan(Generation generation) {
        return name -> name.startsWith(prefix) && name.compareTo(prefix + numbered(generation.number())) < 0;
    }

    private static String numbered(int number) {
        return String.format(Locale.ROOT, "%06d-", number);
    }
}
