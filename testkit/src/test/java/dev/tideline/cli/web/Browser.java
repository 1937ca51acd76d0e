package dev.tideline.cli.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tideline.testkit.scenario.Scenario;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Headless Chromium, from the PATH. */
final class Browser {
    private Browser() {}

    /** The page once its scripts have run. Skips the test where there is no Chromium. */
    static String render(String url, Path folder) throws IOException {
        return render(url, folder, Duration.ofMillis(1500));
    }

    /** The page after this much time on its own clock, which skips ahead whenever the page is idle. */
    static String render(String url, Path folder, Duration open) throws IOException {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(place -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(place, name)))
                .filter(Files::isExecutable)
                .findFirst();
        if (chromium.isEmpty()) {
            System.out.println("SKIPPED the status page in a browser: chromium is not on the PATH");
        }
        assumeTrue(chromium.isPresent());
        List<String> command = new ArrayList<>(List.of(
                chromium.orElseThrow().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createTempDirectory(folder, "profile"),
                "--virtual-time-budget=" + open.toMillis(),
                "--dump-dom",
                url));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Path page = folder.resolve("page.html");
        Process process = new ProcessBuilder(command)
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            Scenario.eventually(() -> assertThat(process.isAlive()).isFalse());
        } finally {
            process.destroy();
        }
        return Files.readString(page);
    }
}
