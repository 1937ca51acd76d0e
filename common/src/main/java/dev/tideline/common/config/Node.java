package dev.tideline.common.config;

import dev.tideline.common.Problem;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A value of the configuration that knows where it stands: a text, a list, or keys with values.
 * References to the environment and to files are resolved when a text is read. Every reader throws
 * a usage {@link Problem} with the file and line if the value is not what it reads.
 */
public final class Node {
    enum Shape {
        /** A key with nothing after it, which counts as left out. */
        EMPTY,
        TEXT,
        LIST,
        MAP
    }

    private static final Set<String> YES = Set.of("true", "yes", "on", "y", "t", "1");
    private static final Set<String> NO = Set.of("false", "no", "off", "n", "f", "0");

    private final Place place;
    private final Shape shape;
    private final String typed;
    private final List<Node> children;
    private final UnaryOperator<String> expand;
    private final String key;

    private Node(Place place, Shape shape, String typed, List<Node> children, UnaryOperator<String> expand) {
        this.place = place;
        this.shape = shape;
        this.typed = typed;
        this.children = List.copyOf(children);
        this.expand = expand;
        this.key = Spelling.normal(place.key());
        Secrets.registerUrlWithin(place.key());
    }

    static Node ofText(Place place, String typed, UnaryOperator<String> expand) {
        return new Node(place, Shape.TEXT, typed, List.of(), expand);
    }

    static Node of(Place place, Shape shape, List<Node> children) {
        return new Node(place, shape, "", children, UnaryOperator.identity());
    }

    Node emptyChild(String name) {
        return of(place.under(name), Shape.EMPTY, List.of());
    }

    /** The key that this value stands under, as typed. */
    public String name() {
        return place.key();
    }

    public int line() {
        return place.line();
    }

    public boolean isEmpty() {
        return shape == Shape.EMPTY;
    }

    public boolean isText() {
        return shape == Shape.TEXT;
    }

    public boolean isList() {
        return shape == Shape.LIST;
    }

    public boolean isMap() {
        return shape == Shape.MAP;
    }

    /** An error that names this value's file, line and keys. */
    public Problem problem(String message) {
        return place.problem(message);
    }

    /** The text with every space kept, as a password needs. */
    public String verbatim() {
        if (isList() || isMap()) {
            throw problem("Expected one value here. If it starts with [ or {, put it in 'single quotes'.");
        }
        String text = located(expand, typed);
        Secrets.registerUrlWithin(text);
        return text;
    }

    /** Whether this value, or one under it, can read differently later. */
    boolean refersToFile() {
        return References.namesFile(typed) || children.stream().anyMatch(Node::refersToFile);
    }

    /** The text without spaces around it; never empty. */
    public String text() {
        String text = Spelling.trim(verbatim());
        if (text.isEmpty()) {
            throw problem("The value is empty. Give one, or remove the key.");
        }
        return text;
    }

    /** Reads the text with a parser, and adds this value's place to the parser's problem. */
    public <T> T as(Function<String, T> parser) {
        return located(parser, text());
    }

    <T> T located(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (Problem e) {
            throw problem(String.valueOf(e.getMessage()));
        }
    }

    public boolean bool() {
        String word = Spelling.normal(text());
        if (!YES.contains(word) && !NO.contains(word)) {
            throw problem("'" + text() + "' is neither true nor false.");
        }
        return YES.contains(word);
    }

    /** A whole number within the bounds, which may be written 10_000 or 10,000. */
    public int integer(int least, int most) {
        String text = text();
        if (text.matches("\\d{1,12}|\\d{1,3}([_,]\\d{3}){1,3}")) {
            long number = Long.parseLong(text.replaceAll("[_,]", ""));
            if (number >= least && number <= most) {
                return (int) number;
            }
        }
        throw problem("'" + text + "' is not a whole number from " + least + " to " + most + ".");
    }

    /** One of the given lower-case words, typed in any letter case. */
    public String oneOf(List<String> words) {
        String word = Spelling.normal(text());
        if (!words.contains(word)) {
            throw problem("'" + text() + "' is not one of " + String.join(", ", words) + ".");
        }
        return word;
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        E[] constants = type.getEnumConstants();
        List<String> words =
                Arrays.stream(constants).map(c -> Spelling.normal(c.name())).toList();
        return constants[words.indexOf(oneOf(words))];
    }

    /** A list's items. Any other value is a list of one. */
    public List<Node> items() {
        return isList() || isEmpty() ? children : List.of(this);
    }

    /** A list of texts, also when written {@code a, b, c}. */
    public List<String> names() {
        if (!isText()) {
            return items().stream().map(Node::text).toList();
        }
        return Arrays.stream(text().split(",", -1))
                .map(Spelling::trim)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The values under this one, in the file's order, each with its key as its {@link #name}. */
    public List<Node> entries() {
        if (isList() || (isText() && !typed.matches("(?i)null|~"))) {
            throw problem("Expected keys with values here, each written 'key: value'.");
        }
        return children;
    }

    /** Refuses keys other than the given lower-case ones, and a key spelt in two ways. */
    public Node allow(List<String> known) {
        Map<String, Node> seen = new HashMap<>();
        for (Node entry : entries()) {
            if (!known.contains(entry.key)) {
                String advice = Spelling.nearest(entry.key, known, 4)
                        .map(near -> "Did you mean '" + near + "'?")
                        .orElse("The keys here are " + String.join(", ", known) + ".");
                throw place.at(entry.line()).problem("Unknown key '" + entry.name() + "'. " + advice);
            }
            Node first = seen.putIfAbsent(entry.key, entry);
            if (first != null) {
                throw entry.repeats(first);
            }
        }
        return this;
    }

    Problem repeats(Node first) {
        return problem("This is given twice" + (first.line() > 0 ? ", first on line " + first.line() : "")
                + ". Keep one of them.");
    }

    /** The value under a lower-case key, typed in any letter case and with {@code _} or {@code -}. */
    public Optional<Node> get(String wanted) {
        return find(wanted).filter(entry -> !entry.isEmpty());
    }

    /** Like {@link #get}, but also finds a key with nothing after it. */
    Optional<Node> find(String wanted) {
        return entries().stream().filter(entry -> entry.key.equals(wanted)).findFirst();
    }

    public Node require(String wanted) {
        return get(wanted).orElseThrow(() -> problem("'" + wanted + "' is missing. Add it."));
    }

    /** The entries by their keys as typed, in the file's order. */
    public <T> Map<String, T> map(Function<Node, T> reader) {
        Map<String, T> map = new LinkedHashMap<>();
        entries().forEach(entry -> map.put(entry.name(), reader.apply(entry)));
        return Collections.unmodifiableMap(map);
    }
}
