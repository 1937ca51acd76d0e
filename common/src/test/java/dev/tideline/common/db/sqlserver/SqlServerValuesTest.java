package dev.tideline.common.db.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.common.db.Mapping;
import dev.tideline.common.model.Misfit;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import org.h2.tools.SimpleResultSet;
import org.junit.jupiter.api.Test;

/** Values and catalog rows that only the real driver or server would give, from a result set that stands in for them. */
class SqlServerValuesTest {
    private static Mapping varchar(int codePage) {
        return SqlServerTypes.of("varchar(300)", SqlServerText.charset(codePage));
    }

    /** The driver decodes a varchar with Java's charset for its collation. */
    private static String read(Mapping mapping, int codePage, byte[] bytes) throws SQLException {
        Charset charset = SqlServerText.charset(codePage);
        return mapping.reader()
                .read(
                        new SimpleResultSet() {
                            @Override
                            public String getString(int index) {
                                return new String(bytes, charset);
                            }

                            @Override
                            public byte[] getBytes(int index) {
                                return bytes;
                            }
                        },
                        1);
    }

    @Test
    void everyByteOfCodePage1252IsReadAsItsOwnCharacterAndMayBeWritten() throws SQLException {
        byte[] all = new byte[256];
        for (int i = 0; i < all.length; i++) {
            all[i] = (byte) i;
        }
        String text = read(varchar(1252), 1252, all);
        assertThat(text.chars().distinct()).hasSize(256).contains(0x81, 0x8D, 0x8F, 0x90, 0x9D, (int) '€');
        assertThat(varchar(1252).guard().stored(text)).isEqualTo(text);
        assertThatThrownBy(() -> varchar(1252).guard().stored("\u0080")).isInstanceOf(Misfit.class);
    }

    @Test
    void aColumnOfAQueryHasNoKnownCodePageAndIsReadAlike() throws SQLException {
        Mapping queried = new SqlServerDialect().mappingOf("varchar(9)");
        assertThat(read(queried, 1252, HexFormat.of().parseHex("e981"))).isEqualTo("é\u0081");
    }

    @Test
    void otherUndecodableBytesNameTheirRowAndARealReplacementCharacterStays() throws SQLException {
        assertThat(read(varchar(65001), 65001, "a\uFFFD".getBytes(UTF_8))).isEqualTo("a\uFFFD");
        assertThatThrownBy(() -> read(varchar(1253), 1253, new byte[] {(byte) 0xAA}))
                .isInstanceOf(Misfit.class);
        assertThatThrownBy(() -> read(varchar(932), 932, HexFormat.of().parseHex("4181")))
                .isInstanceOf(Misfit.class);
    }

    @Test
    void theSmallestRealIsTakenAndASmallerOneIsNot() {
        Mapping real = new SqlServerDialect().mappingOf("real");
        assertThat(real.guard().stored("-1.17549435E-38")).isEqualTo("-1.17549435E-38");
        assertThatThrownBy(() -> real.guard().stored("1.1754942E-38")).hasMessageContaining("close to zero");
    }

    /** In Babelfish's sys.types, sysname is its own system type. In SQL Server's it is built on nvarchar. */
    @Test
    void aSysnameThatNamesNoBaseTypeIsCarried() throws SQLException {
        Object[] values = {"owner", "sysname", 256, 0, 0, "latin1_general_ci_as", 1252, true, "GIVEN", null};
        SimpleResultSet row = new SimpleResultSet();
        for (int i = 0; i < values.length; i++) {
            row.addColumn("c" + i, Types.OTHER, 0, 0);
        }
        row.addRow(values);
        row.next();
        assertThat(new SqlServerCatalog(new SqlServerDialect()).column(row).field())
                .map(field -> field.type().declared())
                .contains("nvarchar(128) COLLATE latin1_general_ci_as");
    }
}
