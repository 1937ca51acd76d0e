package dev.tideline.consumer.destination;

import dev.tideline.common.db.Database;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Sql;
import dev.tideline.common.db.Timeouts;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.StateStore;
import dev.tideline.consumer.layout.Layout;
import dev.tideline.consumer.layout.Lineage;
import dev.tideline.consumer.layout.Located;
import dev.tideline.consumer.layout.Pause;
import dev.tideline.consumer.layout.Plan;
import dev.tideline.consumer.layout.Planner;
import dev.tideline.consumer.layout.Route;
import dev.tideline.consumer.layout.Stage;
import dev.tideline.consumer.position.Fenced;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the DDL that a schema needs of its destination and staging, each time outside any chunk's transaction. */
final class Preparation {
    private static final Logger LOG = LoggerFactory.getLogger(Preparation.class);

    /** Engines on which a failed statement does not undo the DDL before it. */
    private static final Set<String> COMMIT_DDL = Set.of("oracle", "mysql");

    /** A layout that the catalog agrees with, and the table as it was described. */
    record Ready(Layout layout, Located table, boolean ranDdl) {}

    private final Target target;
    private final Route route;
    private final Database database;
    private final boolean mayCreate;

    /** Unless it {@code mayCreate} the destination, finding none throws {@link Fenced}. */
    Preparation(Target target, Route route, boolean mayCreate) {
        this.mayCreate = mayCreate;
        this.target = target;
        this.route = route;
        this.database = target.database();
    }

    /** With {@code alter} false, pauses rather than run anything. */
    Ready prepare(TableName name, TableSchema schema, TableSchema newest, boolean alter) throws SQLException {
        StateStore state = target.pipeline().state();

        List<String> tried = List.of();
        SQLException failure = null;
        while (true) {
            Located table = database.read(connection -> Located.find(connection, database.dialect(), name));
            // Only after the look at the table, since another consumer records that it creates one before it does.
            if (Adoption.of(state, target.name(), route).isEmpty()) {
                state.catchUp();
            }
            Optional<Adoption> known = Adoption.of(state, target.name(), route);
            Lineage lineage = Adoption.lineage(table.table() == null ? Optional.empty() : known, schema, newest);
            Plan plan = database.read(
                    connection -> Planner.plan(connection, target.engine(), route, table, schema, lineage));
            List<String> ddl = plan.ddl().isEmpty() && alter ? missingStaging(database, plan.layout()) : plan.ddl();
            if (ddl.isEmpty()) {
                if (alter && !known.map(Adoption::first).equals(Optional.of(lineage.first()))) {
                    new Adoption(lineage.created(), schema).record(state, target.name(), route);
                }
                if (alter) {
                    Preconditions.require(database, plan.layout());
                }
                return new Ready(plan.layout(), table, !tried.isEmpty());
            }
            // A statement that failed is tried again only if the plan has changed, as when another consumer was
            // quicker.
            if (!alter || ddl.equals(tried)) {
                throw Pause.because(
                        failure == null
                                ? "%s is not ready for the source's columns.".formatted(table.name())
                                : "Could not prepare %s: %s.".formatted(table.name(), Sql.message(failure)),
                        Pause.run(ddl));
            }
            if (plan.creates() && !mayCreate) {
                throw new Fenced("the table has been dropped");
            }
            if (plan.creates()) {
                new Adoption(true, schema).record(state, target.name(), route);
            }
            tried = ddl;
            failure = run(ddl, table.name(), plan.creating());
            if (failure != null && plan.creates() && database.classify(failure) == Failure.RIGHTS) {
                // Whoever creates it instead owns it.
                new Adoption(false, schema).record(state, target.name(), route);
            }
        }
    }

    static List<String> missingStaging(Database database, Layout layout) throws SQLException {
        if (layout.stage() instanceof Stage.Own own) {
            TableName shared = own.staging().shared();
            if (shared != null
                    && database.read(connection -> database.catalog().describe(connection, shared))
                            .isEmpty()) {
                return own.staging().create();
            }
        }
        return List.of();
    }

    /** The first {@code creating} statements create the table. Returns the error, unless it is a passing one. */
    private @Nullable SQLException run(List<String> ddl, TableName table, int creating) throws SQLException {
        AtomicInteger done = new AtomicInteger();
        try {
            database.write(connection -> {
                Timeouts.allowLongStatements(connection);
                for (String sql : ddl) {
                    Sql.execute(connection, sql);
                    done.incrementAndGet();
                }
            });
            if (creating > 0) {
                LOG.info("Created {}", table);
            } else {
                ddl.forEach(sql -> LOG.info("Ran {}", sql.replaceAll("\\s+", " ")));
            }
            return null;
        } catch (SQLException e) {
            if (done.get() > 0
                    && done.get() < creating
                    && COMMIT_DDL.contains(database.dialect().name())) {
                // Left half made, the table would pass for ready at the next attempt.
                database.write(connection -> Sql.execute(
                        connection, "DROP TABLE " + database.dialect().quote(table)));
            }
            if (database.classify(e).isPassing()) {
                throw e;
            }
            return e;
        }
    }
}
