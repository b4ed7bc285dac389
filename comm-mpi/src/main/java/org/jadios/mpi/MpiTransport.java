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
import org.jadios.transport.Endpoint;
import org.jadios.transport.Message;
import org.jadios.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Messages over MPI, with no call that blocks.
 *
 * <p>One receive from any rank is always posted for frames, and whichever thread waits tests it and delivers for all.
 * A piece is announced by a message and travels under its own tag, straight into the receiver's buffer. A background
 * thread keeps messages moving while the program computes. One lock guards all calls.
 */
final class MpiTransport implements Transport {
    /** A wait spins, then yields, and from then on sleeps for a sixteenth of the time that it has lasted. */
    private static final long SPIN = TimeUnit.MICROSECONDS.toNanos(10);

    private static final long YIELD = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long BACKGROUND_SLEEP = TimeUnit.MILLISECONDS.toNanos(50);

    private final Object lock = new Object();
    private final Link link;
    private final Outbox outbox;
    private final Endpoint endpoint;
    private final Parcel inbox = new Parcel(Frames.FURTHER);
    private final Map<Integer, Frames.Reader> unfinished = new HashMap<>();
    private final Thread background = new Thread(this::keepMoving, "jadios-mpi");

    private long framesReceived;
    private int piecesArriving;
    private boolean backgroundDozes;
    private boolean stopping;
    private boolean stopped;
    private @Nullable Throwable broken;

    MpiTransport(Link link) {
        this.link = link;
        this.outbox = new Outbox(link);
        this.endpoint = new Endpoint(this);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    void start() {
        expectFrame();
        background.setDaemon(true);
        background.start();
    }

    @Override
    public int rank() {
        return link.rank;
    }

    @Override
    public int size() {
        return link.size;
    }

    @Override
    public int node() {
        return link.node;
    }

    @Override
    public boolean sharesMemory() {
        return false;
    }

    @Override
    public void post(int destination, Message message) {
        synchronized (lock) {
            if (stopping) {
                return;
            }
            outbox.send(destination, message);
            if (backgroundDozes && outbox.unfinished() > 0) {
                backgroundDozes = false;
                LockSupport.unpark(background);
            }
        }
    }

    @Override
    public Loan lend(int destination, Message message, ByteBuffer bytes) {
        int length = Math.min(bytes.remaining(), Frames.FURTHER);
        Outbox.Request request;
        synchronized (lock) {
            if (stopping) {
                throw new UsageException("Rank " + rank() + " cannot send: its MPI run has ended");
            }
            request = outbox.sendPiece(destination, bytes, length);
            post(destination, message.carrying(new int[] {request.tag, length}));
        }
        return new Loan() {
            @Override
            public boolean taken() {
                synchronized (lock) {
                    return outbox.isDone(request);
                }
            }

            @Override
            public void recall() {
                // What travels is a copy.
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
                outbox.reap();
                boolean arrived = link.test(inbox);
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
        framesReceived++;
        int source = link.source(inbox);
        ByteBuffer frame = inbox.bytes.clear();
        Frames.Reader reader = unfinished.remove(source);
        if (reader == null) {
            reader = new Frames.Reader(source, frame.limit(Frames.FIRST));
        }
        Message message = reader.read(frame);
        expectFrame();
        if (message == null) {
            unfinished.put(source, reader);
        } else if (message.kind() == Message.Kind.PIECE) {
            int[] tagAndLength = (int[]) Objects.requireNonNull(message.payload());
            endpoint.deliver(message.carrying(new RemotePiece(source, tagAndLength[0], tagAndLength[1])));
        } else {
            endpoint.deliver(message);
        }
    }

    private void expectFrame() {
        link.receive(inbox, inbox.bytesAddress(), Frames.FURTHER, Link.ANY, Outbox.FRAME_TAG);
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

    private void keepMoving() {
        while (true) {
            boolean dozes;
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
                dozes = outbox.unfinished() == 0;
                backgroundDozes = dozes;
            }
            LockSupport.parkNanos(this, dozes ? BACKGROUND_SLEEP : LONGEST_SLEEP);
        }
    }

    /** Returns whether all ranks called this in time. Meanwhile this rank still answers them. */
    boolean awaitAllRanks(long limitNanos) {
        Parcel barrier = new Parcel(0);
        synchronized (lock) {
            link.startBarrier(barrier);
        }
        long start = System.nanoTime();
        for (long waited = 0; waited < limitNanos; waited = System.nanoTime() - start) {
            synchronized (lock) {
                if (link.test(barrier)) {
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
     * Ends all traffic, after {@link #awaitAllRanks}. MPI must not be finalised with messages on their way, so the ranks
     * go on receiving until they have had every frame that was sent.
     */
    void stop() {
        synchronized (lock) {
            stopping = true;
        }
        drain(false);
        endpoint.close();
        drain(true);
        synchronized (lock) {
            stopped = true;
            link.cancel(inbox);
            while (!link.test(inbox)) {
                Thread.onSpinWait();
            }
            inbox.free();
            outbox.free();
        }
        LockSupport.unpark(background);
    }

    private void drain(boolean piecesToo) {
        long open;
        do {
            synchronized (lock) {
                while (poll()) {
                    Thread.onSpinWait();
                }
                open = link.sum(
                        piecesToo ? outbox.unfinished() + piecesArriving : outbox.framesSent() - framesReceived);
            }
        } while (open > 0);
    }

    private final class RemotePiece implements Piece {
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

        /** MPI has had the bytes since before they were announced, so this ends whatever their sender does next. */
        @Override
        public boolean moveTo(ByteBuffer into) {
            boolean straight = into.isDirect() && length > 0;
            Parcel parcel;
            synchronized (lock) {
                parcel = outbox.take(straight ? 0 : length);
                long address = straight
                        ? Pointer.nativeValue(Native.getDirectBufferPointer(into)) + into.position()
                        : parcel.bytesAddress();
                link.receive(parcel, address, length, source, tag);
                piecesArriving++;
            }
            long start = System.nanoTime();
            try {
                while (!arrived(parcel, straight ? null : into)) {
                    pause(System.nanoTime() - start, LONGEST_SLEEP);
                }
            } finally {
                Reference.reachabilityFence(into);
            }
            into.position(into.position() + length);
            return true;
        }

        private boolean arrived(Parcel parcel, @Nullable ByteBuffer copyInto) {
            synchronized (lock) {
                if (!link.test(parcel)) {
                    return false;
                }
                if (copyInto != null) {
                    copyInto.put(copyInto.position(), parcel.bytes, 0, length);
                }
                outbox.give(parcel);
                piecesArriving--;
                return true;
            }
        }

        @Override
        public void discard() {
            synchronized (lock) {
                outbox.discardPiece(source, tag, length);
            }
        }
    }
}
