package dev.tideline.cli.setup;

import dev.tideline.common.Problem;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.Url;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC URL with its secrets taken out or, where it is not certain where they end, as it was typed.
 *
 * @param secrets other driver properties that are secret, such as a trust store's password
 */
record Address(String url, @Nullable String user, @Nullable String password, Map<String, String> secrets) {
    private static final String SECRET = "(\\w*(?:password\\d?|passwd|pwd|secret|token))";
    private static final Pattern AFTER_SEMICOLON =
            Pattern.compile("(?i);\\s*" + SECRET + "\\s*=\\s*(?:\\{((?:[^}]|\\}\\})*+)\\}|(?!\\s*\\{)([^;]*))");
    private static final Pattern IN_QUERY = Pattern.compile("(?i)(?<=[?&])" + SECRET + "=([^&]*)&?");
    private static final Pattern ORACLE = Pattern.compile("(?i)(jdbc:oracle:\\w+:)([^/@]+)/(?:\"([^\"]*)\"|(.*))@");
    private static final Pattern BEFORE_HOST = Pattern.compile("([^/;?]*://)([^/:@;?]+):(?!\\d+[/;?,])(.*)@");

    /** What may follow a secret and be taken for a property of its own, and not for the rest of that secret. */
    private static final Pattern USUAL_PROPERTIES = Pattern.compile("(?i)(?:[;&]\\s*(?:user|databaseName|database"
            + "|instanceName|encrypt|trustServerCertificate|ssl|sslmode|currentSchema|mode)\\s*=[\\w .@-]*)*+[;&]?");

    static Address parse(String option, String typed) {
        String url = typed.strip();
        if (!url.regionMatches(true, 0, "jdbc:", 0, 5)) {
            if (option.equals("--target") && url.matches("(?i)(s3://|file:)[^@?;]*")) {
                return new Address(url, null, null, Map.of());
            }
            throw Problem.usage(
                    option
                            + " needs a JDBC URL, such as 'jdbc:sqlserver://host;databaseName=crm' or jdbc:oracle:thin:@//host:1521/service.");
        }
        url = Pattern.compile("(?i)^jdbc:\\w+")
                .matcher(url)
                .replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT));
        Address whole = new Address(url, null, null, Map.of());
        if (!secretsEndClearly(url)) {
            return whole;
        }
        // Of the drivers that take a query, only PostgreSQL's decodes it.
        UnaryOperator<String> decode = url.startsWith("jdbc:postgresql:") ? Url::decode : UnaryOperator.identity();
        Map<String, String> secrets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        url = IN_QUERY.matcher(url)
                .replaceAll(found -> keep(secrets, found.group(1), decode.apply(found.group(2))))
                .replaceFirst("[?&]$", "");
        url = AFTER_SEMICOLON
                .matcher(url)
                .replaceAll(found -> keep(
                        secrets,
                        found.group(1),
                        found.group(2) == null ? found.group(3) : found.group(2).replace("}}", "}")));

        String user = null;
        Matcher oracle = ORACLE.matcher(url);
        Matcher host = BEFORE_HOST.matcher(url);
        if (oracle.lookingAt()) {
            user = oracle.group(2);
            secrets.put("password", Objects.requireNonNullElse(oracle.group(3), oracle.group(4)));
            url = oracle.group(1) + "@" + url.substring(oracle.end());
        } else if (host.lookingAt()) {
            user = Url.decode(host.group(2));
            secrets.put("password", Url.decode(host.group(3)));
            url = host.group(1) + url.substring(host.end());
        }
        if (new Url(url).holdsSecret()) {
            return whole;
        }
        String password = secrets.remove("password");
        return new Address(url, user, password, secrets);
    }

    private static boolean secretsEndClearly(String url) {
        Matcher secret = Pattern.compile("(?i)[?&;]\\s*" + SECRET + "\\s*=").matcher(url);
        if (new Url(url).isUnclear()) {
            return false;
        }
        if (!secret.find()) {
            return true;
        }
        String rest = url.substring(secret.start());
        Pattern property = rest.startsWith(";") ? AFTER_SEMICOLON : IN_QUERY;
        String others = property.matcher(rest).replaceAll("").replaceFirst("^\\?", "&");
        return USUAL_PROPERTIES.matcher(others).matches();
    }

    /** What is given here wins over what the URL said. */
    Address as(@Nullable String otherUser, @Nullable String otherPassword) {
        return new Address(
                url,
                otherUser == null ? user : otherUser.strip(),
                otherPassword == null ? password : otherPassword,
                secrets);
    }

    DatabaseConfig database() {
        return new DatabaseConfig(url, user, password, secrets, null, 1);
    }

    private static String keep(Map<String, String> secrets, String name, String value) {
        secrets.put(name, value);
        return "";
    }

    @Override
    public String toString() {
        return new Url(url).toString();
    }
}
