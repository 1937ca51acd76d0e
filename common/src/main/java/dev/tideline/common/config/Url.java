package dev.tideline.common.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a URL's address, which messages may show, from its login and properties, which they may not.
 *
 * <p>The URL may be of any driver and may be malformed, most often by a delimiter inside a password. So this looks for
 * no password: it keeps what can only be an address, and hides the rest.
 */
public final class Url {
    private static final Pattern SCHEME =
            Pattern.compile("(?i)(?:\\w+:)+//|jdbc:oracle:(?:thin|oci8?|kprb):|jdbc:\\w+:|file:|");
    private static final Pattern ADDRESS = Pattern.compile("[\\p{L}\\p{N}_.:/,\\[\\]\\\\%~+-]*");
    private static final Pattern PATH = Pattern.compile("[^?;&=(]*");
    private static final String HOST = "(?:\\[[^\\]]*\\]|[^:/,]*)(?::\\d{1,5})?";
    private static final Pattern HOSTS = Pattern.compile(HOST + "(?:," + HOST + ")*+(?:/.*)?");
    private static final Pattern PROPERTY = Pattern.compile("[?;]\\s*[\\w.]+\\s*=");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern NAME = Pattern.compile("([\\w.-]+)\\s*=");
    private static final Pattern SECRET_HINT = Pattern.compile("(?i)pas+w|^pas+$|pw|^(key|auth|sig|signature)$");

    /** Some drivers take parts of the address as properties. */
    private static final Pattern ADDRESS_PROPERTY = Pattern.compile(
            "(?i)[;(]\\s*(host|port|protocol|sid|service_name|serverName|instanceName|database|databaseName)\\s*=[\\w. -]*");

    private final String scheme;
    private final boolean unclear;
    private final String login;
    private final String address;
    private final String properties;
    private final Set<String> hiddenWords;

    public Url(String text) {
        scheme = start(SCHEME, text);
        String rest = text.substring(scheme.length());
        int at = rest.lastIndexOf('@');
        String first = start(ADDRESS, rest);
        boolean hasHosts = scheme.endsWith("//");
        boolean atIsInAProperty = hasHosts
                && HOSTS.matcher(first).matches()
                && !start(PROPERTY, rest.substring(first.length())).isEmpty();
        unclear = at < 0
                ? scheme.toLowerCase(Locale.ROOT).startsWith("jdbc:oracle:")
                : !atIsInAProperty && rest.substring(0, at).chars().anyMatch(c -> "?;&=".indexOf(c) >= 0);
        login = unclear ? rest : rest.substring(0, atIsInAProperty ? 0 : at + 1);
        String found = start(hasHosts || at >= 0 ? ADDRESS : PATH, rest.substring(login.length()));
        if (rest.startsWith("=", login.length() + found.length())) {
            found = found.replaceFirst("[\\w.-]+$", "");
        }
        address = !hasHosts || HOSTS.matcher(found).matches() ? found : "";
        properties = rest.substring(login.length() + address.length());
        hiddenWords = findHiddenWords();
    }

    /** Whether a property of this name may hold a secret, also under a name that no driver knows. */
    public static boolean isSecret(String name) {
        return Secrets.looksSecret(name) || SECRET_HINT.matcher(name).find();
    }

    /** Whether it has, or may have, a login or a secret property. */
    public boolean holdsSecret() {
        boolean badAddress = address.isEmpty() && !start(ADDRESS, properties).isEmpty();
        return login.length() > 1 || badAddress || firstSecret() < properties.length();
    }

    /** Whether a delimiter before the last @ leaves it open where the login ends and the address begins. */
    public boolean isUnclear() {
        return unclear;
    }

    /** The URL after its scheme, which is how a driver that is given another scheme still quotes it. */
    String body() {
        return login + address + properties;
    }

    String shownBody() {
        String shownLogin = login.length() <= 1 ? login : Secrets.MASK + (address.isEmpty() ? "" : "@");
        String delimiter = properties.startsWith("?") || properties.startsWith(";") ? properties.substring(0, 1) : "";
        return shownLogin + address + (properties.isEmpty() ? "" : delimiter + Secrets.MASK);
    }

    /** The words of the login and the properties. A name counts only where it may be the rest of a password. */
    private Set<String> findHiddenWords() {
        int secret = firstSecret();
        String values =
                NAME.matcher(withoutAddress(properties.substring(0, secret))).replaceAll(" ");
        String hidden = String.join(" ", login, values, withoutAddress(properties.substring(secret)));
        Set<String> words = words(hidden + " " + decode(hidden));
        words.removeAll(words(scheme + address + " user password true false"));
        return words;
    }

    /** Undoes percent-encoding, and leaves a % that is none. */
    public static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    private int firstSecret() {
        return NAME.matcher(properties)
                .results()
                .filter(name -> isSecret(name.group(1)))
                .map(MatchResult::start)
                .findFirst()
                .orElse(properties.length());
    }

    private static String withoutAddress(String text) {
        return ADDRESS_PROPERTY.matcher(text).replaceAll(" ");
    }

    private static Set<String> words(String text) {
        return WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    private static String start(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.lookingAt() ? found.group() : "";
    }

    /** Masks any piece of the login or the properties in what a driver said, in any letter case. */
    public String maskPieces(String text) {
        return WORD.matcher(text.replace(body(), shownBody()))
                .replaceAll(word -> hiddenWords.contains(word.group()) ? Secrets.MASK : word.group())
                .replaceAll("\\*{4}(?:\\p{Punct}*\\*{4})+", Secrets.MASK);
    }

    /** What messages may show. */
    @Override
    public String toString() {
        return scheme + shownBody();
    }
}
