package org.jadios.cli.text;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/**
 * Shows the library's logged warnings on the command's {@link Console}. It is the configuration class of
 * {@code java.util.logging}, which creates it when the first message is logged.
 */
public final class WarningLogHandler extends Handler {
    /** Attaches this handler to the root logger. */
    public WarningLogHandler() {
        Logger.getLogger("").addHandler(this);
    }

    @Override
    public void publish(LogRecord record) {
        if (record.getLevel().intValue() >= Level.WARNING.intValue()) {
            Console.ofThisProcess().warn(new SimpleFormatter().formatMessage(record));
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
