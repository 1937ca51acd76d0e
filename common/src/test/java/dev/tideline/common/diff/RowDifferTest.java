package dev.tideline.common.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RowDifferTest {
    @Property(seed = "5", tries = 200)
    void aRowMayBeTheExpectedVersionOrAnyAcceptableOne(@ForAll long seed) {
        Random random = new Random(seed);
        List<Long> versions = random.longs(1 + random.nextInt(5), 0, 6).boxed().toList();
        long actual = random.nextInt(6);
        byte[] key = {1};
        List<Boolean> differs = new ArrayList<>();
        try (RowDiffer differ = new RowDiffer()) {
            differ.actual(key, actual, RowDiffer.NO_PAYLOAD);
            differ.expected(key, versions.get(0), RowDiffer.NO_PAYLOAD);
            versions.stream().skip(1).forEach(later -> differ.acceptable(key, later, RowDiffer.NO_PAYLOAD));
            differ.pairs(pair -> differs.add(pair.differs()));
        }
        assertThat(differs).containsExactly(!versions.contains(actual));
    }

    /** The small groups and large payloads drive entries to the file, and through more than one level. */
    @Property(seed = "4", tries = 30)
    void findsWhatTwoMapsWouldInAnyOrderAndAnyMemory(
            @ForAll long seed, @ForAll @IntRange(max = 4000) int steps, @ForAll boolean tight) {
        Random random = new Random(seed);
        Map<String, Long> expected = new HashMap<>();
        Map<String, Long> actual = new HashMap<>();
        Set<String> found = new HashSet<>();
        try (RowDiffer differ = new RowDiffer(new Spill(tight ? 20_000 : 16 << 20, 0))) {
            for (int i = 0; i < steps; i++) {
                String key = "k" + random.nextInt(1500);
                long hash = random.nextInt(2);
                byte[] payload = new byte[random.nextInt(50) == 0 ? 40_000 : 3];
                switch (random.nextInt(5)) {
                    case 0, 1 -> {
                        expected.put(key, hash);
                        differ.expected(key.getBytes(UTF_8), hash, payload);
                    }
                    case 2, 3 -> {
                        actual.put(key, hash);
                        differ.actual(key.getBytes(UTF_8), hash, payload);
                    }
                    default -> {
                        actual.remove(key);
                        differ.removed(key.getBytes(UTF_8));
                    }
                }
            }
            differ.pairs(pair -> assertThat(!pair.differs() || found.add(new String(pair.key(), UTF_8)))
                    .isTrue());
        }
        assertThat(found)
                .isEqualTo(Stream.concat(expected.keySet().stream(), actual.keySet().stream())
                        .filter(key -> !Objects.equals(expected.get(key), actual.get(key)))
                        .collect(Collectors.toSet()));
    }
}
