package org.jadios.core.read;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jadios.storage.Interrupts;
import org.jspecify.annotations.Nullable;

/**
 * Paces a loop that polls until a deadline: it sleeps between polls, and says when the time is up. Unless the user has
 * chosen an interval, it sleeps for an eighth of the time that nothing has happened, from 10 ms to 1 s. So news after a short
 * pause is seen soon, and a long wait is no load on a shared file system.
 */
public final class PollDeadline {
    private static final long SHORTEST = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST = TimeUnit.SECONDS.toNanos(1);
    private static final int IDLE_TIME_PER_PAUSE = 8;

    private final long began = System.nanoTime();
    private final long limit;
    private final @Nullable Duration interval;
    private final long idleSince;

    /**
     * Starts the wait.
     *
     * @param interval the user's choice, or null
     * @param idleSince the {@link System#nanoTime} since which nothing has happened
     */
    public PollDeadline(Duration limit, @Nullable Duration interval, long idleSince) {
        this.limit = Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
        this.interval = interval;
        this.idleSince = idleSince;
    }

    /** Sleeps until the next poll is due and returns true, or returns false if the time is up. */
    public boolean pause() {
        long now = System.nanoTime();
        long left = limit - (now - began);
        if (left <= 0) {
            return false;
        }

        try {
            TimeUnit.NANOSECONDS.sleep(Math.min(left, pauseAt(now)));
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
        return true;
    }

    /** Returns the nanoseconds between two polls at the given {@link System#nanoTime}. */
    long pauseAt(long now) {
        return interval != null
                ? TimeUnit.NANOSECONDS.convert(interval)
                : Math.min(LONGEST, Math.max(SHORTEST, (now - idleSince) / IDLE_TIME_PER_PAUSE));
    }

    /** Returns whether the time is up. */
    boolean hasPassed() {
        return System.nanoTime() - began >= limit;
    }
}
