package dev.tideline.cli.broker;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shares one {@link Attachment} among all the users of a folder in this JVM, for as long as there are any. */
final class Seat {
    private final BrokerFolder folder;
    private final Set<EmbeddedKafka> users = new HashSet<>();
    private @Nullable Attachment attachment;

    Seat(BrokerFolder folder) {
        this.folder = folder;
    }

    synchronized BrokerLogin join(EmbeddedKafka user) {
        if (attachment == null) {
            attachment = Attachment.to(folder);
        }
        users.add(user);
        return attachment.login();
    }

    synchronized void leave(EmbeddedKafka user) {
        if (users.remove(user) && users.isEmpty() && attachment != null) {
            Attachment last = attachment;
            attachment = null;
            last.close();
        }
    }
}
