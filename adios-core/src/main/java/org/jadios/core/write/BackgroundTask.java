package org.jadios.core.write;

import org.jadios.storage.Interrupts;
import org.jadios.storage.Uninterruptible;
import org.jspecify.annotations.Nullable;

/** Runs one task of a writer on a daemon thread of its own, and hands its failure to the thread that waits for it. */
final class BackgroundTask {
    private final Thread thread;
    private volatile @Nullable Throwable failure;

    BackgroundTask(String name, Runnable work) {
        thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, thrown) -> failure = thrown);
        thread.start();
    }

    /** Waits for the end, and throws the work's failure. */
    void await() {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    /** Waits for the end of work that was told to stop, through any interrupt, and drops its failure. */
    void drain() {
        Uninterruptible.waitWhile(thread::isAlive, thread::join);
    }
}
