package dev.tideline.common.db;

import dev.tideline.common.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Row security as a catalog lists it for each object, followed through views, synonyms and queries to their tables. */
public abstract class CatalogSecurity implements RowSecurity {
    /** Something that the catalog says of an object. */
    public sealed interface Fact {}

    /** A policy or mask that applies to the login. */
    public record Hides(Hidden hidden) implements Fact {}

    /** SQL that names the objects on which a view or function rests. */
    public record Reads(String sql) implements Fact {}

    private record Visit(TableName object, String through) {}

    private final Dialect dialect;

    protected CatalogSecurity(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Nothing for a name that stands for no object. A name with no schema is resolved as the server would. */
    protected abstract List<Fact> about(Connection connection, TableName object, boolean writes) throws SQLException;

    @Override
    public Optional<Hidden> ofTable(Connection connection, TableName table, List<String> columns, boolean writes)
            throws SQLException {
        return new Search(connection, writes).inObject(table, columns::contains);
    }

    @Override
    public Optional<Hidden> ofQuery(Connection connection, String select) throws SQLException {
        return new Search(connection, false).inSql(select, null);
    }

    private final class Search {
        private final Connection connection;
        private final boolean writes;
        private final Set<Visit> visited = new HashSet<>();

        Search(Connection connection, boolean writes) {
            this.connection = connection;
            this.writes = writes;
        }

        Optional<Hidden> inObject(TableName object, Predicate<String> isRead) throws SQLException {
            List<Hidden> masks = new ArrayList<>();
            for (Fact fact : about(connection, object, writes)) {
                if (fact instanceof Reads reads) {
                    Optional<Hidden> below = inSql(reads.sql(), object);
                    if (below.isPresent()) {
                        return below;
                    }
                } else if (fact instanceof Hides hides) {
                    if (hides.hidden().columns().isEmpty()) {
                        return Optional.of(hides.hidden());
                    }
                    if (hides.hidden().columns().stream().anyMatch(isRead)) {
                        masks.add(hides.hidden());
                    }
                }
            }
            List<String> masked = masks.stream()
                    .flatMap(mask -> mask.columns().stream())
                    .distinct()
                    .toList();
            return masks.stream()
                    .findFirst()
                    .map(first -> new Hidden(
                            "%s (%s)".formatted(first.cause(), String.join(", ", masked)), first.remedy(), masked));
        }

        Optional<Hidden> inSql(String sql, @Nullable TableName owner) throws SQLException {
            SqlNames names = new SqlNames(sql, dialect::fold);
            for (List<String> parts : names.tables()) {
                for (TableName object : meanings(parts, owner)) {
                    Optional<Hidden> found =
                            visited.add(new Visit(object, sql)) ? inObject(object, names::mayRead) : Optional.empty();
                    if (found.isPresent()) {
                        // Its columns are not those of whatever reads it.
                        return found.map(hidden -> new Hidden(hidden.cause(), hidden.remedy(), List.of()));
                    }
                }
            }
            return Optional.empty();
        }
    }

    /** In a view, a bare name is looked for in the view's schema too. A name on another server cannot be followed. */
    private static List<TableName> meanings(List<String> parts, @Nullable TableName owner) {
        int last = parts.size() - 1;
        if (last > 2) {
            return List.of();
        }
        String catalog = last == 2 ? parts.get(0) : owner == null ? null : owner.catalog();
        String schema = last == 0 || parts.get(last - 1).isEmpty() ? null : parts.get(last - 1);
        TableName written = new TableName(catalog, schema, parts.get(last));
        return last == 0 && owner != null ? List.of(owner.sibling(written.name()), written) : List.of(written);
    }
}
