package dev.tideline.testkit.server;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.opentest4j.TestAbortedException;

/**
 * The engines that tests run on. A server is the one named by {@code TIDELINE_TEST_<ENGINE>_URL}, {@code _USER} and
 * {@code _PASSWORD}, else one run from this machine's binaries, else one in Docker. With none the test is skipped, or
 * fails if {@code TIDELINE_TEST_REQUIRE} lists the engine.
 */
public enum Engine {
    POSTGRES,
    MARIADB,
    H2_SQLSERVER,
    H2_ORACLE,
    SQLSERVER,
    ORACLE;

    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();
    private static final Lazy<Login> POSTGRES_ADMIN = new Lazy<>(() -> POSTGRES.named(() ->
            PostgresServer.installed() ? PostgresServer.shared().admin() : POSTGRES.inDocker(Containers::postgres)));
    private static final Lazy<Login> MARIADB_ADMIN = new Lazy<>(() -> MARIADB.named(
            () -> MariaDbServer.installed() ? MariaDbServer.shared().admin() : MARIADB.inDocker(Containers::mariaDb)));
    private static final Lazy<Login> SQLSERVER_ADMIN =
            new Lazy<>(() -> SQLSERVER.named(() -> SQLSERVER.inDocker(Containers::sqlServer)));
    private static final Lazy<Login> ORACLE_ADMIN =
            new Lazy<>(() -> ORACLE.named(() -> ORACLE.inDocker(Containers::oracle)));

    /** A fresh, empty database or schema. */
    public TestDatabase create() {
        return switch (this) {
            case POSTGRES -> FreshDatabases.postgres(POSTGRES_ADMIN.get());
            case MARIADB -> FreshDatabases.mariaDb(MARIADB_ADMIN.get());
            case H2_SQLSERVER -> H2Databases.sqlServer();
            case H2_ORACLE -> H2Databases.oracle();
            case SQLSERVER -> FreshDatabases.sqlServer(SQLSERVER_ADMIN.get());
            case ORACLE -> FreshDatabases.oracle(ORACLE_ADMIN.get());
        };
    }

    private Login named(Supplier<Login> otherwise) {
        String url = variable("URL");
        return url.isBlank() ? otherwise.get() : new Login(url.strip(), variable("USER"), variable("PASSWORD"));
    }

    private Login inDocker(Supplier<Login> container) {
        if (!Containers.available()) {
            throw unavailable(
                    "no server is installed, Docker is not running and TIDELINE_TEST_" + name() + "_URL is not set");
        }
        return container.get();
    }

    private String variable(String suffix) {
        return System.getenv().getOrDefault("TIDELINE_TEST_" + name() + "_" + suffix, "");
    }

    /** What to throw in a test that cannot have this engine. */
    RuntimeException unavailable(String reason) {
        return unavailable(name().toLowerCase(Locale.ROOT), reason);
    }

    static RuntimeException unavailable(String server, String reason) {
        String message = server + ": " + reason;
        if (listedIn(server, System.getenv().getOrDefault("TIDELINE_TEST_REQUIRE", ""))) {
            return new IllegalStateException("TIDELINE_TEST_REQUIRE asks for " + message);
        }
        if (REPORTED.add(server)) {
            System.out.println("SKIPPED " + message);
        }
        return new TestAbortedException(message);
    }

    boolean listedIn(String list) {
        return listedIn(name(), list);
    }

    private static boolean listedIn(String server, String list) {
        return Arrays.stream(list.split(",")).map(String::strip).anyMatch(server::equalsIgnoreCase);
    }
}
