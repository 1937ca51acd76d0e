package dev.tideline.cli.tables;

import dev.tideline.cli.command.ConfiguredCommand;
import dev.tideline.cli.command.JsonOption;
import dev.tideline.cli.command.Session;
import dev.tideline.cli.command.TableOption;
import dev.tideline.cli.command.Terminal;
import dev.tideline.cli.service.Consumers;
import dev.tideline.cli.service.ProducerOptions;
import dev.tideline.cli.service.Services;
import dev.tideline.common.Problem;
import dev.tideline.common.db.SourceRows;
import dev.tideline.common.model.TableName;
import dev.tideline.common.service.TableFilter;
import dev.tideline.common.service.TableOutcome;
import dev.tideline.common.service.Worker;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Run;
import dev.tideline.consumer.audit.Auditing;
import dev.tideline.consumer.audit.TableAudit;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.destination.Target;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Routes;
import dev.tideline.consumer.verify.Delivery;
import dev.tideline.consumer.verify.Repair;
import dev.tideline.consumer.verify.Verdict;
import dev.tideline.consumer.verify.Verifier;
import dev.tideline.consumer.write.Written;
import dev.tideline.producer.SweepRequests;
import dev.tideline.producer.select.Selection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tideline verify}. */
@Command(
        name = "verify",
        description = "Compare the source with the target, row by row.",
        footer = "%nExample: tideline verify --table 'sales.*' --repair --dry-run")
public final class VerifyCommand extends ConfiguredCommand {
    private record Pair(SourceRows source, Route route) {
        TableName name() {
            return route.source();
        }
    }

    @Option(
            names = "--repair",
            description = "Make the target equal to the source. This removes rows that the source lacks.")
    private boolean repair;

    @Mixin
    private TableOption tables;

    @Mixin
    private DryRunOption dryRun;

    @Mixin
    private JsonOption json;

    @Override
    protected int run(Session session) throws SQLException {
        Terminal terminal = session.terminal();
        EachTable each = new EachTable(terminal);
        List<Pair> pairs = pairs(session, each);
        Map<TableName, Verdict> verdicts = new LinkedHashMap<>();
        pairs.forEach(pair -> each.attempt(pair.name(), () -> verdicts.put(pair.name(), verify(session, pair))));
        List<Pair> differing = pairs.stream()
                .filter(pair -> Optional.ofNullable(verdicts.get(pair.name()))
                        .filter(verdict -> verdict.differences() > 0)
                        .isPresent())
                .toList();
        Changes repaired = new Changes();
        if (repair && dryRun.isSet()) {
            verdicts.forEach((table, verdict) -> repaired.add(
                    table, new Written(verdict.missing() + verdict.changed(), verdict.extra(), List.of())));
        } else if (repair && !differing.isEmpty()) {
            List<Pair> swept = catchUp(session, each, differing, repaired);
            Target target = PublishedTarget.open(session);
            repaired.converge(
                    each,
                    swept,
                    Pair::name,
                    (pair, first) ->
                            new Repair(target, terminal.progress()).run(pair.source(), published(target, pair)));
            repaired.tellRefusals(terminal);
            differing.forEach(pair ->
                    each.attempt(pair.name(), () -> verdicts.put(pair.name(), verify(session, pair))));
        }
        if (repair && !dryRun.isSet() && session.existingPipeline().isPresent()) {
            Target target = PublishedTarget.open(session);
            pairs.forEach(pair -> TableAudit.recheck(target, pair.route()));
        }
        VerdictReport report = new VerdictReport(verdicts, each.problems());
        if (json.isSet()) {
            terminal.printJson(
                    repair
                            ? Map.of("tables", report.lines(), "repaired", repaired.lines())
                            : Map.of("tables", report.lines()));
        } else {
            repaired.print(terminal, false, dryRun.isSet());
            report.print(terminal);
        }
        each.raise(verdicts.values().stream().allMatch(Verdict::isEqual) ? 0 : 1);
        return each.exitCode();
    }

    private List<Pair> pairs(Session session, EachTable each) throws SQLException {
        List<SourceRows> sources = each.selected(session, tables.filter()).stream()
                .map(Selection::rows)
                .toList();
        Routes routes = Routes.read(session.target(), session.config().target());
        List<Pair> pairs = new ArrayList<>();
        sources.forEach(
                source -> routes.of(source.schema().table()).ifPresent(route -> pairs.add(new Pair(source, route))));
        if (pairs.isEmpty() && each.problems().isEmpty()) {
            throw Problem.usage(
                    "No table is in both source.tables and target.tables, so there is nothing to compare. Check the two lists.");
        }
        return pairs;
    }

    /** Kafka is asked only when there is a difference or a column to explain, versions to count, or a run's table to find. */
    private static Verdict verify(Session session, Pair pair) throws SQLException {
        Run latest = pair.route().isDated()
                ? session.publishedPipeline().state().newestRun(pair.name()).orElse(null)
                : null;
        return Verifier.verify(
                pair.source(),
                session.target(),
                pair.route(),
                latest,
                session.terminal().progress(),
                new Delivery(
                        session::existingPipeline,
                        session.config().target().name(),
                        pair.name(),
                        (state, source) -> new SweepRequests(state, source).sweep(pair.name())));
    }

    /**
     * Sweeps and applies first. A row that was written behind its topic's back would never be changed or deleted by the
     * pipeline, since a sweep compares the source only with the topic.
     *
     * @return the tables whose sweep ended cleanly. The others count as failed
     */
    private static List<Pair> catchUp(Session session, EachTable each, List<Pair> pairs, Changes repaired)
            throws SQLException {
        TableFilter filter = TableFilter.of(pairs.stream().map(Pair::name).toList());
        Map<String, Worker> workers = new LinkedHashMap<>();
        workers.put("source", ProducerOptions.sweeping().open(session, filter, false));
        workers.put("target", Consumers.open(session, filter, false, false, Auditing.NONE));
        Map<String, List<TableOutcome>> outcomes = new Services(workers, session.terminal()).run(true);
        outcomes.getOrDefault("target", List.of())
                .forEach(outcome ->
                        repaired.add(outcome.table(), new Written(outcome.upserts(), outcome.deletes(), List.of())));
        Map<TableName, TableOutcome> sweeps = new HashMap<>();
        outcomes.getOrDefault("source", List.of()).forEach(outcome -> sweeps.put(outcome.table(), outcome));
        List<Pair> swept = new ArrayList<>();
        for (Pair pair : pairs) {
            TableOutcome sweep = sweeps.get(pair.name());
            if (sweep == null) {
                each.fail(pair.name(), "Not repaired, because it was not swept. Run the command again.", 3);
            } else if (sweep.problem() != null) {
                each.fail(
                        pair.name(),
                        "Not repaired, because its topic is not equal to the source. %s Then repair it again."
                                .formatted(sweep.problem()),
                        sweep.exitCode());
            } else {
                swept.add(pair);
            }
        }
        return swept;
    }

    private static Published published(Target target, Pair pair) {
        return new Published(
                pair.route(),
                target.pipeline()
                        .state()
                        .get(Key.TABLES.of(pair.name()))
                        .orElseThrow(() ->
                                Pause.because("It has not been published yet.", "Run `tideline run --once` first.")));
    }
}
