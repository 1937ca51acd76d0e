package dev.tideline.common.config;

/** What happens to a table of which the login may not see every row or value. */
public enum HiddenRows {
    STOP,
    ACCEPT
}
