package dev.tideline.testkit.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.cli.Tideline;
import dev.tideline.common.Threads;
import dev.tideline.common.kafka.Topic;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Binding;
import dev.tideline.common.state.TableStatus;
import dev.tideline.consumer.destination.Destination;
import dev.tideline.consumer.destination.Published;
import dev.tideline.consumer.position.Fenced;
import dev.tideline.consumer.position.Group;
import dev.tideline.testkit.scenario.PipelineTopics;
import dev.tideline.testkit.scenario.Running;
import dev.tideline.testkit.scenario.Scenario;
import dev.tideline.testkit.server.Engine;
import dev.tideline.testkit.server.TestDatabase;
import dev.tideline.testkit.server.TestKafka;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionsTest extends TargetScenario {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))";
    private static final String ROWS = "INSERT INTO t VALUES (1, 'a'), (2, 'a')";
    private static final String ALL = "SELECT id, v FROM t";

    @Test
    void kafkasOwnToolSeesNoLagAndItsResetReplaysOnce() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        Topic topic = s.topics().of("t");
        Group group = new Group(PipelineTopics.cluster().admin(), s.pipeline() + ".main");
        assertThat(group.lag(s.topics().topics().offsets(topic.allPartitions(), Topics.Edge.END)))
                .isZero();
        s.target().execute("DELETE FROM t");

        ConsumerGroupCommand.main(new String[] {
            "--bootstrap-server",
            TestKafka.bootstrapServers(),
            "--group",
            group.name(),
            "--topic",
            topic.name(),
            "--reset-offsets",
            "--to-earliest",
            "--execute"
        });
        consume().expect(0);
        s.expectTarget(ALL, "1|a", "2|a");

        s.target().execute("DELETE FROM t");
        assertThat(consume().expect(1).err()).contains("2 rows are missing");
        s.expectTarget(ALL);
    }

    @Test
    void aTargetThatIsRestoredRewindsWithItsCheckpoint() {
        given(Engine.POSTGRES, "mode: append", TABLE, ROWS);
        s.sync();
        s.target()
                .execute(
                        "CREATE TABLE t_backup AS TABLE t",
                        "CREATE TABLE checkpoint_backup AS TABLE tideline_checkpoint");
        sync("UPDATE t SET v = 'b' WHERE id = 1").expect(0);
        s.target()
                .execute(
                        "TRUNCATE t, tideline_checkpoint; INSERT INTO t TABLE t_backup; INSERT INTO tideline_checkpoint TABLE checkpoint_backup");

        consume().expect(0);

        s.expectTarget(ALL, "1|a", "2|a", "1|b");
    }

    @Test
    void aDroppedTableIsMadeAndFilledAgain() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.configure("tables: {t: {partitions: 3}}", "");
        s.start("run");
        s.awaitTarget(ALL, "1|a", "2|a");

        s.target().execute("DROP TABLE t");
        s.source().execute("INSERT INTO t SELECT g, 'new' FROM generate_series(3, 20) g");

        s.awaitTarget("SELECT count(*) FROM t", "20");
    }

    @Test
    void recordsThatKafkaDiscardedUnreadStopTheTableUntilTheNamedCommandsHaveRun() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        publish("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 'a')");
        Topic topic = s.topics().of("t");
        long end = s.topics().topics().offsets(topic, Topics.Edge.END).get(0);
        setPolicy(topic, "compact,delete");
        Threads.await(PipelineTopics.cluster()
                .admin()
                .deleteRecords(Map.of(topic.partition(0), RecordsToDelete.beforeOffset(end)))
                .all());
        setPolicy(topic, "compact");

        assertThat(consume().expect(1).err())
                .contains("discarded offsets 3 to " + (end - 1), "produce --once --full", "replay --rebuild");
        assertThat(s.run("replay", "--from", "2001-01-01").expect(1).err()).contains("discarded");
        s.run("replay", "--rebuild").expect(1);

        s.run("produce", "--once", "--full").expect(0);
        s.run("replay", "--rebuild").expect(0);
        consume().expect(0);
        s.expectTarget(ALL, "2|a", "3|a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTopicThatWasMadeAgainStopsTheTableUntilItIsRebuilt(boolean checkpoint) {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE);
        if (!checkpoint) {
            s.write(
                    "tideline.yaml",
                    Scenario.section("source", s.source(), "tables: [t]") + limitedTarget("", "GRANT ALL ON t TO %s"));
        }
        s.sync();
        Threads.await(PipelineTopics.cluster()
                .admin()
                .deleteTopics(List.of(s.topics().of("t").name()))
                .all());
        Scenario.eventually(() -> assertThat(s.topics().names()).noneMatch(name -> name.endsWith(".t")));
        publish("DELETE FROM t WHERE id = 1");

        assertThat(consume().expect(1).err()).contains("replay --rebuild");

        s.run("replay", "--rebuild").expect(0);
        sync("UPDATE t SET v = 'b'").expect(0);
        s.expectTarget(ALL, "2|b");
    }

    @Test
    void anotherDestinationIsFilledFromTheStartEvenWithNoCheckpoint() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE, "CREATE TABLE other (LIKE t)");
        String file = Scenario.section("source", s.source(), "tables: [t]")
                + limitedTarget("", "GRANT ALL ON t, other TO %s");
        s.write("tideline.yaml", file);
        s.sync();

        s.write("tideline.yaml", file + "  table: other\n");
        s.sync();

        s.expectTarget("SELECT id FROM other", "1", "2");
    }

    @Test
    void aCheckpointThatCannotBeCreatedPausesTheTableUntilTheCauseIsMended() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE, "CREATE DOMAIN tideline_checkpoint AS int");
        s.start("run");
        assertThat(awaitState(TableStatus.State.PAUSED).toString())
                .contains("Could not create public.tideline_checkpoint", "already exists");
        s.expectTarget(ALL);

        s.target().execute("DROP DOMAIN tideline_checkpoint");

        s.awaitTarget(ALL, "1|a", "2|a");
        s.expectTarget("SELECT count(*) FROM tideline_checkpoint", "1");
    }

    @Test
    void aLoginWithNoRightToACheckpointSaysSoOnce() {
        given(Engine.POSTGRES, "", TABLE, ROWS, "CREATE TABLE u (LIKE t INCLUDING ALL)");
        s.target().execute(TABLE, "CREATE TABLE u (LIKE t INCLUDING ALL)");
        publish();
        s.write("tideline.yaml", limitedTarget("", "GRANT ALL ON t, u TO %s"));

        String shippedLogging = "-Dlogback.configurationFile=" + Tideline.class.getResource("/logback.xml");
        assertThat(s.spawn(List.of(shippedLogging), "consume", "--once")
                        .awaitExit()
                        .expect(0)
                        .err())
                .containsOnlyOnce("Running without a checkpoint");
        s.expectTarget(ALL, "1|a", "2|a");
    }

    @Test
    void aLogThatHasVanishedIsFilledAgainOnlyWhenAsked() {
        given(Engine.POSTGRES, "mode: append", TABLE, ROWS);
        s.sync();
        s.target().execute("ALTER TABLE t RENAME TO hidden");
        assertThat(consume().expect(1).err()).contains("can no longer see it", "replay --rebuild");

        s.target().execute("ALTER TABLE hidden RENAME TO t");
        consume().expect(0);
        s.expectTarget(ALL, "1|a", "2|a");

        s.target().execute("DROP TABLE t");
        s.run("replay", "--rebuild").expect(0);
        s.sync();
        s.expectTarget(ALL, "1|a", "2|a");
    }

    @Test
    void anEmptyPartitionDoesNotMakeADroppedLogAgain() {
        given(Engine.POSTGRES, "", TABLE, "INSERT INTO t VALUES (1, 'a')");
        s.configure("tables: {t: {partitions: 3}}", "mode: append");
        s.sync();
        s.target().execute("DROP TABLE t");

        assertThat(consume().expect(1).err()).contains("has been dropped", "replay --rebuild");
        s.expectTarget("SELECT to_regclass('t')", "NULL");
    }

    /** It is then as a replay that was interrupted leaves it. */
    @Test
    void aDroppedLogThatWasMadeAgainButNotFilledStillWaitsForAReplay() {
        given(Engine.POSTGRES, "mode: append", TABLE, ROWS);
        s.sync();
        s.target().execute("DROP TABLE t");
        s.run("plan", "--apply").expect(0);

        assertThat(sync("INSERT INTO t VALUES (3, 'a')").expect(1).err())
                .contains("has not been filled", "replay --rebuild");
        s.run("replay", "--rebuild").expect(0);
        s.expectTarget(ALL, "1|a", "2|a", "3|a");

        s.target().execute("TRUNCATE t");
        assertThat(sync("INSERT INTO t VALUES (4, 'a')").expect(1).err()).contains("3 rows are missing");
        s.expectTarget(ALL, "4|a");
    }

    @Test
    void aDroppedTableWithNoCheckpointWaitsForAReplay() {
        given(Engine.POSTGRES, "", TABLE, "INSERT INTO t SELECT g, 'a' FROM generate_series(1, 20) g");
        // Another login's table, which this one may not write.
        s.target().execute("CREATE TABLE tideline_checkpoint (token bigint)");
        s.write(
                "tideline.yaml",
                Scenario.section("source", s.source(), "tables: {t: {partitions: 3}}")
                        + limitedTarget("connections: 1", "GRANT CREATE ON SCHEMA public TO %s"));
        s.sync();
        s.target().execute("DROP TABLE t");

        assertThat(consume().expect(1).err()).contains("has been dropped", "`tideline replay --table");
        s.run("replay", "--from", "2099-01-01").expect(1);
        s.run("replay").expect(0);

        sync("INSERT INTO t VALUES (21, 'a')").expect(0);
        s.expectTarget("SELECT count(*) FROM t", "21");
    }

    @Test
    void aDroppedTableThatARetryOfRejectsMakesAgainGetsAllItsRows() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.target().execute(TABLE, "ALTER TABLE t ADD CHECK (id <> 2)");
        sync().expect(1);
        s.target().execute("DROP TABLE t");

        s.run("rejects", "retry").expect(0);
        consume().expect(0);

        s.expectTarget(ALL, "1|a", "2|a");
    }

    @Test
    void aTableThatIsDroppedWhileItIsClaimedIsNotMadeUnderItsOldCheckpoint() throws SQLException {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        onTarget(target -> {
            Published table =
                    Published.all(target.pipeline().state(), target.routes()).get(0);
            Destination destination = new Destination(target, table.route(), true);
            assertThat(destination.forgetIfDropped(table.topic(), false)).isFalse();
            s.target().execute("DROP TABLE t");
            return assertThatThrownBy(
                            () -> destination.prepare(target.pipeline().state().schemaOf(table.state())))
                    .isInstanceOf(Fenced.class);
        });

        consume().expect(0);

        s.expectTarget(ALL, "1|a", "2|a");
    }

    @Test
    void aRunningConsumerStopsWhenItsNameIsBoundToAnotherDatabase() throws SQLException {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        publish();
        Running consumer = s.start("consume");
        s.awaitTarget(ALL, "1|a", "2|a");

        onTarget(target -> {
            Binding.require(target.pipeline().state(), target.service(), "another", true, () -> {});
            return true;
        });

        assertThat(consumer.awaitExit().expect(2).err()).contains("belongs to another database");
    }

    @Test
    void aNameIsBoundToItsDatabase() {
        given(Engine.POSTGRES, "", TABLE, ROWS);
        s.sync();
        try (TestDatabase other = Engine.POSTGRES.create()) {
            s.write("tideline.yaml", Scenario.section("target", other, ""));
            assertThat(consume().expect(2).err()).contains("target.name", "--rebind");

            s.run("consume", "--once", "--rebind").expect(0);

            assertThat(Scenario.rows(other, ALL)).containsExactlyInAnyOrder("1|a", "2|a");
        }
    }

    private static void setPolicy(Topic topic, String policy) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        var change = new AlterConfigOp(new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET);
        Admin admin = PipelineTopics.cluster().admin();
        Threads.await(
                admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all());
        Scenario.eventually(() -> assertThat(
                        Threads.await(admin.describeConfigs(List.of(resource)).all())
                                .get(resource)
                                .get("cleanup.policy")
                                .value())
                .isEqualTo(policy));
    }
}
