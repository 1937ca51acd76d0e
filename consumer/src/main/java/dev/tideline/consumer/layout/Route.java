package dev.tideline.consumer.layout;

import dev.tideline.common.config.Deletes;
import dev.tideline.common.config.Drift;
import dev.tideline.common.config.Mode;
import dev.tideline.common.config.TablePattern;
import dev.tideline.common.config.TargetTable;
import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Run;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one source table goes, and on what terms. */
public record Route(
        TableName source, TargetTable settings, @Nullable String schema) {
    /** The destination as the configuration spells it, with {@code {run}} and {@code {date}} left in. */
    public TableName template() {
        String given = settings.table();
        if (given == null) {
            return TableName.of(schema, source.name());
        }
        TableName parts = TablePattern.parse(given).literal();
        return new TableName(
                parts.catalog(), parts.schema() == null ? schema : filled(parts.schema()), filled(parts.name()));
    }

    /** Tells this destination from another, however the configuration spells it. */
    public String identity() {
        return template().toString().toLowerCase(Locale.ROOT);
    }

    /** Whether each run, or each day's runs, has a table of its own. */
    public boolean isDated() {
        String given = settings.table();
        return given != null && (given.contains("{run}") || given.contains("{date}"));
    }

    public TableName destination(@Nullable Run run) {
        TableName template = template();
        if (!isDated()) {
            return template;
        }
        Instant started = run == null ? Instant.now() : run.started();
        return template.sibling(template.name()
                .replace("{run}", String.valueOf(run == null ? 1 : run.id()))
                .replace(
                        "{date}",
                        DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.ofInstant(started, ZoneOffset.UTC))));
    }

    /** The user's staging table, if one is named. */
    public Optional<TableName> staging() {
        return Optional.ofNullable(settings.staging()).map(given -> {
            TableName parts = TablePattern.parse(given).literal();
            return parts.schema() == null
                    ? template().sibling(filled(parts.name()))
                    : new TableName(parts.catalog(), filled(parts.schema()), filled(parts.name()));
        });
    }

    /** Whether each run replaces rows in one transaction, rather than chunk by chunk. */
    public boolean overwrites() {
        return settings.mode() == Mode.OVERWRITE || settings.mode() == Mode.INSERT_OVERWRITE;
    }

    /** Whether every version of a row is written, so that no chunk may be applied twice. */
    public boolean keepsVersions() {
        return settings.mode() == Mode.APPEND || settings.mode() == Mode.HISTORY;
    }

    public boolean appliesDeletes() {
        return settings.mode() != Mode.APPEND && settings.deletes() != Deletes.IGNORE;
    }

    /** Whether it matters where one run ends and the next begins. */
    public boolean followsRuns() {
        return overwrites() || isDated() || settings.before() != null || settings.after() != null;
    }

    /** Whether {@code exclude} names this column. */
    public boolean excludes(String column) {
        return settings.exclude().stream().anyMatch(column::equalsIgnoreCase);
    }

    /** The columns that the mode adds to the source's. */
    public List<String> ownColumns() {
        if (settings.mode() == Mode.HISTORY) {
            return List.of("valid_from", "valid_to");
        }
        return settings.deletes() == Deletes.MARK ? List.of("deleted_at") : List.of();
    }

    /** The same route with leave to create its tables and add columns to them. */
    public Route allowingDdl() {
        Drift drift = settings.drift() != null && settings.drift().widens() ? Drift.BOTH : Drift.ADD;
        return new Route(source, settings.with(true, drift, settings.staging(), settings.upsertSql()), schema);
    }

    /** The same route with no need of anything but the destination as it is. */
    public Route forReading() {
        return new Route(source, settings.with(false, Drift.NONE, null, null), schema);
    }

    /** The command that reloads this table. */
    public String replayCommand(String flags) {
        return "`tideline replay%s --table %s`".formatted(flags, source);
    }

    private String filled(String template) {
        return template.replace("{schema}", Objects.toString(source.schema(), ""))
                .replace("{table}", source.name());
    }
}
