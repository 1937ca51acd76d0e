package dev.tideline.consumer.engine;

import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An enabled trigger of a destination.
 *
 * @param text its definition and the code that it runs; empty if the login may not read them
 */
public record Trigger(String name, String text) {
    private static final Pattern COMMENTS = Pattern.compile("(?s)--[^\n]*|/\\*.*?\\*/");
    private static final Pattern CONDITIONAL = Pattern.compile("(?i)\\b(IF|WHEN|CASE)\\b");

    /** How far a trigger's text shows that it changes a column. */
    public enum Assigns {
        NEVER,
        /** Under a condition, or from the column's own value. */
        SOMETIMES,
        ALWAYS
    }

    /** Runs a query that gives the name and the text of each. */
    public static List<Trigger> read(Connection connection, String query, Object... values) throws SQLException {
        return Sql.query(
                connection,
                query,
                row -> new Trigger(row.getString(1), Objects.toString(row.getString(2), "")),
                values);
    }

    /** A reading of the text, for advice before anything is written. Only the stored row proves what a trigger did. */
    public Assigns assigns(String table, String column) {
        String code = code();
        String name = "(?<![\\w$#])" + Pattern.quote(column) + "(?![\\w$#])";
        String ofNewRow = "(?:^|[;,]|\\b(?:BEGIN|THEN|ELSE|LOOP|SET)\\b)\\s*:?NEW\\." + name + "\\s*:?=";
        String intoNewRow = "\\bINTO\\s+:?NEW\\." + name;
        String byUpdate = "\\bUPDATE\\s+(?:(?:\\w+\\.)*%s\\b|(?=[^;]*\\bFROM\\s+(?:\\w+\\.)*%1$s\\b)\\w+)"
                        .formatted(Pattern.quote(table))
                + "[^;]*?\\bSET\\s(?:(?:(?!\\b(?:WHERE|FROM)\\b)[^;])*?,)?\\s*(?:\\w+\\.)?" + name + "\\s*=";
        // PostgreSQL's own trigger functions, such as moddatetime, take the column as their first argument.
        String byArgument = "\\bEXECUTE FUNCTION [\\w.]+\\('" + name + "'";
        Matcher assignment = Pattern.compile(
                        "(?is)(?:(" + ofNewRow + "|" + intoNewRow + "|" + byUpdate + ")|" + byArgument + ")([^;]*)")
                .matcher(code);
        if (!assignment.find()) {
            return Assigns.NEVER;
        }
        boolean fromItself =
                Pattern.compile("(?i)" + name).matcher(assignment.group(2)).find();
        return assignment.group(1) == null
                        || fromItself
                        || CONDITIONAL.matcher(code).find()
                ? Assigns.SOMETIMES
                : Assigns.ALWAYS;
    }

    /** Whether its text has a statement that changes the rows of a table. */
    public boolean writes(String table) {
        return Pattern.compile("(?i)\\b(UPDATE|DELETE(\\s+FROM)?|(INSERT|MERGE)(\\s+INTO)?)\\s+(\\w+\\.)*"
                        + Pattern.quote(table) + "(?![\\w$#.])")
                .matcher(code())
                .find();
    }

    /** Without comments, and without the quotes around names. */
    private String code() {
        return COMMENTS.matcher(text).replaceAll(" ").replaceAll("[\"`\\[\\]]", "");
    }
}
