package org.jadios.core.read;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;

/** Paces a loop that polls until a deadline: it sleeps between polls, and says when the time is up. */
public final class PollDeadline {
    private final long began = System.nanoTime();
    private final long limit;
    private final long interval;

    /** Starts the wait. */
    public PollDeadline(Duration limit, Duration interval) {
        this.limit = Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
        this.interval = TimeUnit.NANOSECONDS.convert(interval);
    }

    /** Sleeps until the next poll is due and returns true, or returns false if the time is up. */
    public boolean pause() {
        long left = limit - (System.nanoTime() - began);
        if (left <= 0) {
            return false;
        }
        try {
            TimeUnit.NANOSECONDS.sleep(Math.min(left, interval));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AdiosException("the thread was interrupted", e);
        }
        return true;
    }
}
