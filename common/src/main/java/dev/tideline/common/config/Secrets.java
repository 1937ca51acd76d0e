package dev.tideline.common.config;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows every secret that this process has resolved, so that logs and messages can be filtered.
 *
 * <p>A password such as "oracle" or the user's own name is masked only where it stands as a
 * password: masking the word everywhere would wreck messages, and the gaps would give it away.
 */
public final class Secrets {
    static final String MASK = "****";

    private static final Pattern MASKED = Pattern.compile("\\*{4}[:,.'\")]*(\\s|$)");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)password|passwd|passphrase|pwd|secret|credential|jaas"
                    + "|(^|[._-])pass$|token$|(access|api|private|keystore|hash|mask)[._-]?key$|user[._-]info$");
    private static final Pattern COMMON_WORD = Pattern.compile(".{1,3}|[A-Za-z][a-z]{1,7}|[A-Z]{1,8}|\\d{1,5}");
    private static final String NAME = "(?:password\\d?|passwd|pwd|secret|token)";

    /** Group 1 of each is a password, inside a URL or a JAAS line. */
    private static final List<Pattern> EMBEDDED = Stream.of(
                    ";\\s*\\w{0,30}" + NAME + "\\s*=\\s*\\{((?:[^}\\n]|\\}\\})++)\\}",
                    ";\\s*\\w{0,30}" + NAME + "\\s*=\\s*+([^;{\\n][^;\\n]*)",
                    "[?&]\\w{0,30}" + NAME + "=([^&\\s]+)",
                    "[(,]" + NAME + "=([^),\\s]+)",
                    NAME + "\\s*=\\s*\"((?:[^\"\\\\\\n]|\\\\.)++)\"",
                    NAME + "='([^'\\n]+)'",
                    "\\s" + NAME + "=([^\\s;\"']+)",
                    "jdbc:oracle:\\w+:[^/@\\s]+/\"([^\"\\n]+)\"@",
                    "jdbc:oracle:\\w+:[^/@\\s]+/([^\"\\s]\\S*)@",
                    "://[^/:@;\\s]+:(?!\\d+[/;?,])([^\\s]+)@")
            .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
            .toList();

    private static final Pattern USER =
            Pattern.compile("(?i)(?:user(?:name)?=\"?|jdbc:oracle:\\w+:|://(?=\\w+:\\S+@))(\\w+)");

    private static final Pattern URL_START = Pattern.compile("(?i)jdbc:|s3://");

    /** So that a secret that holds another is masked whole. */
    private static final Comparator<String> LONGEST_FIRST =
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());

    private static final Set<String> DISTINCTIVE = new ConcurrentSkipListSet<>(LONGEST_FIRST);
    private static final Map<String, Url> URLS = new ConcurrentSkipListMap<>(LONGEST_FIRST);
    private static final Map<String, Pattern> WORDS = new ConcurrentHashMap<>();

    private Secrets() {}

    public static void register(String secret) {
        if (secret.isBlank() || WORDS.containsKey(secret)) {
            return;
        }
        if (COMMON_WORD.matcher(secret).matches()) {
            registerWord(secret);
        } else {
            DISTINCTIVE.add(secret);
        }
    }

    /** From now on, messages show only this URL's address. */
    public static void registerUrl(String text) {
        Url url = new Url(text);
        if (!text.startsWith("file:") && !url.body().equals(url.shownBody())) {
            URLS.putIfAbsent(url.body(), url);
        }
    }

    /** For what the user typed where no URL belongs, which an error may quote. */
    public static void registerUrlWithin(String text) {
        Matcher url = URL_START.matcher(text);
        if (url.find()) {
            registerUrl(text.substring(url.start()).strip());
        }
    }

    public static String mask(String text) {
        String masked = text;
        for (Map.Entry<String, Url> url : URLS.entrySet()) {
            if (masked.contains(url.getKey())) {
                masked = masked.replace(url.getKey(), url.getValue().shownBody());
            }
        }
        return maskPasswords(masked);
    }

    /** For the words of a driver or another library, which may quote any piece of a URL. */
    public static String maskQuoted(String text) {
        String masked = mask(text);
        for (Url url : URLS.values()) {
            masked = url.maskPieces(masked);
        }
        return masked;
    }

    /** Leaves the rest of a URL as it is. Stored identities of databases hash the result, so it must stay the same. */
    public static String maskPasswords(String text) {
        String masked = text;
        for (String secret : DISTINCTIVE) {
            masked = masked.replace(secret, MASK);
        }
        for (Pattern place : WORDS.values()) {
            masked = maskGroup(place, masked);
        }
        return withoutPasswords(masked);
    }

    /** What is left of a URL whatever its passwords are. */
    static String withoutPasswords(String url) {
        String rest = url;
        for (Pattern place : EMBEDDED) {
            rest = maskGroup(place, rest);
        }
        return rest;
    }

    static boolean looksSecret(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    static void registerLogin(@Nullable String user, String password) {
        if (!password.isBlank() && password.equalsIgnoreCase(user)) {
            registerWord(password);
            DISTINCTIVE.remove(password);
        } else {
            register(password);
        }
    }

    static void registerProperty(String name, String value) {
        if (looksSecret(name)) {
            register(value);
        }
        registerWithin(value);
    }

    /** Registers the passwords inside a URL or a JAAS line, also as a driver would decode them. */
    static void registerWithin(String text) {
        String user = USER.matcher(text)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse(null);
        for (Pattern place : EMBEDDED) {
            place.matcher(text).results().map(found -> found.group(1)).forEach(secret -> {
                registerLogin(user, secret);
                register(secret.replace("}}", "}"));
                register(Url.decode(secret));
            });
        }
    }

    private static void registerWord(String word) {
        WORDS.computeIfAbsent(
                word,
                w -> Pattern.compile(
                        "(?i:" + NAME + "[\"']?\\s*[=:]|identified by)\\s*[\"']?(" + Pattern.quote(w) + ")(?!\\w)"));
    }

    private static String maskGroup(Pattern place, String text) {
        return place.matcher(text).replaceAll(found -> {
            // A known password is masked already, and what follows it is the rest of the message.
            String shown = MASKED.matcher(found.group(1)).lookingAt() ? found.group(1) : MASK;
            return Matcher.quoteReplacement(
                    text.substring(found.start(), found.start(1)) + shown + text.substring(found.end(1), found.end()));
        });
    }
}
