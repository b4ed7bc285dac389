package org.jadios.storage;

import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jspecify.annotations.Nullable;

/**
 * A new object of an object store, which is sent while it is being written. Each byte must be written once, in roughly rising
 * order: a part is held in memory until it is complete, and then sent on another thread. A write waits while too many parts of
 * this process are on their way. Thread-safe.
 */
public final class ObjectOutput implements ByteTarget, AutoCloseable {
    private static final int FIRST_PART = 8 << 20;

    /** The size of the parts doubles after this many, since the store limits their number and the total is not known. */
    private static final int PARTS_PER_SIZE = Upload.MOST_PARTS / 5;

    /** Below half of the smallest G1 region, so that a segment is an ordinary object. */
    private static final int SEGMENT = 256 * 1024;

    /** How many segments all uploads of the process may have on their way. */
    private static final int MOST_SEGMENTS =
            (int) (Math.max(FIRST_PART, Math.min(128 << 20, MemoryBudget.STAGING.bytes() / 4)) / SEGMENT);

    private static final Semaphore ROOM = new Semaphore(MOST_SEGMENTS, true);

    /** Segments for the next parts of any upload. The collector would otherwise copy each new one while it is on its way. */
    private static final Deque<SoftReference<byte[]>> SPARE = new ArrayDeque<>();

    private final StoragePath path;
    private final Upload upload;
    private final Map<Integer, Part> open = new HashMap<>();
    private long written;
    private long end;
    private int sending;
    private boolean hasParts;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** Starts an object that must not exist when it is committed. Makes no request. */
    public ObjectOutput(StoragePath path) {
        this(path, path.upload(null, StoredObject.newIdentity()));
    }

    private ObjectOutput(StoragePath path, Upload upload) {
        this.path = path;
        this.upload = upload;
    }

    /** Returns what an object store's {@link StoragePath#create} can return, given an upload that has no condition. */
    public static SequentialOutput sequential(StoragePath path, Upload upload) {
        ObjectOutput object = new ObjectOutput(path, upload);
        return new SequentialOutput() {
            private long size;

            @Override
            public void write(ByteBuffer bytes) {
                long position = size;
                size += bytes.remaining();
                object.write(position, bytes);
            }

            @Override
            public void commit() {
                object.commit(size);
            }

            @Override
            public void close() {
                object.close();
            }
        };
    }

    private final class Part implements ByteSource, Runnable {
        final int number;
        final long start;
        final byte[][] segments;
        int size;
        int filled;

        Part(int number, long start, int size) {
            this.number = number;
            this.start = start;
            this.size = size;
            segments = new byte[size / SEGMENT][];
        }

        byte[] segmentAt(long offset) {
            int index = (int) (offset / SEGMENT);
            synchronized (ObjectOutput.this) {
                if (segments[index] == null) {
                    segments[index] = takeSegment();
                }
                return segments[index];
            }
        }

        int weight() {
            return Math.min(MOST_SEGMENTS, (size + SEGMENT - 1) / SEGMENT);
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            for (long at = position; into.hasRemaining(); ) {
                int offset = (int) (at % SEGMENT);
                int length = Math.min(into.remaining(), SEGMENT - offset);
                into.put(segments[(int) (at / SEGMENT)], offset, length);
                at += length;
            }
        }

        @Override
        public void run() {
            try {
                if (failure == null && !closed) {
                    upload.sendPart(number, this);
                }
            } catch (RuntimeException | Error e) {
                failure = e;
            } finally {
                sent(this);
            }
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        for (long at = position; bytes.hasRemaining(); ) {
            checkFailure();
            Part part = partAt(at);
            int offset = (int) ((at - part.start) % SEGMENT);
            int length = Math.min(bytes.remaining(), SEGMENT - offset);
            bytes.get(part.segmentAt(at - part.start), offset, length);
            at += length;
            if (completes(part, length, at)) {
                send(part);
            }
        }
    }

    private synchronized Part partAt(long position) {
        long start = 0;
        int size = FIRST_PART;
        for (int first = 0; first < Upload.MOST_PARTS; first += PARTS_PER_SIZE) {
            long index = (position - start) / size;
            if (index < PARTS_PER_SIZE) {
                int number = first + (int) index;
                Part part = open.get(number);
                if (part == null) {
                    part = new Part(number, start + index * size, size);
                    open.put(number, part);
                }
                return part;
            }
            start += (long) PARTS_PER_SIZE * size;
            size *= 2;
        }
        throw new UnsupportedException(
                "%s would exceed %s bytes: raise NumAggregators, or put less into one step".formatted(path, start));
    }

    private synchronized boolean completes(Part part, int length, long upTo) {
        written += length;
        end = Math.max(end, upTo);
        part.filled += length;
        return part.filled == part.size && open.remove(part.number) != null;
    }

    private void send(Part part) {
        try {
            ROOM.acquire(part.weight());
        } catch (InterruptedException e) {
            AdiosException interrupted = Interrupts.failure(e);
            failure = interrupted;
            throw interrupted;
        }
        synchronized (this) {
            hasParts = true;
            sending++;
        }
        try {
            Workers.startRequest(part);
        } catch (RuntimeException | Error e) {
            failure = e;
            sent(part);
            throw e;
        }
    }

    private synchronized void sent(Part part) {
        giveBack(part);
        ROOM.release(part.weight());
        sending--;
        notifyAll();
    }

    private static byte[] takeSegment() {
        SoftReference<byte[]> spare;
        synchronized (SPARE) {
            spare = SPARE.poll();
        }
        byte[] segment = spare == null ? null : spare.get();
        return segment != null ? segment : new byte[SEGMENT];
    }

    private static void giveBack(Part part) {
        synchronized (SPARE) {
            for (byte[] segment : part.segments) {
                if (segment != null && SPARE.size() < MOST_SEGMENTS + 2 * FIRST_PART / SEGMENT) {
                    SPARE.push(new SoftReference<>(segment));
                }
            }
        }
    }

    private void checkFailure() {
        Throwable thrown = failure;
        if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw new AdiosException(String.valueOf(thrown.getMessage()), thrown);
        }
    }

    /** Makes the object visible, once all writes have returned. Fails unless it has the given size and no gap. */
    public void commit(long size) {
        Part last;
        synchronized (this) {
            if (written != size || end != size) {
                throw new IllegalStateException(
                        "%s has %s bytes up to offset %s, and should have %s".formatted(path, written, end, size));
            }
            last = open.isEmpty() ? null : open.values().iterator().next();
            open.clear();
        }
        checkFailure();
        if (last != null) {
            last.size = last.filled;
        }
        Object version;
        if (hasParts) {
            if (last != null) {
                send(last);
            }
            awaitParts();
            checkFailure();
            version = upload.commitParts();
        } else {
            version = upload.commit(last == null ? ByteSource.zeros(0) : last);
            if (last != null) {
                giveBack(last);
            }
        }
        if (version == null) {
            throw StoredObject.changed(path);
        }
    }

    private synchronized void awaitParts() {
        try {
            while (sending > 0) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
    }

    /** Discards the object, unless it was committed. */
    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            Uninterruptible.waitWhile(() -> sending > 0, this::wait);
            open.clear();
        }
        upload.close();
    }
}
