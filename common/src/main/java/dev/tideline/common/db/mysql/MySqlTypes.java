package dev.tideline.common.db.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tideline.common.db.Documents;
import dev.tideline.common.db.Guards;
import dev.tideline.common.db.JdbcValues;
import dev.tideline.common.db.Mapping;
import dev.tideline.common.db.Sizes;
import dev.tideline.common.db.TypeName;
import dev.tideline.common.model.Canonical;
import dev.tideline.common.model.ColumnType;
import dev.tideline.common.model.ColumnType.Trait;
import dev.tideline.common.model.Kind;
import dev.tideline.common.model.Misfit;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of MySQL and MariaDB. Dates and times travel as text, which no setting of the driver can shift. */
final class MySqlTypes {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*)'");
    private static final Mapping.Binder TEXT = JdbcValues.binder(Kind.TEXT);

    private MySqlTypes() {}

    static @Nullable Mapping of(String declared) {
        return of(declared, JsonNumbers.APPROXIMATE_DOUBLE);
    }

    static @Nullable Mapping of(String declared, JsonNumbers numbers) {
        if (declared.matches("(?is)(enum|set)\\s*\\(.*")) {
            return members(declared);
        }
        TypeName name = TypeName.parse(declared);
        boolean unsigned = name.base().contains(" unsigned");
        String base = name.base().replaceAll(" (unsigned|zerofill)", "");
        return switch (base) {
            case "tinyint", "boolean" -> integer(name, 8, unsigned);
            case "smallint" -> integer(name, 16, unsigned);
            case "mediumint" -> integer(name, 24, unsigned);
            case "int", "integer" -> integer(name, 32, unsigned);
            case "bigint" ->
                unsigned ? Mapping.standard(ColumnType.of(Kind.DECIMAL, declared, 20, 0)) : integer(name, 64, false);
            case "year" -> year(name.sized(Kind.INTEGER, 16));
            case "decimal", "numeric" -> Mapping.standard(name.decimal(10));
            case "float" -> single(floating(name, Kind.FLOAT));
            case "double" -> floating(name, Kind.DOUBLE);
            case "bit" ->
                name.sizeOr(1) == 1
                        ? Mapping.standard(name.plain(Kind.BOOLEAN))
                        : Mapping.standard(name.sized(Kind.BINARY, (name.size() + 7) / 8, Trait.PADDED))
                                .withSql("%s", "CAST(CONV(HEX(?), 16, 10) AS UNSIGNED)");
            case "char" -> text(name, name.sized(Kind.TEXT, name.sizeOr(1), Trait.PADDED));
            case "varchar" -> text(name, name.sized(Kind.TEXT, name.size()));
            case "tinytext", "text", "mediumtext", "longtext" -> longText(name, bytes(base));
            case "json" -> Documents.parsedJson(text(name, name.plain(Kind.TEXT, Trait.LOB)), numbers::keeps);
            case "inet4", "inet6" -> text(name, name.sized(Kind.TEXT, 45));
            case "uuid" -> Mapping.standard(name.plain(Kind.UUID));
            case "binary" -> Mapping.standard(name.sized(Kind.BINARY, name.sizeOr(1), Trait.PADDED));
            case "varbinary" -> Mapping.standard(name.sized(Kind.BINARY, name.size()));
            case "tinyblob", "blob", "mediumblob" -> Mapping.standard(name.sized(Kind.BINARY, bytes(base), Trait.LOB));
            case "longblob",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> Mapping.standard(name.plain(Kind.BINARY, Trait.LOB));
            case "date" -> temporal(name.plain(Kind.DATE));
            case "time" -> temporal(name.temporal(Kind.TIME, 0)).withGuard(value -> value);
            case "datetime" -> temporal(name.temporal(Kind.TIMESTAMP, 0));
            case "timestamp" -> temporal(name.temporal(Kind.TIMESTAMP_TZ, 0));
            default -> null;
        };
    }

    /** @param exact the collation that tells letter case and trailing spaces apart */
    static String createdFor(ColumnType source, String engine, boolean indexed, String exact) {
        String text = indexed ? " COLLATE " + exact : " CHARACTER SET utf8mb4";
        int digits = Sizes.fraction(source, 6);
        return switch (source.kind()) {
            case BOOLEAN -> "bit(1)";
            case INTEGER -> Sizes.integerName(source).replace("integer", "int");
            case DECIMAL -> "decimal" + Sizes.digits(source, 65, 30).orElse(source.scale() == 0 ? "(65,0)" : "(65,30)");
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case TEXT ->
                (source.has(Trait.PADDED) && Sizes.within(source, 255)
                                ? "char(" + source.size() + ")"
                                : Sizes.within(source, indexed ? 768 : 4000)
                                        ? "varchar(" + source.size() + ")"
                                        : indexed ? "varchar(255)" : "longtext")
                        + text;
            case UUID -> "char(36)" + text;
            case BINARY ->
                Sizes.within(source, 3072)
                        ? "varbinary(" + source.size() + ")"
                        : indexed ? "varbinary(1020)" : "longblob";
            case DATE -> "date";
            case TIME -> source.scale() > 6 ? "varchar(18)" + text : "time(" + digits + ")";
            case TIMESTAMP -> "datetime(" + digits + ")";
            // TIMESTAMP ends in 2038, and no type keeps an offset. These two engines give every instant in UTC.
            case TIMESTAMP_TZ ->
                engine.equals("postgres") || engine.equals("mysql") ? "datetime(" + digits + ")" : "varchar(35)" + text;
        };
    }

    private static Mapping integer(TypeName name, int bits, boolean unsigned) {
        return Mapping.standard(
                unsigned ? name.sized(Kind.INTEGER, bits, Trait.UNSIGNED) : name.sized(Kind.INTEGER, bits));
    }

    private static Mapping year(ColumnType type) {
        return Mapping.standard(type).withSql("%s + 0", "?").withGuard(value -> {
            if (!value.equals("0") && value.length() < 4) {
                throw new Misfit("year would add a century to the number");
            }
            return value;
        });
    }

    private static Mapping floating(TypeName name, Kind kind) {
        Mapping standard = Mapping.standard(name.plain(kind));
        return standard.withGuard(value -> {
            if (name.scale() != ColumnType.OPEN
                    && Canonical.isFinite(value)
                    && new BigDecimal(value).stripTrailingZeros().scale() > name.scale()) {
                throw new Misfit(name.declared() + " would round the number");
            }
            return standard.guard().stored(value);
        });
    }

    /** The server prints only six digits of a FLOAT, and compares it as a DOUBLE. */
    private static Mapping single(Mapping mapping) {
        return mapping.withSql("CAST(%s AS DOUBLE)", "?")
                .withReader((row, index) -> JdbcValues.spelled(
                        row.getString(index), text -> String.valueOf((float) Double.parseDouble(text))))
                .withBinder(JdbcValues.binder(
                        Types.DOUBLE,
                        (statement, index, value) -> statement.setDouble(index, Float.parseFloat(value))));
    }

    /** In strict mode the server itself refuses a character that the column's set lacks. */
    private static Mapping text(TypeName name, ColumnType type) {
        return Mapping.standard(name.collation().endsWith("_ci") ? type.with(Trait.IGNORES_CASE) : type)
                .withGuard(Guards::wholeCharacters);
    }

    /** It refuses too many bytes as well, unless the excess is spaces. */
    private static Mapping longText(TypeName name, int bytes) {
        Mapping text =
                text(name, name.sized(Kind.TEXT, bytes == Integer.MAX_VALUE ? ColumnType.OPEN : bytes, Trait.LOB));
        return text.withGuard(value -> value.endsWith(" ")
                ? Guards.encodable(value, UTF_8, bytes, text.type())
                : Guards.wholeCharacters(value));
    }

    private static int bytes(String base) {
        return base.startsWith("tiny")
                ? 0xFF
                : base.startsWith("medium") ? 0xFFFFFF : base.startsWith("long") ? Integer.MAX_VALUE : 0xFFFF;
    }

    /** The server would take another letter case or a position for a member, and put a set in order. */
    private static Mapping members(String declared) {
        List<String> members = MEMBER.matcher(declared)
                .results()
                .map(member -> member.group(1).replace("''", "'").replace("\\\\", "\\"))
                .toList();
        boolean set = Character.toLowerCase(declared.charAt(0)) == 's';
        int size = set
                ? String.join(",", members).length()
                : members.stream().mapToInt(String::length).max().orElse(0);
        return Mapping.standard(ColumnType.of(Kind.TEXT, declared, Math.max(1, size)))
                .withGuard(value -> {
                    List<String> given = List.of(value.split(",", -1));
                    if (set
                            ? !value.equals(
                                    members.stream().filter(given::contains).collect(joining(",")))
                            : !members.contains(value)) {
                        throw new Misfit(
                                "the text is not among the column's members, as they are spelled and ordered there");
                    }
                    return value;
                });
    }

    private static Mapping temporal(ColumnType type) {
        boolean zoned = type.kind() == Kind.TIMESTAMP_TZ;
        return Mapping.standard(type)
                .withSql("CAST(%s AS CHAR)", "?")
                .withReader((row, index) -> JdbcValues.spelled(row.getString(index), text -> {
                    if (text.startsWith("-00", 4) || text.startsWith("-00", 7)) {
                        throw new Misfit("the date has a month or day of zero");
                    }
                    return Canonical.withoutTrailingZeros(text).replace(' ', 'T') + (zoned ? "Z" : "");
                }))
                .withBinder((statement, index, value) -> TEXT.bind(
                        statement,
                        index,
                        JdbcValues.spelled(
                                value,
                                text -> (zoned
                                                ? Canonical.comparable(type, text)
                                                        .replace("Z", "")
                                                : text)
                                        .replace('T', ' '))));
    }
}
