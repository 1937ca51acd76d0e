package dev.tideline.common.config;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one source table. An empty list or a null means that the key was not given.
 *
 * @param watermarkRequired the table's own entry names the watermark, so a missing column is an
 *     error and no reason to fall back to {@link Capture#COMPARE}
 * @param maxShrink a share from 0 to 1
 */
public record SourceTable(
        @Nullable Capture capture,
        @Nullable String watermark,
        boolean watermarkRequired,
        List<String> key,
        List<String> columns,
        List<String> exclude,
        @Nullable String where,
        @Nullable String query,
        @Nullable Start start,
        @Nullable ZoneId zone,
        @Nullable Schedule poll,
        Sweep sweep,
        double maxShrink,
        HiddenRows hiddenRows,
        int partitions,
        boolean enabled) {
    public static final SourceTable DEFAULTS = new SourceTable(
            null,
            null,
            false,
            List.of(),
            List.of(),
            List.of(),
            null,
            null,
            null,
            null,
            null,
            new Sweep.Auto(),
            0.5,
            HiddenRows.STOP,
            1,
            true);

    public SourceTable {
        key = List.copyOf(key);
        columns = List.copyOf(columns);
        exclude = List.copyOf(exclude);
    }
}
