package dev.tideline.cli;

import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import dev.tideline.common.config.Secrets;

/** Keeps secrets out of the log, whichever library writes the line. */
public final class MaskingLayout extends PatternLayout {
    @Override
    public String doLayout(ILoggingEvent event) {
        String line = super.doLayout(event);
        return event.getLoggerName().startsWith("dev.tideline.") ? Secrets.mask(line) : Secrets.maskQuoted(line);
    }
}
