package dev.tideline.common.diff;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HotKeyTest {
    @Test
    void millionsOfVersionsOfOneKeyFitASmallHeap() throws IOException, InterruptedException {
        Process java = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx48m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HotKeyTest.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(java.inputReader().lines()).contains("100 keys, and the last version is 2999999");
        assertThat(java.waitFor()).isZero();
    }

    public static void main(String[] args) {
        try (RowDiffer differ = new RowDiffer()) {
            for (byte key = 0; key < 100; key++) {
                differ.expected(new byte[] {key}, 0, RowDiffer.NO_PAYLOAD);
            }
            for (int version = 0; version < 3_000_000; version++) {
                differ.actual(new byte[] {7}, version, RowDiffer.NO_PAYLOAD);
            }
            List<RowDiffer.Pair> pairs = new ArrayList<>();
            differ.pairs(pairs::add);
            pairs.stream()
                    .flatMap(pair -> Stream.ofNullable(pair.actual()))
                    .forEach(
                            last -> System.out.println(pairs.size() + " keys, and the last version is " + last.hash()));
        }
    }
}
