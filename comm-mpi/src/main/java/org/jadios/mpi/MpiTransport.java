package org.jadios.mpi;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jadios.AdiosException;
import org.jadios.UsageException;
import org.jadios.transport.Message;
import org.jadios.transport.RankEndpoint;
import org.jadios.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Carries the communicator's messages between processes, using only non-blocking MPI calls.
 *
 * <p>Frames from all ranks are received one at a time into one buffer. Whichever thread waits polls for them, and
 * delivers the messages of all threads. A piece of a large buffer is announced by a message, and travels under its own
 * tag directly into the receiver's buffer. A background thread polls while the program computes. One lock guards all
 * MPI calls, so {@code MPI_THREAD_SERIALIZED} is enough.
 */
final class MpiTransport implements Transport {
    /** A wait spins, then yields, and from then on sleeps for a sixteenth of the time that it has lasted. */
    private static final long SPIN = TimeUnit.MICROSECONDS.toNanos(10);

    private static final long YIELD = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long BACKGROUND_SLEEP = TimeUnit.MILLISECONDS.toNanos(50);

    private final Object lock = new Object();
    private final NativeCommunicator mpi;
    private final PendingRequests pending;
    private final RankEndpoint endpoint;
    private final RequestBuffer inbox = new RequestBuffer(MessageFraming.LATER_CAPACITY);
    private final Map<Integer, MessageFraming.Reader> unfinished = new HashMap<>();
    private final Thread background = new Thread(this::pollInBackground, "jadios-mpi");

    private long framesReceived;
    private int piecesArriving;
    private boolean backgroundIdle;
    private boolean receivingFrame;

    /** Set when all ranks have ended their bodies. From then on only failure notices are sent. */
    private boolean stopping;

    /** Set when no frame is in transit any more. From then on nothing is sent. */
    private boolean drained;

    private boolean stopped;
    private @Nullable Throwable broken;

    MpiTransport(NativeCommunicator mpi) {
        this.mpi = mpi;
        this.pending = new PendingRequests(mpi);
        this.endpoint = new RankEndpoint(this);
    }

    RankEndpoint endpoint() {
        return endpoint;
    }

    void start() {
        background.setDaemon(true);
        background.start();
    }

    @Override
    public int rank() {
        return mpi.rank;
    }

    @Override
    public int size() {
        return mpi.size;
    }

    @Override
    public int node() {
        return mpi.node;
    }

    @Override
    public boolean sharesMemory() {
        return false;
    }

    @Override
    public void send(int destination, Message message) {
        synchronized (lock) {
            if (drained || (stopping && !message.kind().spreadsFailure())) {
                return;
            }
            pending.send(destination, message);
            if (backgroundIdle && pending.unfinished() > 0) {
                backgroundIdle = false;
                LockSupport.unpark(background);
            }
        }
    }

    @Override
    public OutgoingPiece sendPiece(int destination, Message message, ByteBuffer bytes) {
        int length = Math.min(bytes.remaining(), MessageFraming.LATER_CAPACITY);
        PendingRequests.Request request;
        synchronized (lock) {
            if (stopping) {
                throw new UsageException("Rank " + rank() + " cannot send: its MPI run has ended");
            }
            request = pending.sendPiece(destination, bytes, length);
            send(destination, message.carrying(new int[] {request.tag, length}));
        }
        return new OutgoingPiece() {
            @Override
            public boolean received() {
                synchronized (lock) {
                    return pending.isDone(request);
                }
            }

            @Override
            public void cancel() {
                // MPI sends a copy, so the buffer of the caller is not read again.
            }
        };
    }

    @Override
    public boolean poll() {
        synchronized (lock) {
            if (broken != null) {
                throw new AdiosException("Rank " + rank() + " can no longer receive: " + broken, broken);
            }
            if (stopped) {
                return false;
            }
            try {
                pending.releaseFinished();
                receivingFrame = receivingFrame || mpi.receiveFromAnyRank(inbox, PendingRequests.FRAME_TAG);
                boolean arrived = receivingFrame && mpi.test(inbox);
                if (arrived) {
                    takeFrame();
                }
                return arrived;
            } catch (RuntimeException | Error e) {
                broken = e;
                throw e;
            }
        }
    }

    private void takeFrame() {
        receivingFrame = false;
        framesReceived++;
        int source = mpi.source(inbox);
        ByteBuffer frame = inbox.bytes.clear();
        MessageFraming.Reader reader = unfinished.remove(source);
        if (reader == null) {
            reader = new MessageFraming.Reader(source, frame.limit(MessageFraming.FIRST_CAPACITY));
        }
        Message message = reader.read(frame);
        if (message == null) {
            unfinished.put(source, reader);
        } else if (message.kind() == Message.Kind.PIECE) {
            int[] tagAndLength = (int[]) Objects.requireNonNull(message.payload());
            endpoint.deliver(message.carrying(new RemotePiece(source, tagAndLength[0], tagAndLength[1])));
        } else {
            endpoint.deliver(message);
        }
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // A rank on the same core may be the one that is waited for.
    public void pause(long waitedNanos, long limitNanos) {
        if (waitedNanos < SPIN) {
            Thread.onSpinWait();
        } else if (waitedNanos < YIELD) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(this, Math.min(limitNanos, Math.min(waitedNanos / 16, LONGEST_SLEEP)));
        }
    }

    private void pollInBackground() {
        while (true) {
            boolean idle;
            synchronized (lock) {
                if (stopping) {
                    return;
                }
                try {
                    if (poll()) {
                        continue;
                    }
                } catch (RuntimeException | Error e) {
                    // The next wait reports it.
                    return;
                }
                idle = pending.unfinished() == 0;
                backgroundIdle = idle;
            }
            LockSupport.parkNanos(this, idle ? BACKGROUND_SLEEP : LONGEST_SLEEP);
        }
    }

    /** Returns whether all ranks called this in time. Meanwhile this rank still answers them. */
    boolean awaitAllRanks(long limitNanos) {
        RequestBuffer barrier = new RequestBuffer(0);
        synchronized (lock) {
            mpi.startBarrier(barrier);
        }
        long start = System.nanoTime();
        for (long waited = 0; waited < limitNanos; waited = System.nanoTime() - start) {
            synchronized (lock) {
                if (mpi.test(barrier)) {
                    barrier.free();
                    return true;
                }
            }
            if (!poll()) {
                pause(waited, LONGEST_SLEEP);
            }
        }
        return false;
    }

    /**
     * Ends all communication, after {@link #awaitAllRanks}, and returns the least of the values that the ranks give.
     * MPI must not be finalised with messages in transit, so the ranks go on receiving until they have had every frame
     * that was sent.
     */
    long stop(long value) {
        synchronized (lock) {
            stopping = true;
        }
        LockSupport.unpark(background);
        drain(false);
        endpoint.close();
        drain(true);
        synchronized (lock) {
            stopped = true;
            if (receivingFrame) {
                mpi.cancel(inbox);
                while (!mpi.test(inbox)) {
                    Thread.onSpinWait();
                }
            }
            inbox.free();
            pending.free();
            long least = mpi.min(value);
            mpi.free();
            return least;
        }
    }

    /** Ends the whole job. */
    void abort() {
        synchronized (lock) {
            mpi.abort();
        }
    }

    /** No rank sends between counting its frames and the end of the sum, so a sum of 0 means that none is in transit. */
    private void drain(boolean piecesToo) {
        long open;
        do {
            synchronized (lock) {
                while (poll()) {
                    Thread.onSpinWait();
                }
                open = mpi.sum(
                        piecesToo ? pending.unfinished() + piecesArriving : pending.framesSent() - framesReceived);
                drained |= open == 0;
            }
        } while (open > 0);
    }

    private final class RemotePiece implements IncomingPiece {
        private final int source;
        private final int tag;
        private final int length;

        RemotePiece(int source, int tag, int length) {
            this.source = source;
            this.tag = tag;
            this.length = length;
        }

        @Override
        public int length() {
            return length;
        }

        /** The sender gave the bytes to MPI before it announced them, so this ends whatever the sender does next. */
        @Override
        public boolean moveTo(ByteBuffer into) {
            boolean direct = into.isDirect() && length > 0;
            RequestBuffer buffer;
            synchronized (lock) {
                buffer = pending.take(direct ? 0 : length);
                long address = direct
                        ? Pointer.nativeValue(Native.getDirectBufferPointer(into)) + into.position()
                        : buffer.bytesAddress();
                mpi.receive(buffer, address, length, source, tag);
                piecesArriving++;
            }
            long start = System.nanoTime();
            try {
                while (!arrived(buffer, direct ? null : into)) {
                    pause(System.nanoTime() - start, LONGEST_SLEEP);
                }
            } finally {
                Reference.reachabilityFence(into);
            }
            into.position(into.position() + length);
            return true;
        }

        private boolean arrived(RequestBuffer buffer, @Nullable ByteBuffer copyInto) {
            synchronized (lock) {
                if (!mpi.test(buffer)) {
                    return false;
                }
                if (copyInto != null) {
                    copyInto.put(copyInto.position(), buffer.bytes, 0, length);
                }
                pending.release(buffer);
                piecesArriving--;
                return true;
            }
        }

        @Override
        public void discard() {
            synchronized (lock) {
                pending.discardPiece(source, tag, length);
            }
        }
    }
}
