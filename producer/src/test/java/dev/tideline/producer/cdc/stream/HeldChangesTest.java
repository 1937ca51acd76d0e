package dev.tideline.producer.cdc.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.producer.cdc.log.Point;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldChangesTest {
    private record Step(int table, int key, Change change) {}

    @ParameterizedTest
    @ValueSource(longs = {0, 700, Long.MAX_VALUE})
    void allButTheDeletesOfRewrittenKeysComeBackInOrder(long memory) {
        Random random = new Random(11);
        for (int round = 0; round < 50; round++) {
            List<Step> steps = IntStream.rangeClosed(1, 1 + random.nextInt(60))
                    .mapToObj(number -> step(random, number))
                    .toList();
            List<String> released = new ArrayList<>();
            try (HeldChanges held = new HeldChanges(memory)) {
                steps.forEach(step -> held.add(step.table(), new Random(step.key()).nextLong(), step.change()));
                held.release((table, change) -> released.add(show(table, change)));
            }
            assertThat(released)
                    .isEqualTo(steps.stream()
                            .filter(step -> !isUndone(step, steps))
                            .map(step -> show(step.table(), step.change()))
                            .toList());
        }
    }

    private static boolean isUndone(Step step, List<Step> steps) {
        return step.change().isDelete()
                && steps.subList(steps.indexOf(step), steps.size()).stream()
                        .anyMatch(later -> later.table() == step.table()
                                && later.key() == step.key()
                                && later.change().after() != null);
    }

    private static Step step(Random random, int number) {
        int key = random.nextInt(8);
        @Nullable String[] row = {String.valueOf(key), null, "\"\0é😀\uD800"};
        int images = random.nextInt(4);
        return new Step(
                random.nextInt(2),
                key,
                new Change(
                        new Point(BigInteger.TWO.pow(79), number),
                        7,
                        images % 2 == 0 ? null : row,
                        images < 2 ? null : row,
                        random.nextBoolean(),
                        100));
    }

    private static String show(int table, Change change) {
        return List.of(
                        table,
                        change.point(),
                        change.transaction(),
                        Arrays.toString(change.before()),
                        Arrays.toString(change.after()),
                        change.whole(),
                        change.bytes())
                .toString();
    }
}
