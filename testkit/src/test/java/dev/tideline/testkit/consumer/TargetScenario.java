package dev.tideline.testkit.consumer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tideline.common.config.Config;
import dev.tideline.common.config.TargetConfig;
import dev.tideline.common.db.Database;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.destination.Target;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Result;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;

/** A scenario about the target. The source is PostgreSQL, and every one of its tables is compared. */
abstract class TargetScenario {
    Scenario s;

    void given(Engine target, String targetKeys, String... sourceSql) {
        s = Scenario.between(Engine.POSTGRES, target);
        s.source().execute(sourceSql);
        configure(targetKeys);
    }

    void configure(String targetKeys) {
        s.configure("tables: ['*']", targetKeys);
    }

    /** Changes the source and publishes that, without applying it. */
    void publish(String... sql) {
        s.source().execute(sql);
        s.run("produce", "--once").expect(0);
    }

    Result consume() {
        return s.run("consume", "--once");
    }

    /** Changes the source, then publishes and applies that. */
    Result sync(String... sql) {
        s.source().execute(sql);
        return s.run("run", "--once");
    }

    void expectEqual() {
        s.run("verify").expect(0);
    }

    List<JsonNode> rejects() {
        List<JsonNode> rejects = new ArrayList<>();
        s.run("rejects", "list", "--json").json().get("rejects").forEach(rejects::add);
        return rejects;
    }

    /** Waits until the target's status for its one table has this state, and returns it. */
    TableStatus awaitState(TableStatus.State wanted) {
        AtomicReference<TableStatus> found = new AtomicReference<>();
        Scenario.eventually(() -> {
            try (Pipeline pipeline =
                    Pipeline.find(PipelineTopics.cluster(), s.topics().topics()).orElseThrow()) {
                found.set(pipeline.state().all(Key.statuses(Service.target("main"))).stream()
                        .filter(status -> status.state() == wanted)
                        .findFirst()
                        .orElseThrow());
            }
        });
        return found.get();
    }

    /** Work on the target, as a consumer has it. */
    @FunctionalInterface
    interface OnTarget<T> {
        T run(Target target) throws SQLException;
    }

    <T> T onTarget(OnTarget<T> work) throws SQLException {
        TargetConfig config = Config.load(s.file(), s.env()).target();
        try (Pipeline pipeline = Pipeline.find(
                                PipelineTopics.cluster(), s.topics().topics())
                        .orElseThrow();
                Database database = Database.open("target", config.database());
                Target target = Target.open(pipeline, config, database, false)) {
            return work.run(target);
        }
    }

    /** Gives the target a login with only these grants, where {@code %s} stands for it, and returns its section. */
    String limitedTarget(String keys, String... grants) {
        return Scenario.section("target", limited(s.target(), grants), keys);
    }

    static TestDatabase limited(TestDatabase database, String... grants) {
        String user = "u" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        String password = database.engine() == Engine.MARIADB ? "IDENTIFIED BY" : "PASSWORD";
        database.execute("CREATE USER %s %s 'Limited-Login-1'".formatted(user, password));
        Arrays.stream(grants).forEach(grant -> database.execute(grant.formatted(user)));
        return new TestDatabase(
                database.engine(), new Login(database.url(), user, "Limited-Login-1"), database.schema(), () -> {});
    }

    @AfterEach
    void close() {
        if (s != null) {
            s.close();
        }
    }
}
