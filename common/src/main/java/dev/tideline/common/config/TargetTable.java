package dev.tideline.common.config;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one target table. An empty list or a null means that the key was not given.
 * {@code rename} and {@code types} look a column up in any letter case.
 *
 * @param excludeRequired the table's own entry names the excluded columns, so one that does not exist is an error
 */
public record TargetTable(
        @Nullable String schema,
        @Nullable String table,
        @Nullable String staging,
        boolean create,
        Mode mode,
        List<String> overwriteBy,
        Deletes deletes,
        @Nullable Integer chunk,
        @Nullable Drift drift,
        OnError onError,
        Triggers triggers,
        Audit audit,
        HiddenRows hiddenRows,
        List<String> exclude,
        boolean excludeRequired,
        Map<String, String> rename,
        Map<String, String> types,
        @Nullable String emptyText,
        @Nullable Partitioning partitionBy,
        List<IndexSpec> indexes,
        @Nullable String before,
        @Nullable String after,
        @Nullable String upsertSql,
        @Nullable String deleteSql) {
    public static final TargetTable DEFAULTS = new TargetTable(
            null,
            null,
            null,
            true,
            Mode.MERGE,
            List.of(),
            Deletes.APPLY,
            null,
            null,
            OnError.REJECT,
            Triggers.FIRE,
            Audit.REPORT,
            HiddenRows.STOP,
            List.of(),
            false,
            Map.of(),
            Map.of(),
            null,
            null,
            List.of(),
            null,
            null,
            null,
            null);

    public TargetTable {
        overwriteBy = List.copyOf(overwriteBy);
        exclude = List.copyOf(exclude);
        rename = anyCase(rename);
        types = anyCase(types);
        indexes = List.copyOf(indexes);
    }

    /** A copy with other terms for what may be created and how rows get in. */
    public TargetTable with(
            boolean mayCreate, Drift otherDrift, @Nullable String otherStaging, @Nullable String otherUpsert) {
        return new TargetTable(
                schema,
                table,
                otherStaging,
                mayCreate,
                mode,
                overwriteBy,
                deletes,
                chunk,
                otherDrift,
                onError,
                triggers,
                audit,
                hiddenRows,
                exclude,
                excludeRequired,
                rename,
                types,
                emptyText,
                partitionBy,
                indexes,
                before,
                after,
                otherUpsert,
                deleteSql);
    }

    private static Map<String, String> anyCase(Map<String, String> byColumn) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(byColumn);
        return Collections.unmodifiableMap(copy);
    }
}
