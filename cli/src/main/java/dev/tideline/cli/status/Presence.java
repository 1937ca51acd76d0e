package dev.tideline.cli.status;

import dev.tideline.common.model.TableName;
import dev.tideline.common.state.Heartbeat;
import dev.tideline.common.state.Service;
import dev.tideline.streams.view.Views;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The processes of one service.
 *
 * @param lastActive when one was last known to work; null if that is not known
 * @param died none works now, and the last that did gave no notice of stopping
 */
public record Presence(
        String section,
        String name,
        int active,
        int standby,
        @Nullable Instant lastActive,
        boolean died) {
    static Presence of(Service service, List<Heartbeat> beats, Instant now) {
        int active = (int) beats.stream().filter(beat -> beat.isActiveAt(now)).count();
        int standby = (int) beats.stream()
                .filter(beat -> beat.role().equals(Heartbeat.STANDBY))
                .filter(beat -> new Heartbeat(beat.process(), Heartbeat.ACTIVE, beat.at()).isActiveAt(now))
                .count();
        Optional<Heartbeat> last = beats.stream()
                .filter(beat -> !beat.role().equals(Heartbeat.STANDBY))
                .max(Comparator.comparing(Heartbeat::at));
        return new Presence(
                service.section(),
                service.name(),
                active,
                standby,
                last.map(beat -> beat.at().truncatedTo(ChronoUnit.SECONDS)).orElse(null),
                active == 0
                        && last.filter(beat -> beat.role().equals(Heartbeat.ACTIVE))
                                .isPresent());
    }

    /** Leaves out the processes whose {@code --table} leaves out this table. */
    static Presence of(Service service, List<Heartbeat> beats, Instant now, TableName table) {
        return of(service, beats.stream().filter(beat -> beat.covers(table)).toList(), now);
    }

    public Service service() {
        return new Service(section, name);
    }

    /** Such as {@code consumer main}. */
    public String title() {
        return name.equals(Views.SOURCE) ? "views" : (section.equals("source") ? "producer " : "consumer ") + name;
    }

    String command() {
        return name.equals(Views.SOURCE)
                ? "`tideline views`"
                : section.equals("source")
                        ? "`tideline run` or `tideline produce`"
                        : "`tideline run` or `tideline consume`";
    }
}
