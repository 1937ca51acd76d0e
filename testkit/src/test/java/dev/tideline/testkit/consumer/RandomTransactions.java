package dev.tideline.testkit.consumer;

import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded transactions on a source, as an application makes them: each commits whole, or fails and leaves nothing. */
final class RandomTransactions {
    private static final int MOST_STEPS = 3;

    private final Random random;
    private final Connection connection;
    private final List<List<String>> steps;
    private int serial = 100_000;

    /**
     * Each step is some statements. In them, {@code <new>} is a number that has not been used, {@code <9>} a random
     * number below 9, and {@code <table.column>} a random row's value. One stands for the same value throughout its step,
     * unless a {@code #} and a digit tell it from the others.
     */
    RandomTransactions(long seed, Connection connection, List<List<String>> steps) throws SQLException {
        this.random = new Random(seed);
        this.connection = connection;
        this.steps = steps;
        connection.setAutoCommit(false);
    }

    void commit(int transactions) throws SQLException {
        for (int done = 0, failed = 0; done < transactions; ) {
            try {
                for (int step = random.nextInt(MOST_STEPS); step >= 0; step--) {
                    run(steps.get(random.nextInt(steps.size())));
                }
                connection.commit();
                done++;
            } catch (SQLException e) {
                connection.rollback();
                // The source's own constraints refuse some, but never most.
                if (!e.getSQLState().startsWith("23") || ++failed > 20 + done) {
                    throw e;
                }
            }
        }
    }

    private void run(List<String> step) throws SQLException {
        Map<String, String> values = new HashMap<>();
        for (String template : step) {
            StringBuilder sql = new StringBuilder();
            Matcher placeholder = Pattern.compile("<([\\w.]+)(#\\d)?>").matcher(template);
            while (placeholder.find()) {
                if (!values.containsKey(placeholder.group())) {
                    values.put(placeholder.group(), value(placeholder.group(1)));
                }
                placeholder.appendReplacement(sql, values.get(placeholder.group()));
            }
            Sql.execute(connection, placeholder.appendTail(sql).toString());
        }
    }

    private String value(String name) throws SQLException {
        if (!name.contains(".")) {
            return String.valueOf(name.equals("new") ? serial++ : random.nextInt(Integer.parseInt(name)));
        }
        String[] parts = name.split("\\.", -1);
        List<String> all = Sql.query(
                connection, "SELECT %s FROM %s ORDER BY 1".formatted(parts[1], parts[0]), row -> row.getString(1));
        return all.isEmpty() ? "-1" : all.get(random.nextInt(all.size()));
    }
}
