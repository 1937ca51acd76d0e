package dev.tideline.common.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.common.config.TopicsConfig;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicationChoiceTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            brokers, default factor, default in sync, configured, factor, in sync
            2,       1,              1,               ,           ,
            3,       1,              1,               ,           3,      2
            3,       3,              1,               ,           ,       2
            6,       4,              3,               ,           ,
            6,       1,              1,               5,          5,      2
            3,       1,              1,               2,          2,
            """)
    void raisesWhatTheClusterLeavesLowAndLowersNothing(
            int brokers,
            int defaultFactor,
            int defaultInSync,
            @Nullable Short configured,
            @Nullable Short factor,
            @Nullable String inSync) {
        assertThat(Replication.of(
                        brokers,
                        new Replication.Defaults(defaultFactor, defaultInSync),
                        new TopicsConfig(true, configured, Map.of())))
                .isEqualTo(new Replication(brokers, Optional.ofNullable(factor), Optional.ofNullable(inSync)));
    }
}
