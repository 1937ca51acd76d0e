package dev.tideline.common.db.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonNumbersTest {
    /** Whether MySQL 9.6.0 and 8.0.33 gave each number back. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            31415926535897932384.626433832795, false, false
            18446744073709551615, true, true
            18446744073709551616, false, false
            -9223372036854775808, true, true
            -9223372036854775809, false, false
            9007199254740993, true, true
            9007199254740993.0, false, false
            0.30000000000000004, true, true
            1.000000000000000000000000, true, true
            1e-400, false, false
            1e400, false, false
            9.204938554384977, true, false
            12.088995980580641, true, false
            9504264890000000000e-7, true, false
            80e-175, true, false
            """)
    void agreesWithTheServers(String literal, boolean byNewer, boolean byOlder) {
        assertThat(JsonNumbers.NEAREST_DOUBLE.keeps(literal)).isEqualTo(byNewer);
        assertThat(JsonNumbers.APPROXIMATE_DOUBLE.keeps(literal)).isEqualTo(byOlder);
    }

    @Test
    void everyServerKeepsAnAmountOfUpToFifteenDigits() {
        Random random = new Random(3);
        for (int i = 0; i < 2_000; i++) {
            String amount = BigDecimal.valueOf(random.nextLong() % 1_000_000_000_000_000L, random.nextInt(20))
                    .toPlainString();
            assertThat(JsonNumbers.values()).as(amount).allMatch(numbers -> numbers.keeps(amount));
        }
    }
}
