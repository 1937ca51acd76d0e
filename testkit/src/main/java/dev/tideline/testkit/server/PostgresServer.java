package dev.tideline.testkit.server;

import dev.tideline.cli.broker.Loopback;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server with logical decoding, prepared transactions and password logins. */
public final class PostgresServer extends LocalServer {
    private static final Lazy<Optional<Path>> BINARIES = new Lazy<>(PostgresServer::findBinaries);
    private static final Lazy<PostgresServer> SHARED = new Lazy<>(PostgresServer::startPrivate);
    private static final Lazy<PostgresServer> VERSION_18 = new Lazy<>(PostgresServer::start18);
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final String SETTINGS = """
            listen_addresses='%s'
            port=%d
            unix_socket_directories=''
            wal_level=logical
            max_replication_slots=40
            max_wal_senders=40
            max_prepared_transactions=50
            max_connections=300
            fsync=off
            jit=off
            %s
            """;

    private final Path binaries;

    private PostgresServer(Path binaries) {
        super("postgres");
        this.binaries = binaries;
    }

    /** The server that all tests share: never stop it. */
    public static PostgresServer shared() {
        return SHARED.get();
    }

    /** A server for one test to stop and close. Settings are lines of postgresql.conf, such as {@code fsync=on}. */
    public static PostgresServer startPrivate(String... settings) {
        if (!installed()) {
            throw Engine.POSTGRES.unavailable("its server is not installed");
        }
        return startFrom(BINARIES.get().orElseThrow(), settings);
    }

    /** A shared PostgreSQL 18, which starts when a test first asks for it. */
    public static PostgresServer version18() {
        return VERSION_18.get();
    }

    private static PostgresServer start18() {
        Path folder =
                Path.of(System.getenv().getOrDefault("TIDELINE_TEST_POSTGRES_18_BIN", "/usr/lib/postgresql/18/bin"));
        if (!Files.isExecutable(folder.resolve("initdb"))) {
            throw Engine.unavailable(
                    "postgres-18", folder + " has no initdb; name its folder in TIDELINE_TEST_POSTGRES_18_BIN");
        }
        return startFrom(folder);
    }

    private static PostgresServer startFrom(Path binaries, String... settings) {
        PostgresServer server = new PostgresServer(binaries);
        server.initialise(String.join("\n", settings));
        server.start();
        return server;
    }

    /** The path of one of PostgreSQL's programs, such as {@code psql} or {@code pg_dump}. */
    public static Path program(String name) {
        return BINARIES.get().orElseThrow().resolve(name);
    }

    static boolean installed() {
        return BINARIES.get().isPresent();
    }

    @Override
    public Login admin() {
        return new Login("jdbc:postgresql://" + Loopback.address(port()) + "/postgres", "postgres", password);
    }

    @Override
    public TestDatabase create() {
        return FreshDatabases.postgres(admin());
    }

    private void initialise(String settings) {
        String passwordFile = workspace.write("password", password);
        if (ROOT) {
            workspace.run(List.of("chown", "-R", "nobody", workspace.path().toString()));
        }
        // MD5 costs a fraction of SCRAM's CPU on each of the suite's many logins.
        run("initdb", "-Upostgres", "-Amd5", "--pwfile=" + passwordFile, "-EUTF8", "--locale=C", "--no-sync");
        workspace.write("data/postgresql.auto.conf", SETTINGS.formatted(Loopback.HOST, port(), settings));
    }

    @Override
    void launch() {
        run("pg_ctl", "start", "--wait", "--timeout=180");
    }

    @Override
    void end(boolean cleanly) {
        run("pg_ctl", "stop", "--wait", "--mode=" + (cleanly ? "fast" : "immediate"));
    }

    private void run(String name, String... arguments) {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of());
        command.addAll(List.of(binaries.resolve(name).toString(), "-D", workspace.file("data")));
        command.addAll(List.of(arguments));
        workspace.run(command);
    }

    private static Optional<Path> findBinaries() {
        Stream<Path> debian = Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Arrays::stream)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder());
        return Stream.concat(Workspace.findProgram("pg_config").map(PostgresServer::binDir).stream(), debian)
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst();
    }

    private static Path binDir(Path pgConfig) {
        Workspace scratch = Workspace.create("pg-config");
        try {
            scratch.launch(List.of(pgConfig.toString(), "--bindir")).onExit().join();
            return Path.of(scratch.output().strip());
        } finally {
            scratch.delete();
        }
    }
}
