package dev.tideline.common.config;

/** What the background comparison of a table with its topic does about a difference. */
public enum Audit {
    REPORT,
    REPAIR,
    NEVER
}
