package dev.tideline.consumer.engine;

import java.util.List;

/**
 * Turns a table's triggers off within one transaction, unseen by other sessions.
 *
 * @param on runs before the commit
 * @param grant allows {@code off}; {@code %s} stands for the login
 */
public record TriggerSwitch(List<String> off, List<String> on, String grant) {}
