package dev.tideline.common.db.sqlserver;

import dev.tideline.common.model.Canonical;
import dev.tideline.common.model.Misfit;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spellings of SQL Server's own values, whichever way they were read. */
public final class SqlServerText {
    /** Selects a {@code sql_variant} as its base type, a colon and its value with every digit. */
    static final String VARIANT = """
            $TYPE + N':' + CASE
              WHEN $TYPE IN (N'binary', N'varbinary') THEN CONVERT(nvarchar(max), CAST(%s AS varbinary(8000)), 1)
              WHEN $TYPE IN (N'datetime', N'smalldatetime') THEN CONVERT(nvarchar(40), CAST(%s AS datetime), 121)
              WHEN $TYPE = N'datetime2' THEN CAST(CAST(%s AS datetime2(7)) AS nvarchar(40))
              WHEN $TYPE = N'datetimeoffset' THEN CAST(CAST(%s AS datetimeoffset(7)) AS nvarchar(40))
              WHEN $TYPE = N'date' THEN CAST(CAST(%s AS date) AS nvarchar(40))
              WHEN $TYPE = N'time' THEN CAST(CAST(%s AS time(7)) AS nvarchar(40))
              WHEN $TYPE IN (N'float', N'real') THEN CONVERT(nvarchar(40), CAST(%s AS float), 3)
              WHEN $TYPE IN (N'money', N'smallmoney') THEN CAST(CAST(%s AS decimal(19,4)) AS nvarchar(40))
              ELSE CAST(%s AS nvarchar(max)) END""".replace("$TYPE", "CAST(SQL_VARIANT_PROPERTY(%s, 'BaseType') AS nvarchar(30))");

    private SqlServerText() {}

    /** The latest {@code datetime} that is not after this time. Its milliseconds end in 0, 3 or 7. */
    public static String tickAtOrBefore(String timestamp) {
        String cut = Canonical.cutFraction(timestamp, 3);
        if (cut.length() < "2000-01-01T00:00:00.000".length()) {
            return cut;
        }
        char last = cut.charAt(cut.length() - 1);
        return Canonical.withoutTrailingZeros(
                cut.substring(0, cut.length() - 1) + (last < '3' ? '0' : last < '7' ? '3' : '7'));
    }

    /** The driver decodes half a surrogate pair as U+FFFD, so such text is read again as bytes. */
    static @Nullable String national(ResultSet row, int index) throws SQLException {
        String text = row.getString(index);
        if (text == null || text.indexOf(0xFFFD) < 0) {
            return text;
        }
        return ByteBuffer.wrap(row.getBytes(index))
                .order(java.nio.ByteOrder.LITTLE_ENDIAN)
                .asCharBuffer()
                .toString();
    }

    /**
     * The driver decodes with Java's charsets, which give U+FFFD for the spare bytes from 80 to 9F of a Windows code page.
     * Windows takes each for the control character of the same number.
     *
     * @param charset UTF-8 also where the code page is not known
     */
    static @Nullable String narrow(ResultSet row, int index, Charset charset) throws SQLException {
        String text = row.getString(index);
        if (text == null || text.indexOf(0xFFFD) < 0) {
            return text;
        }
        byte[] bytes = row.getBytes(index);
        if (Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8))) {
            return text;
        }
        boolean singleBytes = bytes.length == text.length()
                && (charset.equals(StandardCharsets.UTF_8)
                        || charset.newEncoder().maxBytesPerChar() == 1);
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] == 0xFFFD) {
                if (!singleBytes || !isHighControl(bytes[i] & 0xFF)) {
                    throw new Misfit("the text holds bytes that are no character in its code page");
                }
                characters[i] = (char) (bytes[i] & 0xFF);
            }
        }
        return new String(characters);
    }

    /** Puts a space for each character that stands for a spare byte, so that Java's charset can judge the rest. */
    static String withoutSpareBytes(String text, Charset charset) {
        String plain = text;
        for (int i = 0; i < plain.length(); i++) {
            char unit = plain.charAt(i);
            if (isHighControl(unit)
                    && charset.name().matches("windows-125\\d")
                    && new String(new byte[] {(byte) unit}, charset).charAt(0) == 0xFFFD) {
                plain = plain.replace(unit, ' ');
            }
        }
        return plain;
    }

    private static boolean isHighControl(int code) {
        return code >= 0x80 && code <= 0x9F;
    }

    /** Java's name for a collation's code page; ASCII, which all of them hold, for one that it lacks. */
    static Charset charset(int codePage) {
        return Stream.of(codePage == 65001 ? "UTF-8" : "MS" + codePage, "Cp" + codePage)
                .filter(Charset::isSupported)
                .map(Charset::forName)
                .findFirst()
                .orElse(StandardCharsets.US_ASCII);
    }
}
