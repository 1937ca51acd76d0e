package dev.tideline.common.db.sqlserver;

import dev.tideline.common.db.Documents;
import dev.tideline.common.db.Guards;
import dev.tideline.common.db.JdbcValues;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sizes;
import dev.tideline.common.db.TypeName;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Misfit;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.sql.PreparedStatement;
import java.sql.Types;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQL Server's types. Each parameter is cast to its column's type, since any other would widen the column instead. */
final class SqlServerTypes {
    private static final String EXACT = " COLLATE Latin1_General_100_BIN2";
    private static final Set<String> NOT_CREATED = Set.of("timestamp", "rowversion", "sql_variant");
    private static final Mapping.Binder UNICODE = JdbcValues.binder(Types.NVARCHAR, PreparedStatement::setNString);

    private SqlServerTypes() {}

    /** @param charset of a column that is not national */
    static @Nullable Mapping of(String declared, Charset charset) {
        TypeName name = TypeName.parse(declared);
        return switch (name.base()) {
            case "bit" -> Mapping.standard(name.plain(Kind.BOOLEAN));
            case "tinyint" -> Mapping.standard(name.sized(Kind.INTEGER, 8, Trait.UNSIGNED));
            case "smallint" -> Mapping.standard(name.sized(Kind.INTEGER, 16));
            case "int", "integer" -> Mapping.standard(name.sized(Kind.INTEGER, 32));
            case "bigint" -> Mapping.standard(name.sized(Kind.INTEGER, 64));
            case "decimal", "numeric" -> Mapping.standard(name.decimal(18));
            case "money" -> Mapping.standard(ColumnType.of(Kind.DECIMAL, declared, 19, 4));
            case "smallmoney" -> Mapping.standard(ColumnType.of(Kind.DECIMAL, declared, 10, 4));
            case "real" -> floating(name.plain(Kind.FLOAT), Float.MIN_NORMAL);
            case "float" ->
                name.sizeOr(53) <= 24
                        ? floating(name.plain(Kind.FLOAT), Float.MIN_NORMAL)
                        : floating(name.plain(Kind.DOUBLE), Double.MIN_NORMAL);
            case "char", "varchar", "text" -> narrow(name, charset);
            case "nchar", "nvarchar", "ntext" ->
                unicode(text(name).with(Trait.NATIONAL)).withReader(SqlServerText::national);
            case "binary" -> Mapping.standard(name.sized(Kind.BINARY, name.sizeOr(1), Trait.PADDED));
            case "varbinary", "image" ->
                Mapping.standard(
                        name.size() == ColumnType.OPEN
                                ? name.plain(Kind.BINARY, Trait.LOB)
                                : name.sized(Kind.BINARY, name.size()));
            case "timestamp", "rowversion" ->
                Mapping.standard(name.sized(Kind.BINARY, 8, Trait.PADDED, Trait.ROWVERSION));
            case "uniqueidentifier" ->
                Mapping.standard(name.plain(Kind.UUID)).withSql("%s", "CAST(? AS uniqueidentifier)");
            case "date" -> temporal(name.plain(Kind.DATE), "date");
            case "time" -> temporal(name.temporal(Kind.TIME, 7), "time(7)");
            case "datetime2" -> temporal(name.temporal(Kind.TIMESTAMP, 7), "datetime2(7)");
            case "datetimeoffset" -> temporal(name.temporal(Kind.TIMESTAMP_TZ, 7), "datetimeoffset(7)");
            case "datetime" -> datetime(name.temporal(Kind.TIMESTAMP, 3));
            case "smalldatetime" -> smallDatetime(name.temporal(Kind.TIMESTAMP, 0));
            case "xml" ->
                Documents.parsedXml(unicode(name.plain(Kind.TEXT, Trait.LOB))).withSql("%s", "CONVERT(xml, ?, 1)");
            case "json" ->
                Documents.parsedJson(unicode(name.plain(Kind.TEXT, Trait.LOB)), SqlServerTypes::fitsDecimal)
                        .withSql("CAST(%s AS nvarchar(max))", "?");
            case "sql_variant" ->
                unicode(name.plain(Kind.TEXT, Trait.LOB))
                        .withSql(SqlServerText.VARIANT, "?")
                        .readOnly();
            case "hierarchyid" ->
                unicode(name.sized(Kind.TEXT, 4000)).withSql("CAST(%s AS nvarchar(4000))", "CAST(? AS hierarchyid)");
            case "geography", "geometry" ->
                Mapping.standard(name.plain(Kind.BINARY, Trait.LOB))
                        .withSql("CAST(%s AS varbinary(max))", "CAST(? AS " + name.base() + ")");
            default -> null;
        };
    }

    static String createdFor(ColumnType source, boolean own, boolean indexed) {
        String base = TypeName.parse(source.declared()).base();
        boolean exact = indexed && source.kind() == Kind.TEXT && !base.equals("hierarchyid");
        if (own && !exact && !NOT_CREATED.contains(base)) {
            return source.declared();
        }
        int digits = Sizes.fraction(source, 7);
        return switch (source.kind()) {
            case BOOLEAN -> "bit";
            case INTEGER -> Sizes.integerName(source).replace("integer", "int");
            case DECIMAL -> "decimal" + Sizes.digits(source, 38, 38).orElse(source.scale() == 0 ? "(38,0)" : "(38,10)");
            case FLOAT -> "real";
            case DOUBLE -> "float";
            case TEXT -> {
                // A character may take two units, unless the source counts units or bytes too.
                int units = own || source.has(Trait.NATIONAL) || source.has(Trait.PADDED) ? 1 : 2;
                yield (Sizes.within(source, 4000 / units)
                                ? (source.has(Trait.PADDED) ? "nchar(" : "nvarchar(") + source.size() * units + ")"
                                : indexed ? "nvarchar(450)" : "nvarchar(max)")
                        + (exact ? EXACT : "");
            }
            case UUID -> "uniqueidentifier";
            case BINARY ->
                Sizes.within(source, 8000)
                        ? (source.has(Trait.PADDED) ? "binary(" : "varbinary(") + source.size() + ")"
                        : indexed ? "varbinary(900)" : "varbinary(max)";
            case DATE -> "date";
            case TIME -> "time(" + digits + ")";
            case TIMESTAMP -> "datetime2(" + digits + ")";
            case TIMESTAMP_TZ -> "datetimeoffset(" + digits + ")";
        };
    }

    private static ColumnType text(TypeName name) {
        ColumnType type = name.base().matches("n?char")
                ? name.sized(Kind.TEXT, name.sizeOr(1), Trait.PADDED)
                : name.size() == ColumnType.OPEN
                        ? name.plain(Kind.TEXT, Trait.LOB)
                        : name.sized(Kind.TEXT, name.size());
        return name.collation().toUpperCase(Locale.ROOT).contains("_CI") ? type.with(Trait.IGNORES_CASE) : type;
    }

    private static Mapping unicode(ColumnType type) {
        return Mapping.standard(type).withBinder(UNICODE).withGuard(Guards::wholeCharacters);
    }

    /** The server converts into the column's own code page, which need not be the database's. */
    private static Mapping narrow(TypeName name, Charset charset) {
        ColumnType type = text(name);
        long bytes = name.sizeOr(Integer.MAX_VALUE);
        String collate = name.collation().isEmpty() ? "" : " COLLATE " + name.collation();
        return unicode(type)
                .withReader((row, index) -> SqlServerText.narrow(row, index, charset))
                .withGuard(value -> {
                    Guards.encodable(SqlServerText.withoutSpareBytes(value, charset), charset, bytes, type);
                    return value;
                })
                .withSql("%s", "CAST(?" + collate + " AS varchar(" + (type.has(Trait.LOB) ? "max" : "8000") + "))");
    }

    /** How {@code json} stores a number is not documented, so it gets only what a decimal holds. */
    private static boolean fitsDecimal(String literal) {
        BigDecimal number = new BigDecimal(literal);
        int places = literal.toLowerCase(Locale.ROOT).contains("e") ? 10 : number.scale();
        return number.stripTrailingZeros().scale() <= places
                && Math.max(0, (long) number.precision() - number.scale()) + places <= 38;
    }

    private static Mapping floating(ColumnType type, double least) {
        Mapping standard = Mapping.standard(type);
        return standard.withGuard(value -> {
            double magnitude =
                    Math.abs(type.kind() == Kind.FLOAT ? Float.parseFloat(value) : Double.parseDouble(value));
            if (magnitude != 0 && magnitude < least) {
                throw new Misfit("the number is too close to zero for " + type.declared());
            }
            return standard.guard().stored(value);
        });
    }

    /** Bound as text, because the driver sends dates before 1582 through the Julian calendar. */
    private static Mapping temporal(ColumnType type, String cast) {
        return Mapping.standard(type).withBinder(UNICODE).withSql("%s", "CAST(? AS " + cast + ")");
    }

    private static Mapping datetime(ColumnType type) {
        return temporal(type, "datetime")
                .withGuard(
                        value -> SqlServerText.tickAtOrBefore(Guards.between(value, "1753-01-01", "9999-12-31", type)))
                .withSql("%s", "CAST(CAST(? AS datetime2(7)) AS datetime)");
    }

    private static Mapping smallDatetime(ColumnType type) {
        return temporal(type, "datetime2(7)").withGuard(value -> {
            if (!Guards.between(value, "1900-01-01", "2079-06-06", type).endsWith(":00")) {
                throw new Misfit("smalldatetime would round away the seconds");
            }
            return value;
        });
    }
}
