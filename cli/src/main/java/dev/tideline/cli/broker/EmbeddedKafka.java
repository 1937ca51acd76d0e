package dev.tideline.cli.broker;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A claim on the broker of one data folder, which stays reachable at one address until the claim is closed. */
public final class EmbeddedKafka implements AutoCloseable {
    // Closing any channel on a file drops every lock that the process holds on it, so a JVM takes one seat per folder.
    private static final Map<Path, Seat> SEATS = new HashMap<>();

    private final Seat seat;
    private final BrokerLogin login;

    private EmbeddedKafka(Seat seat) {
        this.seat = seat;
        this.login = seat.join(this);
    }

    /** Hosts the folder's broker, or attaches to the process that does, and returns once it is serving. */
    public static EmbeddedKafka open(Path dataDir) {
        BrokerFolder folder = BrokerFolder.in(dataDir);
        Seat seat;
        synchronized (SEATS) {
            seat = SEATS.computeIfAbsent(folder.path(), path -> new Seat(folder));
        }
        return new EmbeddedKafka(seat);
    }

    public String bootstrapServers() {
        return Loopback.address(login.port());
    }

    /** The address and the login. */
    public Map<String, String> clientProperties() {
        return login.clientProperties();
    }

    /** The file that holds the {@link #clientProperties}, for other Kafka tools. */
    public static Path clientFile(Path dataDir) {
        return BrokerFolder.in(dataDir).clientFile();
    }

    @Override
    public void close() {
        seat.leave(this);
    }
}
