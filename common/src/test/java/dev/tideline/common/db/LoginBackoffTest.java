package dev.tideline.common.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoginBackoffTest {
    @Test
    void aRefusedLoginIsRepeatedEverMoreSlowlyAndANewOneAtOnce() {
        LoginBackoff backoff = new LoginBackoff();
        List<Integer> sent = new ArrayList<>();
        for (int second = 0; second < 800; second++) {
            Instant now = Instant.ofEpochSecond(second);
            try {
                backoff.attempt(List.of("old"), now);
                sent.add(second);
                throw new SQLException("refused");
            } catch (SQLException e) {
                backoff.refused(e, now);
            }
        }

        assertThat(sent).containsExactly(0, 2, 10, 42, 170, 470, 770);
        assertThatCode(() -> backoff.attempt(List.of("new"), Instant.ofEpochSecond(800)))
                .doesNotThrowAnyException();
    }
}
