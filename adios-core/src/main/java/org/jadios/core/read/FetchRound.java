package org.jadios.core.read;

import java.util.function.LongConsumer;
import org.jadios.storage.Interrupts;
import org.jadios.storage.MemoryBudget;

/**
 * Carries out the requests that a {@link ChunkFetcher} has collected. Each of several threads reads its own stretch of them,
 * which keeps the kernel's read-ahead going, and then takes over half of the longest stretch that is left.
 *
 * <p>The requests for checksums come first, and a thread waits for them only when it has read its own pages, so that all
 * take one round trip.
 */
final class FetchRound implements LongConsumer {
    /** The bytes of all threads' buffers. Sixteen requests of 8 MiB to S3 fill a link of 10 Gbit/s. */
    private static final long MOST_BUFFERED = Math.min(MemoryBudget.READS_IN_FLIGHT.bytes(), 129 << 20);

    private final ChunkFetcher plan;
    private final int checksumRequests;
    private final int threads;
    private final byte[] checksums;

    /** For each thread, its next request for data and the one after its last. */
    private final int[] next;

    private final int[] end;

    private int nextChecksums;
    private volatile int missingChecksums;
    private volatile boolean failed;

    FetchRound(ChunkFetcher plan, int checksumBytes, int mostThreads) {
        this.plan = plan;
        checksums = new byte[checksumBytes];
        checksumRequests = plan.checksums.merge(plan.sources);
        missingChecksums = checksumRequests;
        int requests = plan.ranges.merge(plan.sources);
        // A storage that takes many requests at a time streams them, so that a buffer holds one range.
        long longest = plan.ranges.longestRange();
        long affordable = plan.hasSlowRequests() ? Math.max(1, MOST_BUFFERED / Math.max(1, longest)) : mostThreads;
        threads = (int) Math.min(Math.min(mostThreads, affordable), checksumRequests + requests);
        next = new int[threads];
        end = new int[threads];
        for (int thread = 0; thread < threads; thread++) {
            next[thread] = checksumRequests + (int) ((long) requests * thread / threads);
            end[thread] = checksumRequests + (int) ((long) requests * (thread + 1) / threads);
        }
    }

    /** Returns the number of shares for {@link #accept}. */
    int threads() {
        return threads;
    }

    /** Returns a thread's next request, where those for checksums are numbered first, or -1 if none is left. */
    private synchronized int take(int thread) {
        if (nextChecksums < checksumRequests) {
            return nextChecksums++;
        }
        if (next[thread] == end[thread]) {
            int longest = thread;
            for (int other = 0; other < threads; other++) {
                longest = end[other] - next[other] > end[longest] - next[longest] ? other : longest;
            }
            if (longest == thread) {
                return -1;
            }
            end[thread] = end[longest];
            next[thread] = (next[longest] + end[longest]) >>> 1;
            end[longest] = next[thread];
        }
        return next[thread]++;
    }

    /** Does one thread's share. */
    @Override
    public void accept(long thread) {
        int request = take((int) thread);
        if (request < 0) {
            return;
        }
        try (RequestReader reader = new RequestReader(plan, this, checksums)) {
            for (; request >= 0 && !failed; request = take((int) thread)) {
                if (request < checksumRequests) {
                    reader.read(plan.checksums, request);
                    checksumsArrived();
                } else {
                    reader.read(plan.ranges, request - checksumRequests);
                }
            }
        } catch (RuntimeException | Error e) {
            fail();
            throw e;
        }
    }

    private synchronized void checksumsArrived() {
        missingChecksums = missingChecksums - 1;
        notifyAll();
    }

    private synchronized void fail() {
        failed = true;
        notifyAll();
    }

    /** Waits for the checksums that other threads are reading. Returns false if one of those threads has failed. */
    boolean awaitChecksums() {
        if (missingChecksums == 0) {
            return true;
        }
        synchronized (this) {
            while (missingChecksums > 0 && !failed) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    throw Interrupts.failure(e);
                }
            }
            return !failed;
        }
    }
}
