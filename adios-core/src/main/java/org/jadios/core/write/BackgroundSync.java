package org.jadios.core.write;

import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.Reduction;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StepSink;
import org.jadios.storage.Interrupts;
import org.jadios.storage.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Brings one rank's committed steps to disk while the program goes on, for {@code Durability=Close}.
 *
 * <p>A thread runs for as long as there are such steps. In each round every rank syncs its files, and the ranks then agree
 * on how many steps all of them have on disk. The rounds need nothing of the program's own threads, so a rank that closes
 * can wait for them wherever the other ranks are, and it learns of any rank's failure.
 */
final class BackgroundSync implements Runnable {
    /** Rounds start this far apart, so that many small steps share one. */
    static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** This many new bytes start a round sooner, since the disk would otherwise be idle until the program waits for it. */
    static final long WORTH_A_ROUND = 64 << 20;

    /** What a rank whose sync failed gives for its number of steps. */
    private static final long FAILED = -1;

    private final Communicator comm;
    private final StepSink sink;
    private final long intervalNanos;
    private long committed;
    private long synced;
    private long bytes;
    private long bytesAtLastStart;
    private long lastStart;
    private boolean running;
    private boolean awaited;
    private boolean stopped;
    private volatile boolean lostData;
    private volatile boolean reported;
    private volatile @Nullable Throwable failure;

    /** Prepares to sync through a communicator that nothing else uses. */
    BackgroundSync(Communicator comm, StepSink sink, long intervalNanos) {
        this.comm = comm;
        this.sink = sink;
        this.intervalNanos = intervalNanos;
        lastStart = System.nanoTime() - intervalNanos;
    }

    /** Notes that the dataset now has this many steps. Every rank calls it with the same numbers. */
    synchronized void committed(long steps) {
        committed = steps;
        bytes = sink.storedBytes();
        if (isWorthARound()) {
            notifyAll();
        }
        if (!running && !stopped && failure == null) {
            Thread thread = new Thread(this, "jadios-sync");
            thread.setDaemon(true);
            thread.start();
            running = true;
        }
    }

    @Override
    public void run() {
        try {
            for (long steps = awaitRound(); steps >= 0; steps = awaitRound()) {
                long everywhere = syncTogether(steps);
                if (comm.rank() == 0) {
                    sink.markSynced(everywhere);
                }
                synchronized (this) {
                    synced = everywhere;
                }
            }
        } catch (RuntimeException | Error | InterruptedException e) {
            failure = e;
            comm.abandon(e);
            end();
        }
    }

    /** Syncs this rank's files, and returns how many steps all ranks have on disk. */
    private long syncTogether(long steps) {
        try {
            sink.sync();
        } catch (RuntimeException e) {
            lostData = true;
            try {
                long unused = comm.allReduce(FAILED, Reduction.MIN);
            } catch (RuntimeException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
        long everywhere = comm.allReduce(steps, Reduction.MIN);
        if (everywhere == FAILED) {
            lostData = true;
            // Ends with the reason, which the rank that failed is about to announce.
            comm.barrier();
        }
        return everywhere;
    }

    /** Returns whether a sync has failed on any rank, as opposed to the rounds having been ended by another failure. */
    boolean hasLostData() {
        return lostData;
    }

    /** Returns the number of steps that the next round is to sync, or -1 if the thread is to end. */
    private synchronized long awaitRound() throws InterruptedException {
        while (synced < committed && !stopped) {
            long wait = lastStart + intervalNanos - System.nanoTime();
            if (wait <= 0 || awaited || isWorthARound()) {
                lastStart = System.nanoTime();
                bytesAtLastStart = bytes;
                return committed;
            }
            TimeUnit.NANOSECONDS.timedWait(this, wait);
        }
        end();
        return -1;
    }

    private boolean isWorthARound() {
        return bytes - bytesAtLastStart >= WORTH_A_ROUND;
    }

    private synchronized void end() {
        running = false;
        notifyAll();
    }

    /** Throws the failure of an earlier round. A sync that failed is never tried again: the second would not report it. */
    void check() {
        Throwable thrown = failure;
        if (thrown != null) {
            reported = true;
            throw Failures.within(
                    "finished steps did not reach the disk",
                    thrown instanceof AdiosException known ? known : new AdiosException(thrown.toString(), thrown));
        }
    }

    /** Throws a failed sync that {@link #check} has not thrown yet. */
    void checkUnreported() {
        if (lostData && !reported) {
            check();
        }
    }

    /** Waits until all ranks have all committed steps on disk, or throws why they do not. */
    synchronized void await() {
        awaited = true;
        notifyAll();
        try {
            while (running) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        } finally {
            awaited = false;
        }
        check();
    }

    /** Ends the thread, so that the files can be closed. Other ranks that wait for this one's rounds fail. */
    void stop() {
        synchronized (this) {
            stopped = true;
            notifyAll();
            if (!running) {
                return;
            }
        }
        comm.abandon(new AdiosException("its writer was closed before all steps were on disk"));
        synchronized (this) {
            Uninterruptible.waitWhile(() -> running, this::wait);
        }
    }
}
