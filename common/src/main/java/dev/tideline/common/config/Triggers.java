package dev.tideline.common.config;

/** Whether the target's triggers run for the rows that Tideline writes. */
public enum Triggers {
    FIRE,
    SKIP
}
