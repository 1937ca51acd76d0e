package dev.tideline.testkit.cdc;

import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;

/** A PostgreSQL database, on which Tideline makes its own publication and slot. */
public record PostgresLogged(TestDatabase database) implements LoggedSource {
    public static PostgresLogged create() {
        return of(Engine.POSTGRES.create());
    }

    /** A database cannot be dropped until the server has noticed that its slot's reader is gone. */
    public static PostgresLogged of(TestDatabase made) {
        return new PostgresLogged(
                new TestDatabase(made.engine(), made.login(), made.schema(), () -> Scenario.eventually(made::close)));
    }

    @Override
    public void enable(String table) {}

    @Override
    public void unlogged(String table, String... statements) {
        String publication =
                database.rows("SELECT pubname FROM pg_publication").get(0).get(0);
        database.execute("ALTER PUBLICATION %s DROP TABLE %s; %s; ALTER PUBLICATION %1$s ADD TABLE %2$s"
                .formatted(publication, table, String.join(";", statements)));
    }
}
