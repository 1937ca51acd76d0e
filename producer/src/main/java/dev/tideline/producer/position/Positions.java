package dev.tideline.producer.position;

import dev.tideline.common.kafka.Topic;
import dev.tideline.common.model.TableName;
import dev.tideline.common.model.TableSchema;
import dev.tideline.common.state.Key;
import dev.tideline.common.state.Service;
import dev.tideline.common.state.StateStore;
import dev.tideline.producer.select.Selection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides where a table goes on from, given what was saved and what is true now. */
public final class Positions {
    private static final Position.Swept NEVER = new Position.Swept(Instant.EPOCH, 0, null);

    private Positions() {}

    /** The saved position, if it is this source's and belongs to this very topic. */
    public static Optional<Position> saved(StateStore state, Service service, TableName table, Topic topic) {
        return state.get(Key.TABLES.of(table))
                .filter(published -> published.source().equals(service.name()))
                .flatMap(published -> state.get(Position.all(service).of(table)))
                .filter(position -> position.basis().topic().id().equals(topic.id()));
    }

    /**
     * Before a first load. Only an empty topic and a pageable key allow one in key order; any other is done by a sweep,
     * which leaves out what the topic has, and finds a repeated key before it publishes anything.
     */
    public static Position first(Selection table, Basis basis, boolean emptyTopic) {
        boolean paged = emptyTopic && table.isPageable();
        return new Position(table.name(), basis, false, paged ? List.of() : null, !paged, NEVER, Map.of(), false, null);
    }

    /** A saved position on the basis of today. */
    public static Position resume(Selection table, Basis basis, Position saved) {
        boolean paged = !saved.loaded() && saved.loadedTo() != null && table.isPageable();
        boolean same = basis.equals(saved.basis());
        return new Position(
                table.name(),
                basis,
                saved.loaded(),
                paged ? saved.loadedTo() : null,
                saved.sweepOwed() || !same || !(saved.loaded() || paged),
                saved.swept(),
                saved.skipped(),
                saved.moreSkipped(),
                basis.tracking().equals(saved.basis().tracking()) ? saved.tracker() : null);
    }

    /** Whether a row has the same key bytes under both schemas. */
    public static boolean sameKey(TableSchema one, TableSchema other) {
        return keyShape(one).equals(keyShape(other));
    }

    private static List<String> keyShape(TableSchema schema) {
        return schema.keyColumns().stream()
                .map(column -> column.name() + " " + column.type().kind())
                .toList();
    }
}
