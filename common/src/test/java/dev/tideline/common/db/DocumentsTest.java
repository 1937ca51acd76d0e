package dev.tideline.common.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.common.db.mysql.MySqlDialect;
import dev.tideline.common.db.postgres.PostgresDialect;
import dev.tideline.common.db.sqlserver.SqlServerDialect;
import dev.tideline.common.model.Misfit;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentsTest {
    private static final Map<String, Dialect> DIALECTS =
            Map.of("mysql", new MySqlDialect(), "postgres", new PostgresDialect(), "sqlserver", new SqlServerDialect());

    private static Mapping mapping(String dialect, String type) {
        return DIALECTS.get(dialect).mappingOf(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql | json | {"v": 31415926535897932384.626433832795} | number
            mysql | json | [[18446744073709551616]] | number
            mysql | json | 1e-400 | number
            sqlserver | json | [1e-20] | number
            sqlserver | json | [0.1234567890123456789012345678901234567891] | number
            mysql | json | [1e99999999999] | not JSON
            postgres | jsonb | [1] 2 | not JSON
            postgres | jsonb | ' ' | not JSON
            """)
    void whatWouldBeAlteredIsRefused(String dialect, String type, String value, String reason) {
        assertThatThrownBy(() -> mapping(dialect, type).guard().stored(value))
                .isInstanceOf(Misfit.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql | json | {"v": "31415926535897932384.626433832795", "w": [1.50, -0, 18446744073709551615, null]}
            sqlserver | json | [2.5e3, 31415926535897932384.626433832795]
            postgres | jsonb | 31415926535897932384.626433832795
            """)
    void whatIsKeptIsTaken(String dialect, String type, String value) {
        assertThat(mapping(dialect, type).guard().stored(value)).isEqualTo(value);
    }

    @Test
    void aVeryLongNumberIsStillJson() {
        Mapping jsonb = mapping("postgres", "jsonb");
        String value = "7".repeat(1100);
        assertThat(jsonb.guard().stored(value)).isEqualTo(value);
        assertThat(jsonb.comparable().apply(" " + value))
                .isEqualTo(jsonb.comparable().apply(value));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres | xml | <?xml version="1.0" encoding="UTF-8"?><a/> | <a/> | true
            postgres | xml | <a>1</a> | <a>2</a> | false
            sqlserver | xml | <?page one?><a/> | <?page two?><a/> | false
            sqlserver | xml | <a b="1"></a> | <a b='1'/> | true
            mysql | json | {"a": 1.50, "b": 1e2} | {"b": 100.0, "a": 1.5} | true
            mysql | json | [9007199254740993.0] | [9.007199254740992e15] | false
            mysql | json | [1] | ["1"] | false
            """)
    void documentsAreComparedByContent(String dialect, String type, String one, String other, boolean equal) {
        Mapping mapping = mapping(dialect, type);
        assertThat(mapping.comparable().apply(one).equals(mapping.comparable().apply(other)))
                .isEqualTo(equal);
    }
}
