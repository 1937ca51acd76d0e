package dev.tideline.common.db.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.common.db.Documents;
import dev.tideline.common.db.Guards;
import dev.tideline.common.db.JdbcValues;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sizes;
import dev.tideline.common.db.TypeName;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import java.sql.Types;
import java.util.regex.Pattern;

/** PostgreSQL's types. Whatever has no kind of its own is carried as the text that the server prints and reads. */
final class PostgresTypes {
    /** Types that every server has, so that a column of one can be created on another. */
    private static final Pattern BUILT_IN = Pattern.compile(
            "(boolean|smallint|integer|bigint|numeric|real|double precision|text|character( varying)?|uuid|bytea|date"
                    + "|time(stamp)? with(out)? time zone|interval.*|jsonb?|xml|inet|cidr|macaddr8?|bit( varying)?|tsvector|tsquery"
                    + "|point|line|lseg|box|path|polygon|circle|(int4|int8|num|ts|tstz|date)(multi)?range)(\\[])?");

    private PostgresTypes() {}

    static Mapping of(String declared, boolean caseless) {
        TypeName name = TypeName.parse(declared);
        Trait[] text = caseless ? new Trait[] {Trait.IGNORES_CASE} : new Trait[0];
        return switch (name.base()) {
            case "boolean", "bool" -> mapping(name.plain(Kind.BOOLEAN), "boolean");
            case "smallint", "int2" -> mapping(name.sized(Kind.INTEGER, 16), "smallint");
            case "integer", "int", "int4" -> mapping(name.sized(Kind.INTEGER, 32), "integer");
            case "bigint", "int8" -> mapping(name.sized(Kind.INTEGER, 64), "bigint");
            case "numeric", "decimal" -> mapping(name.decimal(ColumnType.OPEN), "numeric");
            case "money" ->
                mapping(ColumnType.of(Kind.DECIMAL, declared, 19, 2), "money")
                        .withSql("CAST(%s AS numeric)", "CAST(? AS money)");
            case "real", "float4" -> mapping(name.plain(Kind.FLOAT), "real");
            case "double precision", "float8" -> mapping(name.plain(Kind.DOUBLE), "double precision");
            case "text", "character varying", "varchar" -> mapping(name.sized(Kind.TEXT, name.size(), text), "text");
            case "character", "char", "bpchar" ->
                mapping(
                        name.sized(Kind.TEXT, name.base().equals("bpchar") ? name.size() : name.sizeOr(1), text)
                                .with(Trait.PADDED),
                        "bpchar");
            case "name" -> {
                ColumnType type = name.sized(Kind.TEXT, 63);
                yield mapping(type, "name")
                        .withGuard(value -> Guards.encodable(Guards.withoutNul(value), UTF_8, 63, type));
            }
            case "citext" -> mapping(name.plain(Kind.TEXT, Trait.IGNORES_CASE), declared);
            case "uuid" -> mapping(name.plain(Kind.UUID), "uuid");
            case "bytea" -> mapping(name.plain(Kind.BINARY), "bytea");
            case "date" -> mapping(name.plain(Kind.DATE), "date");
            case "time", "time without time zone" -> mapping(name.temporal(Kind.TIME, 6), "time");
            case "timestamp", "timestamp without time zone" -> mapping(name.temporal(Kind.TIMESTAMP, 6), "timestamp");
            case "timestamptz", "timestamp with time zone" ->
                mapping(name.temporal(Kind.TIMESTAMP_TZ, 6), "timestamptz");
            case "jsonb" -> Documents.parsedJson(mapping(name.plain(Kind.TEXT), "jsonb"), number -> true);
            case "json" -> mapping(name.plain(Kind.TEXT, Trait.LOB), "json");
            case "xml" -> Documents.textXml(mapping(name.plain(Kind.TEXT, Trait.LOB), "xml"));
            case "bit", "bit varying" -> mapping(name.plain(Kind.TEXT), "varbit");
            default -> mapping(name.plain(Kind.TEXT), declared);
        };
    }

    static String createdFor(ColumnType source, boolean own) {
        if (own && BUILT_IN.matcher(TypeName.parse(source.declared()).base()).matches()) {
            return source.declared();
        }
        int digits = Sizes.fraction(source, 6);
        return switch (source.kind()) {
            case BOOLEAN -> "boolean";
            case INTEGER -> Sizes.integerName(source);
            case DECIMAL -> "numeric" + Sizes.digits(source, 1000, 1000).orElse("");
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case TEXT ->
                Sizes.within(source, 10_485_760)
                        ? (source.has(Trait.PADDED) ? "character(" : "character varying(") + source.size() + ")"
                        : "text";
            case UUID -> "uuid";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time(" + digits + ") without time zone";
            case TIMESTAMP -> "timestamp(" + digits + ") without time zone";
            case TIMESTAMP_TZ -> "timestamp(" + digits + ") with time zone";
        };
    }

    /** The cast names the type without its length, to which a cast would cut a value. */
    private static Mapping mapping(ColumnType type, String cast) {
        Kind kind = type.kind();
        return Mapping.standard(type)
                .withReader(PostgresText.reader(kind))
                .withBinder(JdbcValues.binder(
                        Types.OTHER,
                        (statement, index, value) ->
                                statement.setObject(index, PostgresText.literal(kind, value), Types.OTHER)))
                .withGuard(
                        kind == Kind.TEXT ? value -> Guards.wholeCharacters(Guards.withoutNul(value)) : value -> value)
                .withSql("%s", "CAST(? AS " + cast + ")");
    }
}
