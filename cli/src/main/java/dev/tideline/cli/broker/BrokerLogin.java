package dev.tideline.cli.broker;

import dev.tideline.common.config.Secrets;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * Where the embedded broker listens, and the password that it asks for.
 *
 * <p>Under SCRAM each side proves that it knows the password without sending it, so a program that takes the port after
 * the broker has left gets neither the password nor a row. A password serves one port only, or that program could relay
 * a client's login to the broker's new port.
 */
record BrokerLogin(int port, String password) {
    static final String SERVERS = "bootstrap.servers";
    static final String PASSWORD = "sasl.password";

    private static final String USER = "tideline";
    private static final String MECHANISM = "SCRAM-SHA-256";
    private static final SecureRandom RANDOM = new SecureRandom();

    BrokerLogin {
        Secrets.register(password);
    }

    static BrokerLogin create(int port) {
        return new BrokerLogin(port, newPassword());
    }

    /** Java's clients read the JAAS line. The user and password stand alone too, under the keys of librdkafka. */
    Map<String, String> clientProperties() {
        return new TreeMap<>(Map.ofEntries(
                Map.entry(SERVERS, Loopback.address(port)),
                Map.entry("security.protocol", "SASL_PLAINTEXT"),
                Map.entry("sasl.mechanism", MECHANISM),
                Map.entry("sasl.jaas.config", jaas(ScramLoginModule.class, password, "")),
                Map.entry("sasl.username", USER),
                Map.entry(PASSWORD, password)));
    }

    /** Only the node itself talks to its controller, so that password is new at each start and is never stored. */
    Map<String, String> nodeProperties() {
        String controller = newPassword();
        Secrets.register(controller);
        String clients = "listener.name.plaintext.";
        return Map.of(
                "listener.security.protocol.map",
                "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
                "inter.broker.listener.name",
                "PLAINTEXT",
                "sasl.enabled.mechanisms",
                MECHANISM,
                "sasl.mechanism.inter.broker.protocol",
                MECHANISM,
                clients + "scram-sha-256.sasl.jaas.config",
                jaas(ScramLoginModule.class, password, ""),
                clients + "scram-sha-256.sasl.server.callback.handler.class",
                ScramAccount.class.getName(),
                "sasl.mechanism.controller.protocol",
                "PLAIN",
                "listener.name.controller.sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.controller.plain.sasl.jaas.config",
                jaas(PlainLoginModule.class, controller, " user_%s=\"%s\"".formatted(USER, controller)));
    }

    private static String jaas(Class<?> module, String password, String options) {
        return "%s required username=\"%s\" password=\"%s\"%s;".formatted(module.getName(), USER, password, options);
    }

    private static String newPassword() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    @Override
    public String toString() {
        return Loopback.address(port);
    }
}
