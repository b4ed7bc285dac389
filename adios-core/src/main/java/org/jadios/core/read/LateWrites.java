package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.storage.Host;
import org.jadios.storage.RevalidatingPath;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * Lets one rank of a stream wait for bytes that a writer on another host has written, but that this host does not show
 * yet. Such bytes look like damage, or like a dataset that was cut back. So a read that fails in those ways is tried again,
 * on revalidated files, until the bytes must have arrived. Thread-safe.
 */
final class LateWrites {
    private final RevalidatingPath dataset;

    /** The {@link System#nanoTime} by which the bytes of the known steps must have arrived. */
    private volatile long dueAt = System.nanoTime();

    LateWrites(StoragePath dataset) {
        this.dataset = new RevalidatingPath(dataset);
    }

    /** Returns the path through which the stream must read the dataset. */
    StoragePath dataset() {
        return dataset;
    }

    /** Makes the next reads ask the server, and not this host's cache. */
    void revalidate() {
        dataset.revalidate();
    }

    /** Allows the bytes of the steps that are known now the given time to arrive. */
    void expectWithin(long nanos) {
        dueAt = System.nanoTime() + nanos;
    }

    /** Returns whether bytes may still be on their way. */
    boolean areExpected() {
        return timeLeft() > 0;
    }

    /** Returns how many more nanoseconds the bytes may take, which is not positive if they are due. */
    long timeLeft() {
        return dueAt - System.nanoTime();
    }

    /**
     * Returns whether a failure may still turn out to be late bytes.
     *
     * @param since the {@link System#nanoTime} of the first failure of its series
     */
    boolean mayPass(AdiosException failure, long since) {
        Host host = Host.of(dataset);
        long lasted = System.nanoTime() - since;
        if (failure instanceof DamagedException) {
            return lasted < host.writeDelay().toNanos();
        }
        return failure.getClass() == AdiosException.class
                && lasted < host.cacheDelay().toNanos();
    }

    /** Returns the result of a read, which is repeated for as long as its failure may be due to late bytes. */
    <T> T await(Supplier<T> read) {
        PollDeadline pauses = null;
        long since = System.nanoTime();
        while (true) {
            try {
                return read.get();
            } catch (AdiosException e) {
                if (pauses == null) {
                    pauses = new PollDeadline(Duration.ofNanos(timeLeft()), null, since);
                }
                if (!mayPass(e, since) || !pauses.pause()) {
                    throw e;
                }
                revalidate();
            }
        }
    }

    /** Like {@link #await}, for a check that has no result. */
    void awaitCheck(Runnable check) {
        boolean unused = await(() -> {
            check.run();
            return true;
        });
    }

    /** Opens a chunk whose reads wait for its bytes. */
    StoredBytes awaitChunk(Supplier<StoredBytes> opener) {
        return new LateChunk(opener);
    }

    /** A chunk that is opened again after a failed read, since it may have kept tables or checksums that were not there yet. */
    private final class LateChunk implements StoredBytes {
        private final Supplier<StoredBytes> opener;
        private volatile StoredBytes chunk;

        LateChunk(Supplier<StoredBytes> opener) {
            this.opener = opener;
            chunk = await(opener);
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            try {
                chunk.read(offset, into.duplicate());
            } catch (DamagedException e) {
                awaitCheck(() -> {
                    StoredBytes again = opener.get();
                    again.read(offset, into.duplicate());
                    chunk = again;
                });
            }
            into.position(into.limit());
        }

        @Override
        public int readAlignment() {
            return chunk.readAlignment();
        }

        @Override
        public ByteOrder order() {
            return chunk.order();
        }

        @Override
        public long weight() {
            return chunk.weight();
        }
    }
}
