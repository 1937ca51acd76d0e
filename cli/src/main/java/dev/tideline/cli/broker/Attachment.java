package dev.tideline.cli.broker;

import static java.util.Objects.requireNonNull;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import dev.tideline.common.Problem;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This process's tie to a folder's broker: it hosts the broker, or watches the host and stands ready to. */
final class Attachment implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration HOST_START = Duration.ofMinutes(3);
    // A killed host's lock can be freed a moment before its port is.
    private static final Duration PORT_RELEASE = Duration.ofSeconds(1);

    private final BrokerFolder folder;
    private final FolderLock lock;
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable KafkaNode node;
    private @Nullable BrokerLogin login;

    private Attachment(BrokerFolder folder) {
        this.folder = folder;
        this.lock = new FolderLock(folder.lockFile());
    }

    static Attachment to(BrokerFolder folder) {
        Attachment attachment = new Attachment(folder);
        try {
            if (!eventually(HOST_START, attachment::hostOrAttach)) {
                throw Problem.failed("Another Tideline process holds " + folder.path()
                        + " but its embedded broker is not serving. Stop that process and try again.");
            }
            return attachment;
        } catch (RuntimeException e) {
            attachment.close();
            throw e;
        }
    }

    synchronized BrokerLogin login() {
        return requireNonNull(login);
    }

    private synchronized boolean hostOrAttach() {
        if (lock.tryHost()) {
            int port = folder.savedPort().filter(Attachment::comesFree).orElseGet(Loopback::freePort);
            login = folder.savedLogin(port).orElseGet(() -> BrokerLogin.create(port));
            host();
            return true;
        }
        // The lock, not an open port, is the proof of a broker: whatever listens there may be a stranger.
        if (!lock.isServing()) {
            return false;
        }
        login = folder.savedPort()
                .flatMap(folder::savedLogin)
                .orElseThrow(() -> Problem.failed("The embedded broker's port or login is missing from " + folder.path()
                        + ", as when an older version of Tideline hosts it. Stop every Tideline process that uses"
                        + " this folder, then start them again."));
        Thread watcher = new Thread(this::watch, "tideline-broker-standby");
        watcher.setDaemon(true);
        watcher.start();
        return true;
    }

    private void watch() {
        try {
            boolean done = false;
            while (!done) {
                done = closed.await(POLL.toMillis(), TimeUnit.MILLISECONDS) || takeOver();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            // This process's clients would otherwise wait for ever, or talk to a stranger.
            FatalExit.halt(e instanceof Problem ? e.getMessage() : e.toString());
        }
    }

    /** Returns whether the watch is over. */
    private synchronized boolean takeOver() {
        if (closed.getCount() == 0) {
            return true;
        }
        int port = login().port();
        boolean ours = lock.tryHost();
        if (folder.savedPort().orElse(port) != port || (ours && !comesFree(port))) {
            throw Problem.failed("Another program took port " + port + " from the embedded broker in " + folder.path()
                    + ". Run the command again, and it will use a new port.");
        }
        if (ours) {
            host();
        }
        return ours;
    }

    private void host() {
        FatalExit.replaceKafkasExit(folder.path());
        folder.save(login());
        node = KafkaNode.start(folder.logs(), login().port(), login().nodeProperties());
        lock.startServing();
    }

    private static boolean comesFree(int port) {
        return eventually(PORT_RELEASE, () -> Loopback.isFree(port));
    }

    private static boolean eventually(Duration limit, CheckedSupplier<Boolean> condition) {
        return Failsafe.with(RetryPolicy.<Boolean>builder()
                        .handleIf((met, failure) -> failure == null && !met)
                        .withDelay(POLL)
                        .withMaxRetries(-1)
                        .withMaxDuration(limit)
                        .build())
                .get(condition);
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        // An interrupt would close Kafka's files under it, and turn a clean stop into a recovery at the next start.
        boolean interrupted = Thread.interrupted();
        try (lock) {
            if (node != null) {
                lock.stopServing();
                node.close();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
