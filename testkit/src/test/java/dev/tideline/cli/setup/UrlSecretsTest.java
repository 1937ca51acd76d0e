package dev.tideline.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tideline.common.Problem;
import dev.tideline.common.config.DatabaseConfig;
import dev.tideline.common.config.Secrets;
import dev.tideline.common.db.Database;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Every word of a login or a property here starts with {@code zq}, which nothing else does. */
class UrlSecretsTest {
    static final List<String> IN_PROPERTIES = List.of(
            "jdbc:postgresql://HOST/db?user=USER&password=SECRET",
            "jdbc:postgresql://HOST/db?pass=SECRET&ssl=false",
            "jdbc:postgresql://HOST?password=SECRET",
            "jdbc:mysql://HOST/db?password=SECRET&connectTimeout=USER",
            "jdbc:sqlserver://HOST;user=USER;password=SECRET;loginTimeout=1;connectRetryCount=0;portNumber=USER",
            "jdbc:sqlserver://HOST;portNumber=USER;password={SECRET",
            "jdbc:h2:mem:urls;USER=USER;PASSWORD=SECRET;USER=1",
            "jdbc:sqlite:/no such/folder.db?password=SECRET",
            "jdbc:db2://HOST/db:user=USER;password=SECRET;",
            "jdbc:nothing:pwd=SECRET");

    /** A driver may take a piece of these logins for a host, so none is given to one. */
    static final List<String> BEFORE_THE_ADDRESS = List.of(
            "jdbc:postgresql://USER:SECRET@HOST/db",
            "jdbc:mariadb:replication://USER:SECRET@HOST,HOST/db?ssl=true",
            "jdbc:mysql://address=(host=HOST)(password=SECRET)/db",
            "jdbc:oracle:thin:USER/SECRET@//HOST/erp",
            "jdbc:oracle:thin:USER/\"SECRET\"@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=1521)))",
            "jdbc:oracle:thin:@//HOST/erp?password=SECRET",
            "jdbc:oracle:thin:USER/SECRET@",
            "jdbc:mysql://USER:SECRET@");

    private static final String DELIMITERS = "&;=?@/:{}()\"' ,#%\\!$";

    private static String fill(String form, String host, Random random) {
        String secret = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(i -> "zq" + random.nextInt(1000) + DELIMITERS.charAt(random.nextInt(DELIMITERS.length())))
                .collect(Collectors.joining("", "", "zqend"));
        return form.replace("SECRET", secret)
                .replaceAll("USER(?!=)", "zquser" + random.nextInt(1000))
                .replaceAll("HOST(?!=)", host);
    }

    @ParameterizedTest
    @FieldSource({"IN_PROPERTIES", "BEFORE_THE_ADDRESS"})
    void noMessageAndNoFirstConfigurationHoldsAPieceOfAPassword(String form) {
        Random random = new Random(form.hashCode());
        for (int i = 0; i < 40; i++) {
            String url = fill(form, "db:1234", random);
            DatabaseConfig config = new DatabaseConfig(url, null, null, Map.of(), null, 1);
            Draft draft = new Draft("p", Map.of());
            draft.source(Address.parse("--source", url), List.of());

            assertThat(config + Secrets.mask("Bad URL '" + url + "'.")).as(url).doesNotContain("zq");
            assertThat(draft.text()).as(url).doesNotContainPattern("(?i)zq(?!user)");
        }
    }

    @ParameterizedTest
    @FieldSource("IN_PROPERTIES")
    void noDriverGetsAPieceIntoAnErrorOrItsStackTrace(String form) throws IOException {
        Random random = new Random(form.hashCode());
        String closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = "127.0.0.1:" + socket.getLocalPort();
        }
        for (int i = 0; i < 20; i++) {
            String url = fill(form, closed, random);
            Throwable error =
                    catchThrowable(() -> Database.open("source", new DatabaseConfig(url, null, null, Map.of(), null, 1))
                            .close());

            assertThat(error).as(url).isInstanceOf(Problem.class);
            assertThat(ExceptionUtils.getStackTrace(error)).as(url).doesNotContainIgnoringCase("zq");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://a:1,[::1]:2/db?password=a&b | jdbc:postgresql://a:1,[::1]:2/db?****
            jdbc:sqlserver://h\\x:1433;user=u@corp         | jdbc:sqlserver://h\\x:1433;****
            jdbc:oracle:thin:@//h:1521/erp                | jdbc:oracle:thin:@//h:1521/erp
            jdbc:oracle:thin:u/p@h:1521:erp               | jdbc:oracle:thin:****@h:1521:erp
            jdbc:sqlite:/my data/a.db                     | jdbc:sqlite:/my data/a.db
            jdbc:mysql://u:p/db                           | jdbc:mysql://****
            s3://key:se/cret@bucket/prefix                | s3://****@bucket/prefix
            """)
    void theAddressIsStillShown(String url, String shown) {
        assertThat(new DatabaseConfig(url, null, null, Map.of(), null, 1).toString())
                .contains("url=" + shown + ",");
    }

    @Test
    void whatAStoredIdentityHashesKeepsItsProperties() {
        String url = "jdbc:sqlite:a.db?cache=shared&password=zq1";
        Secrets.registerUrl(url);

        assertThat(Secrets.maskPasswords(url)).isEqualTo("jdbc:sqlite:a.db?cache=shared&password=****");
    }

    @Test
    void commandsRepeatNoUrlWhereverItWasTyped() throws IOException {
        try (Scenario scenario = Scenario.between(Engine.POSTGRES, Engine.H2_ORACLE)) {
            String address = scenario.source().url().replaceFirst("\\?.*", "");
            for (String section : List.of(
                    "source: {tables: t, url: '%s?user=zquser&password=zq1&zq2'}",
                    "source: {tables: t, url: 'jdbc:h2:mem:a', dialect: '%s?pass=zq3'}",
                    "source: {'%s?pass=zq4': x}",
                    "target: {url: 's3://bucket/prefix?signature=zq5'}")) {
                scenario.write("tideline.yaml", section.formatted(address));
                Result result = scenario.run("check");
                assertThat(result.exit()).isPositive();
                assertThat(result.out() + result.err()).doesNotContain("zq");
            }
            assertThat(scenario.run("init", address + "?pass=zq6").expect(2).err())
                    .doesNotContain("zq");
            assertThat(scenario.run("check", address + "?pass=zq7").expect(2).err())
                    .contains(address)
                    .doesNotContain("zq");
        }
    }

    @Test
    void aUrlThatCannotBeSplitIsLeftToTheEnvironment() throws IOException {
        try (Scenario scenario = Scenario.between(Engine.POSTGRES, Engine.H2_ORACLE)) {
            scenario.source().execute("CREATE TABLE t (id int PRIMARY KEY)");
            String url = "%s?user=%s&password=%s&connectTimeout=60"
                    .formatted(
                            scenario.source().url().replaceFirst("\\?.*", ""),
                            scenario.source().user(),
                            scenario.source().password());

            assertThat(scenario.run("init", "--source", url, "--target", "file:out")
                            .expect(0)
                            .out())
                    .contains("Set SOURCE_URL");
            assertThat(Files.readString(scenario.file()))
                    .doesNotContain(scenario.source().password());
            scenario.env().put("SOURCE_URL", url);
            scenario.run("check").expect(0);
        }
    }
}
