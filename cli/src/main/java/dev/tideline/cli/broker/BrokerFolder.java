package dev.tideline.cli.broker;

import static java.util.stream.Collectors.joining;

import dev.tideline.common.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** The broker's part of a data folder: its lock, its port, its login and its logs. Only the owner may enter. */
record BrokerFolder(Path path) {
    static BrokerFolder in(Path dataDir) {
        try {
            // A data folder that the user made keeps its permissions, so our own part of it is closed as well.
            Path path = dataDir.resolve("broker");
            createOwnerOnly(dataDir);
            createOwnerOnly(path);
            return new BrokerFolder(path.toRealPath());
        } catch (IOException e) {
            throw unusable(dataDir, e);
        }
    }

    Path lockFile() {
        return path.resolve("lock");
    }

    Path logs() {
        return path.resolve("logs");
    }

    Path clientFile() {
        return path.resolve("client.properties");
    }

    Optional<Integer> savedPort() {
        try {
            return Optional.of(Files.readString(path.resolve("port")).strip())
                    .filter(text -> text.matches("[1-5][0-9]{4}"))
                    .map(Integer::valueOf);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    /** Empty if no password was made for this port, as in a folder from before the broker had a login. */
    Optional<BrokerLogin> savedLogin(int port) {
        Properties saved = new Properties();
        try (InputStream in = Files.newInputStream(clientFile())) {
            saved.load(in);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(path, e);
        }
        return Optional.ofNullable(saved.getProperty(BrokerLogin.PASSWORD))
                .filter(password -> password.matches("\\w+")
                        && Loopback.address(port).equals(saved.getProperty(BrokerLogin.SERVERS)))
                .map(password -> new BrokerLogin(port, password));
    }

    /** Leaves alone what is saved already. */
    void save(BrokerLogin login) {
        if (!savedLogin(login.port()).equals(Optional.of(login))) {
            replace(
                    clientFile(),
                    login.clientProperties().entrySet().stream()
                            .map(entry -> entry.getKey() + "=" + entry.getValue() + "\n")
                            .collect(joining()));
        }
        if (!savedPort().equals(Optional.of(login.port()))) {
            replace(path.resolve("port"), login.port() + "\n");
        }
    }

    private void replace(Path file, String text) {
        try {
            // Only its owner can read a temporary file, whatever the folder allows.
            Path draft = Files.writeString(Files.createTempFile(path, null, ".new"), text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    private static void createOwnerOnly(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        Files.createDirectories(folder);
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            return;
        }
        AclFileAttributeView view = Files.getFileAttributeView(folder, AclFileAttributeView.class);
        view.setAcl(List.of(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(view.getOwner())
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.DIRECTORY_INHERIT, AclEntryFlag.FILE_INHERIT)
                .build()));
    }

    private static Problem unusable(Path folder, IOException e) {
        return Problem.failed(
                "Cannot keep the embedded broker's data in " + folder + " (" + e
                        + "). Set data-dir to a folder that you can write to and that has free space.",
                e);
    }
}
