package dev.tideline.common.db.h2;

import static java.util.Objects.requireNonNull;

import dev.tideline.common.db.Catalog;
import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.MetadataCatalog.JdbcType;
import dev.tideline.common.db.oracle.OracleDialect;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** H2 in Oracle mode, which has no {@code ALL_} views, no NLS settings and fewer types. */
public final class H2OracleDialect extends OracleDialect {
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
    public Failure classify(SQLException error) {
        return H2.classify(error);
    }

    /** H2 lacks some of Oracle's own types, such as LOCAL TIME ZONE, and takes a zoned timestamp in a key. */
    @Override
    public Mapping mappingFor(ColumnType source, String engine, boolean indexed) {
        return super.mappingFor(source, "", indexed && source.kind() != Kind.TIMESTAMP_TZ);
    }

    private @Nullable Mapping reported(JdbcType type) {
        Mapping mapping = mappingOf(
                switch (type.name()) {
                    case "TINYINT", "SMALLINT" -> "NUMBER(5)";
                    case "INTEGER" -> "NUMBER(10)";
                    case "BIGINT" -> "NUMBER(19)";
                    case "NUMERIC", "DECIMAL", "DECFLOAT" ->
                        type.size() > 38 || type.name().equals("DECFLOAT")
                                ? "NUMBER"
                                : "NUMBER(" + type.size() + (type.scale() == 0 ? "" : "," + type.scale()) + ")";
                    case "REAL" -> "BINARY_FLOAT";
                    case "DOUBLE PRECISION", "FLOAT" -> "BINARY_DOUBLE";
                    case "CHARACTER" -> "CHAR(" + type.size() + " CHAR)";
                    case "CHARACTER VARYING", "CHARACTER LARGE OBJECT" ->
                        type.size() > Short.MAX_VALUE ? "CLOB" : "VARCHAR2(" + type.size() + " CHAR)";
                    case "BINARY", "BINARY VARYING", "BINARY LARGE OBJECT" ->
                        type.size() > Short.MAX_VALUE ? "BLOB" : "RAW(" + type.size() + ")";
                    case "TIMESTAMP" -> type.scale() == 0 ? "DATE" : "TIMESTAMP(" + type.scale() + ")";
                    case "TIMESTAMP WITH TIME ZONE" -> "TIMESTAMP(" + type.scale() + ") WITH TIME ZONE";
                    case "BOOLEAN" -> "BOOLEAN";
                    default -> "";
                });
        // H2 does not tell NVARCHAR2 from VARCHAR2, and caps the bytes of neither.
        return mapping != null && mapping.type().kind() == Kind.TEXT
                ? mapping.withGuard(requireNonNull(mappingOf("CLOB")).guard())
                : mapping;
    }
}
