package dev.tideline.common.config;

import dev.tideline.common.Problem;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.StringSubstitutor;

/** Replaces references to environment variables and files. What they hold is never expanded. */
final class References {
    private static final String FILE = "file:";
    private static final Pattern FILE_REFERENCE = Pattern.compile("(?i)\\$\\{\\s*" + FILE);

    private final Map<String, String> env;
    private final Path folder;

    References(Map<String, String> env, Path folder) {
        this.env = Map.copyOf(env);
        this.folder = folder;
    }

    static boolean namesFile(String text) {
        return FILE_REFERENCE.matcher(text).find();
    }

    String expand(String text) {
        return new StringSubstitutor(this::lookUp)
                .setDisableSubstitutionInValues(true)
                .setValueDelimiterMatcher(null)
                .replace(text);
    }

    private String lookUp(String reference) {
        String name = reference.strip();
        String value = name.regionMatches(true, 0, FILE, 0, FILE.length())
                ? file(name.substring(FILE.length()).strip())
                : variable(name);
        if (Secrets.looksSecret(name)) {
            Secrets.register(value);
        }
        return value;
    }

    private String variable(String name) {
        if (!name.matches("\\w+")) {
            throw Problem.usage(
                    "A reference reads ${NAME} or ${file:path}. Write $${ for a ${ that is part of the value.");
        }
        String value = env.get(name);
        if (value == null) {
            throw Problem.usage("The environment variable " + name
                    + " is not set. Set it, or write $${ for a ${ that is part of the value.");
        }
        return value;
    }

    private String file(String path) {
        // Editors and `echo` end a file with a line break that is no part of the secret.
        return TextFile.read(TextFile.resolve(folder, path)).replaceFirst("[\\r\\n]+\\z", "");
    }
}
