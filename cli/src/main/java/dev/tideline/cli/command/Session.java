package dev.tideline.cli.command;

import dev.tideline.cli.broker.EmbeddedKafka;
import dev.tideline.common.Problem;
import dev.tideline.common.config.Config;
import dev.tideline.common.db.Database;
import dev.tideline.common.kafka.Cluster;
import dev.tideline.common.kafka.TopicNames;
import dev.tideline.common.kafka.Topics;
import dev.tideline.common.state.Pipeline;
import dev.tideline.common.state.Service;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one command has opened. Each part is opened when first asked for, and closed with the session. */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final Config config;
    private final Terminal terminal;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private @Nullable Cluster cluster;
    private @Nullable Pipeline pipeline;
    private @Nullable Database source;
    private @Nullable Database target;

    public Session(Config config, Terminal terminal) {
        this.config = config;
        this.terminal = terminal;
    }

    public Config config() {
        return config;
    }

    public Terminal terminal() {
        return terminal;
    }

    /** The service that this file configures under {@code source} or {@code target}. */
    public Service service(String section) {
        return section.equals("source")
                ? Service.source(config.source().name())
                : Service.target(config.target().name());
    }

    public synchronized Database source() {
        if (source == null) {
            source = own(Database.open("source", config.source().database()));
        }
        return source;
    }

    public synchronized Database target() {
        if (target == null) {
            if (config.target().isObjectStore()) {
                throw Problem.usage(
                        "This command needs a database as its target, and target.url names object storage.");
            }
            target = own(Database.open("target", config.target().database()));
        }
        return target;
    }

    /** Starts the embedded broker, or attaches to it, if the configuration names no other. */
    public synchronized Cluster cluster() {
        if (cluster == null) {
            Map<String, String> properties = config.kafka();
            if (properties.isEmpty()) {
                properties = own(EmbeddedKafka.open(config.dataDir())).clientProperties();
            }
            cluster = own(Cluster.connect(properties));
        }
        return cluster;
    }

    public Topics topics() {
        return new Topics(cluster().admin(), new TopicNames(config.pipeline()), config.topics());
    }

    /** Creates the pipeline's internal topics if it is new. */
    public synchronized Pipeline pipeline() {
        if (pipeline == null) {
            pipeline = own(Pipeline.open(cluster(), topics()));
        }
        return pipeline;
    }

    /** Creates nothing; empty if the pipeline has never run. */
    public synchronized Optional<Pipeline> existingPipeline() {
        if (pipeline == null && (!config.kafka().isEmpty() || Files.isDirectory(config.dataDir()))) {
            pipeline = Pipeline.find(cluster(), topics()).map(this::own).orElse(null);
        }
        return Optional.ofNullable(pipeline);
    }

    /** For commands that have nothing to work on before the producer has run. */
    public Pipeline publishedPipeline() {
        return existingPipeline()
                .orElseThrow(() ->
                        Problem.usage("Pipeline %s has published nothing yet. Run `tideline produce --once` first."
                                .formatted(config.pipeline())));
    }

    /** Closes this with the session, before all that was opened earlier. */
    public synchronized <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public synchronized void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                LOG.debug("Could not close cleanly", e);
            }
        }
    }
}
