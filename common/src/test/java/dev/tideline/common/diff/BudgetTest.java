package dev.tideline.common.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.model.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Property(seed = "1", tries = 200)
    void allTablesTogetherTakeAtMostATwentieth(@ForAll long seed) {
        Random random = new Random(seed);
        Budget budget = new Budget();
        List<Duration> costs = random.ints(1 + random.nextInt(500), 0, 27)
                .mapToObj(bits -> Duration.ofNanos(1_000L << bits))
                .toList();
        IntStream.range(0, costs.size()).forEach(i -> budget.claim(TableName.of(null, "t" + i), costs.get(i), SECOND));
        double share = costs.stream()
                .mapToDouble(cost -> (double) cost.toNanos()
                        / (double) budget.interval(cost, SECOND).toNanos())
                .sum();
        assertThat(share).isLessThan(0.05001);
    }

    @Test
    void aHugeTableDoesNotSlowASmallOne() {
        Budget budget = new Budget();
        budget.claim(TableName.of(null, "small"), Duration.ofMillis(5), SECOND);
        budget.claim(TableName.of(null, "huge"), Duration.ofMinutes(9), SECOND);
        assertThat(budget.interval(Duration.ofMillis(5), SECOND)).isEqualTo(SECOND);
        assertThat(budget.interval(Duration.ofMinutes(9), SECOND))
                .isBetween(Duration.ofMinutes(199), Duration.ofMinutes(201));
    }
}
