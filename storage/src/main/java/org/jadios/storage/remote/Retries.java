package org.jadios.storage.remote;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jadios.AdiosException;
import org.jadios.storage.Interrupts;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Repeats a request that fails in a way that may pass, with pauses that double, for about 15 seconds of pauses in all. */
public final class Retries {
    /** How long a connection may take to open. */
    public static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** How long a server may send nothing. The property is in seconds. */
    public static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(Long.getLong("jadios.requestTimeout", 30));

    private static final int ATTEMPTS = Integer.getInteger("jadios.requestAttempts", 12);
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private Retries() {}

    /** One attempt. An {@link IOException} is a failure that may pass; its message must hold no credentials. */
    @FunctionalInterface
    public interface Request<T extends @Nullable Object> {
        /** Sends the request, and reads its reply to the end. */
        @Nullable
        T send() throws IOException;
    }

    /** Returns whether an HTTP status says that the same request may succeed later. */
    public static boolean mayPass(int status) {
        return status == 408 || status == 429 || (status >= 500 && status != 501 && status != 505);
    }

    /** Returns the result of the first attempt that has one. The action, such as {@code "read"}, is for the message. */
    @SuppressWarnings("NullAway") // The result is null only where T allows it, which NullAway does not follow.
    public static <T extends @Nullable Object> T run(String action, StoragePath path, Request<T> request) {
        long start = System.nanoTime();
        for (int attempt = 1; ; attempt++) {
            try {
                return request.send();
            } catch (IOException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new AdiosException("Cannot %s %s: the thread was interrupted".formatted(action, path));
                }
                if (attempt >= ATTEMPTS || System.nanoTime() - start > 4 * SILENCE_TIMEOUT.toNanos()) {
                    throw new AdiosException("Cannot %s %s in %s attempts: %s"
                            .formatted(
                                    action, path, attempt, Objects.requireNonNullElse(e.getMessage(), e.toString())));
                }
                pause(attempt);
            }
        }
    }

    private static void pause(int attempt) {
        long longest = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(attempt - 1, 20));
        try {
            // Ranks that were turned away together must not come back together.
            Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest + 1));
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
    }
}
