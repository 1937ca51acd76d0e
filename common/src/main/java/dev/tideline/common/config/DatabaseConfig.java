package dev.tideline.common.config;

import dev.tideline.common.Problem;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a database or an object store. Making one tells {@link Secrets} what to mask.
 *
 * @param reader reads the section again, if a part of it is kept in a file
 */
public record DatabaseConfig(
        String url,
        @Nullable String user,
        @Nullable String password,
        Map<String, String> properties,
        @Nullable String dialect,
        int connections,
        @Nullable Supplier<DatabaseConfig> reader) {
    public DatabaseConfig {
        properties = Map.copyOf(properties);
        Secrets.registerUrl(url);
        Secrets.registerWithin(url);
        properties.forEach(Secrets::registerProperty);
        if (password != null) {
            Secrets.registerLogin(user, password);
        }
    }

    public DatabaseConfig(
            String url,
            @Nullable String user,
            @Nullable String password,
            Map<String, String> properties,
            @Nullable String dialect,
            int connections) {
        this(url, user, password, properties, dialect, connections, null);
    }

    /**
     * With the login and the secrets that the files hold now. The rest stays as it was at the start, since positions
     * belong to the database that was checked then.
     *
     * @throws Problem if a file cannot be read
     */
    public DatabaseConfig current() {
        if (reader == null) {
            return this;
        }
        DatabaseConfig now = reader.get();
        Map<String, String> merged = new HashMap<>(properties);
        merged.replaceAll((name, value) ->
                Url.isSecret(name) || name.equalsIgnoreCase("user") ? now.properties.getOrDefault(name, value) : value);
        boolean sameDatabase = Secrets.withoutPasswords(now.url).equals(Secrets.withoutPasswords(url));
        return new DatabaseConfig(
                sameDatabase ? now.url : url, now.user, now.password, merged, dialect, connections, reader);
    }

    @Override
    public String toString() {
        return "DatabaseConfig[url=%s, user=%s, properties=%s, dialect=%s, connections=%d]"
                .formatted(new Url(url), user, properties.keySet(), dialect, connections);
    }
}
