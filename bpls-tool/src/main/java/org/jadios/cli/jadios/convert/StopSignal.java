package org.jadios.cli.jadios.convert;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;

/**
 * Turns Ctrl-C or SIGTERM during {@code jadios convert} into an ordinary failure of the copy, and keeps the JVM alive until
 * the writer has discarded its draft.
 */
final class StopSignal implements AutoCloseable {
    private static final long CLEANUP_SECONDS = 20;

    private final CountDownLatch ended = new CountDownLatch(1);
    private final String message;
    private volatile boolean received;

    /** Starts to watch for the signal, after which {@link #check} fails with the given message. */
    StopSignal(String message) {
        this.message = message;
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitEnd));
    }

    private void awaitEnd() {
        received = true;
        try {
            boolean unused = ended.await(CLEANUP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lets the signal end the JVM at once. That suits a writer with nothing to discard, which may be waiting for readers. */
    StopSignal withoutCleanupIf(boolean streams) {
        if (streams) {
            ended.countDown();
        }
        return this;
    }

    /** Fails if the signal has come. */
    void check() {
        if (received) {
            throw new AdiosException(message);
        }
    }

    @Override
    public void close() {
        ended.countDown();
    }
}
