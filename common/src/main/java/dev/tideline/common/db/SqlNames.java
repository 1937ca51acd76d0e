package dev.tideline.common.db;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The names in a SQL text. It is not parsed, so the answers may hold too much. */
final class SqlNames {
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)--[^\\n]*+|/\\*.*?\\*/|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|\\[(?:[^\\]]++|\\]\\])*+\\]|[\\p{L}\\p{N}_$#@]++|\\S");
    private static final Pattern NAME = Pattern.compile("(?s)[\"\\[\\p{L}_].*");
    private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "APPLY");

    private final List<String> tokens;
    private final UnaryOperator<String> fold;

    /** @param fold gives the catalog's spelling of a name that is not quoted */
    SqlNames(String sql, UnaryOperator<String> fold) {
        this.tokens = TOKEN.matcher(sql)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.startsWith("--") && !token.startsWith("/*") && !token.startsWith("'"))
                .toList();
        this.fold = fold;
    }

    /** The parts of each name that stands where a table can. A part that is left out, as in {@code db..t}, is empty. */
    List<List<String>> tables() {
        List<List<String>> tables = new ArrayList<>();
        // For each open bracket, whether a comma in it separates tables.
        List<Boolean> inFrom = new ArrayList<>(List.of(false));
        boolean expected = false;
        for (int i = 0; i < tokens.size(); i++) {
            String word = word(i);
            int depth = inFrom.size() - 1;
            if (word.equals("(")) {
                inFrom.add(expected);
                continue;
            }
            if (word.equals(")") && depth > 0) {
                inFrom.remove(depth);
            } else if (word.matches("FROM|SELECT|WHERE|GROUP|ORDER")) {
                inFrom.set(depth, word.equals("FROM"));
            } else if (expected && NAME.matcher(word).matches()) {
                tables.add(partsAt(i));
            }
            expected = BEFORE_TABLE.contains(word) || (word.equals(",") && inFrom.get(depth));
        }
        return tables.stream().distinct().toList();
    }

    /** Whether it names this column, or selects all of some table's. */
    boolean mayRead(String column) {
        for (int i = 0; i < tokens.size(); i++) {
            boolean star = word(i).equals("*") && word(i + 1).matches("FROM|,");
            if (star || name(i).equalsIgnoreCase(column)) {
                return true;
            }
        }
        return false;
    }

    private List<String> partsAt(int start) {
        List<String> parts = new ArrayList<>(List.of(name(start)));
        for (int i = start + 1; word(i).equals(".") && i + 1 < tokens.size(); ) {
            boolean omitted = word(i + 1).equals(".");
            parts.add(omitted ? "" : name(i + 1));
            i += omitted ? 1 : 2;
        }
        return parts;
    }

    private String word(int index) {
        return index >= tokens.size() ? "" : tokens.get(index).toUpperCase(Locale.ROOT);
    }

    private String name(int index) {
        String token = tokens.get(index);
        if (token.length() < 2 || (token.charAt(0) != '"' && token.charAt(0) != '[')) {
            return fold.apply(token);
        }
        String close = token.substring(token.length() - 1);
        return token.substring(1, token.length() - 1).replace(close + close, close);
    }
}
