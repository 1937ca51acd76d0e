package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.db.Sql;
import dev.tideline.testkit.cdc.PostgresLogged;
import dev.tideline.testkit.chinook.Chinook;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Chinook in its published tables, with cascading keys added, under transactions that move children and delete parents. */
class ChinookCascadesTest extends TargetScenario {
    /** Names are spelled as for PostgreSQL. The other scripts have no underscores. */
    static final List<String> TABLES = List.of(
            "artist",
            "album",
            "genre",
            "media_type",
            "track",
            "playlist",
            "playlist_track",
            "employee",
            "customer",
            "invoice",
            "invoice_line");

    private static final List<List<String>> STEPS = List.of(
            replace("artist", "album", "artist_id", "(artist_id, name) VALUES (<new>, 'Artist <new>')"),
            replace(
                    "album",
                    "track",
                    "album_id",
                    "(album_id, title, artist_id) VALUES (<new>, 'Album <new>', <artist.artist_id>)"),
            replace("genre", "track", "genre_id", "(genre_id, name) VALUES (<new>, 'Genre <new>')"),
            replace(
                    "employee",
                    "customer",
                    "support_rep_id",
                    "(employee_id, last_name, first_name, reports_to) VALUES (<new>, 'L', 'F', <employee.employee_id>)"),
            replace(
                    "customer",
                    "invoice",
                    "customer_id",
                    "(customer_id, first_name, last_name, email) VALUES (<new>, 'F', 'L', 'c<new>@example.org')"),
            replace(
                    "invoice",
                    "invoice_line",
                    "invoice_id",
                    "(invoice_id, customer_id, invoice_date, total) VALUES (<new>, <customer.customer_id>, '2027-01-01', 1)"),
            List.of("UPDATE track SET album_id = <album.album_id>, unit_price = <9> WHERE track_id = <track.track_id>"),
            List.of(
                    "UPDATE invoice_line SET invoice_id = <invoice.invoice_id> WHERE invoice_line_id = <invoice_line.invoice_line_id>"),
            List.of(
                    "UPDATE employee SET reports_to = <employee.employee_id#1> WHERE employee_id = <employee.employee_id#2>"),
            List.of(
                    "DELETE FROM track WHERE track_id = <track.track_id>",
                    "INSERT INTO track (track_id, name, album_id, media_type_id, genre_id, milliseconds, unit_price) VALUES (<new>, 'Track <new>', <album.album_id>, 1, <genre.genre_id>, 1, 0.99)",
                    "INSERT INTO playlist_track (playlist_id, track_id) VALUES (<playlist.playlist_id>, <new>)",
                    "INSERT INTO invoice_line (invoice_line_id, invoice_id, track_id, unit_price, quantity) VALUES (<new>, <invoice.invoice_id>, <new>, 0.99, 1)"));

    /** Adds a parent, and deletes another after moving its children to the new one. */
    private static List<String> replace(String parent, String child, String column, String values) {
        String old = "<%s.%1$s_id#9>".formatted(parent);
        return List.of(
                "INSERT INTO %s %s".formatted(parent, values),
                "UPDATE %s SET %s = <new> WHERE %2$s = %s".formatted(child, column, old),
                "DELETE FROM %s WHERE %1$s_id = %s AND %1$s_id <> <new>".formatted(parent, old));
    }

    static String spelled(Engine engine, String sql) {
        return engine == Engine.POSTGRES ? sql : sql.replace("_", "");
    }

    static List<List<String>> steps(Engine source) {
        return STEPS.stream()
                .map(step -> step.stream().map(sql -> spelled(source, sql)).toList())
                .toList();
    }

    /** Fills the source, gives its tables the watermark {@code changed}, and makes the target's empty tables. */
    static void prepare(TestDatabase source, TestDatabase target) throws SQLException {
        Chinook.load(source);
        Chinook.createTables(target);
        cascade(source);
        cascade(target);
        if (source.engine() == Engine.POSTGRES) {
            source.execute(
                    "CREATE FUNCTION stamp() RETURNS trigger AS $$ BEGIN NEW.changed := now(); RETURN NEW; END $$ LANGUAGE plpgsql");
        }
        for (String table : TABLES) {
            String add = "ALTER TABLE %s ADD changed ".formatted(spelled(source.engine(), table));
            source.execute(
                    source.engine() == Engine.POSTGRES
                            ? add
                                    + "timestamptz DEFAULT now(); CREATE TRIGGER stamp BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION stamp()"
                                            .formatted(table)
                            : add + "datetime2 DEFAULT LOCALTIMESTAMP ON UPDATE LOCALTIMESTAMP");
        }
    }

    /** A reference to an employee is set to NULL, and every other one cascades. */
    private static void cascade(TestDatabase database) throws SQLException {
        List<String> statements = new ArrayList<>();
        try (Connection connection = database.connect()) {
            DatabaseMetaData meta = connection.getMetaData();
            for (String table : Sql.list(
                    meta.getTables(null, database.schema(), "%", new String[] {"TABLE"}), row -> row.getString(3))) {
                Sql.list(
                                meta.getImportedKeys(null, database.schema(), table),
                                key -> List.of(
                                        "ALTER TABLE %s DROP CONSTRAINT %s".formatted(table, key.getString(12)),
                                        "ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s"
                                                .formatted(
                                                        table,
                                                        key.getString(12),
                                                        key.getString(8),
                                                        key.getString(3),
                                                        key.getString(4),
                                                        key.getString(3).equalsIgnoreCase("employee")
                                                                ? "SET NULL"
                                                                : "CASCADE")))
                        .forEach(statements::addAll);
            }
        }
        assertThat(statements).hasSize(2 * 11);
        database.execute(statements.toArray(String[]::new));
    }

    /** Returns how many rows were compared. */
    static int expectSameRows(TestDatabase source, TestDatabase target) throws SQLException {
        int rows = 0;
        for (String table : TABLES) {
            String all = spelled(source.engine(), "SELECT * FROM %s ORDER BY 1, 2".formatted(table));
            List<List<String>> expected = read(source, all, 1);
            List<List<String>> actual = read(target, all, 0);
            assertThat(actual).as(table).hasSameSizeAs(expected);
            IntStream.range(0, actual.size())
                    .forEach(i -> assertThat(actual.get(i)).as(table).isEqualTo(expected.get(i)));
            rows += expected.size();
        }
        return rows;
    }

    /** Leaves out the last few columns, and spells equal numbers alike. */
    private static List<List<String>> read(TestDatabase database, String query, int leftOut) throws SQLException {
        try (Connection connection = database.connect()) {
            return Sql.query(connection, query, row -> {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= row.getMetaData().getColumnCount() - leftOut; i++) {
                    values.add(
                            row.getObject(i) instanceof Number
                                    ? row.getBigDecimal(i).stripTrailingZeros().toPlainString()
                                    : row.getString(i));
                }
                return values;
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"H2_SQLSERVER, H2_ORACLE, watermark", "POSTGRES, POSTGRES, cdc"})
    void itEndsEqual(Engine source, Engine target, String capture) throws SQLException {
        s = new Scenario(
                source == Engine.POSTGRES ? PostgresLogged.create().database() : source.create(), target.create());
        prepare(s.source(), s.target());
        s.configure(
                "tables: ['*']\nwatermark: changed\ncapture: " + capture,
                "create: false\nexclude: changed\naudit: never");
        s.sync();

        try (Connection connection = s.source().connect()) {
            new RandomTransactions(1, connection, steps(source)).commit(200);
        }
        s.run("run", "--once", "--full").expect(0);

        assertThat(expectSameRows(s.source(), s.target())).isGreaterThan(15_000);
    }
}
