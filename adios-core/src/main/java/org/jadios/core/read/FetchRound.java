package org.jadios.core.read;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jadios.storage.Interrupts;

/**
 * Carries out the requests that a {@link ChunkFetcher} has collected. Each of several threads takes the next request until
 * none is left. Those for checksums come first, and a thread waits for them only when it has read its own pages, so that all
 * take one round trip.
 */
final class FetchRound implements LongConsumer {
    private final ChunkFetcher plan;
    private final int checksumRequests;
    private final int requests;
    private final byte[] checksums;
    private final AtomicInteger next = new AtomicInteger();
    private volatile int missingChecksums;
    private volatile boolean failed;

    FetchRound(ChunkFetcher plan, int checksumBytes) {
        this.plan = plan;
        checksums = new byte[checksumBytes];
        checksumRequests = plan.checksums.merge(plan.sources);
        requests = checksumRequests + plan.ranges.merge(plan.sources);
        missingChecksums = checksumRequests;
    }

    int requests() {
        return requests;
    }

    /** Does one thread's share. */
    @Override
    public void accept(long thread) {
        int request = next.getAndIncrement();
        if (request >= requests) {
            return;
        }
        try (RequestReader reader = new RequestReader(plan, this, checksums)) {
            for (; request < requests && !failed; request = next.getAndIncrement()) {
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
