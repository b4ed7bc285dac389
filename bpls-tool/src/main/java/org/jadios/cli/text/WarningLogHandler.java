package org.jadios.cli.text;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** The configuration of the JDK's logging, which creates it with the first message: warnings go to the console. */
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
