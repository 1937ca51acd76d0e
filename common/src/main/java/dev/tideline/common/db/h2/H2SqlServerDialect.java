package dev.tideline.common.db.h2;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.JdbcValues;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.MetadataCatalog.JdbcType;
import dev.tideline.common.db.sqlserver.SqlServerDialect;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Types;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** H2 in MSSQLServer mode, which has no {@code sys} views, no collations and fewer types. */
public final class H2SqlServerDialect extends SqlServerDialect {
    private final Catalog catalog = new H2Catalog(this::reported);

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Map<String, String> driverDefaults(String url) {
        return Map.of();
    }

    @Override
    public void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        H2.prepare(connection, lockTimeout);
    }

    @Override
    public void prepareSource(Connection connection) {}

    @Override
    public void rollBack(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
    }

    @Override
    public Failure classify(SQLException error) {
        return H2.classify(error);
    }

    @Override
    public @Nullable Mapping mappingOf(String declared) {
        Mapping mapping = super.mappingOf(declared);
        return mapping == null
                ? null
                : mapping.withReader(JdbcValues.reader(mapping.type().kind()));
    }

    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        boolean lacking = source.kind() == Kind.TEXT || source.kind() == Kind.BINARY || source.has(Trait.UNSIGNED);
        ColumnType plain = source.kind() == Kind.TEXT && engine.equals(name()) ? source.with(Trait.NATIONAL) : source;
        Mapping mapping = super.mappingFor(plain, lacking ? "" : engine, indexed);
        String declared = mapping.type()
                .declared()
                .replaceFirst("nvarchar(.*) COLLATE.*", "varchar_casesensitive$1")
                .replaceFirst(" COLLATE.*", "");
        return mapping.withType(mapping.type().declaredAs(declared));
    }

    private @Nullable Mapping reported(JdbcType type) {
        String length = "(" + (type.size() > 8000 ? "max" : type.size()) + ")";
        Mapping mapping = mappingOf(
                switch (type.name()) {
                    case "BOOLEAN" -> "bit";
                    case "TINYINT", "SMALLINT" -> "smallint";
                    case "INTEGER" -> "int";
                    case "NUMERIC", "DECIMAL" -> "decimal(" + type.size() + "," + type.scale() + ")";
                    case "DOUBLE PRECISION", "FLOAT" ->
                        type.code() == Types.REAL || type.size() <= 24 ? "real" : "float";
                    case "CHARACTER" -> "nchar" + length;
                    case "CHARACTER VARYING", "VARCHAR_IGNORECASE", "CHARACTER LARGE OBJECT" -> "nvarchar" + length;
                    case "BINARY" -> "binary" + length;
                    case "BINARY VARYING", "BINARY LARGE OBJECT" -> "varbinary" + length;
                    case "UUID" -> "uniqueidentifier";
                    case "TIME" -> "time(" + type.scale() + ")";
                    case "TIMESTAMP" -> "datetime2(" + type.scale() + ")";
                    case "TIMESTAMP WITH TIME ZONE" -> "datetimeoffset(" + type.scale() + ")";
                    case "BIGINT", "REAL", "DATE" -> type.name().toLowerCase(Locale.ROOT);
                    default -> "";
                });
        return mapping != null && type.name().equals("VARCHAR_IGNORECASE")
                ? mapping.withType(mapping.type().with(Trait.IGNORES_CASE))
                : mapping;
    }

    /** H2 has no DATALENGTH. */
    @Override
    public @Nullable String bytesIn(ColumnType type) {
        return null;
    }
}
