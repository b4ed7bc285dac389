package org.jadios.mpi;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jadios.transport.Message;

/**
 * Starts the MPI sends that nobody waits for, tracks them until they complete, and pools their buffers. Guarded by the
 * transport's lock.
 */
final class PendingRequests {
    /** The tag of all frames. The tags above it belong to pieces. */
    static final int FRAME_TAG = 0;

    private static final int IDLE_BUFFERS = 8;

    private final NativeCommunicator mpi;
    private final Deque<Request> requests = new ArrayDeque<>();
    private final Deque<RequestBuffer> idleSmall = new ArrayDeque<>();
    private final Deque<RequestBuffer> idleLarge = new ArrayDeque<>();
    private final BitSet tagsInUse = new BitSet();
    private long framesSent;

    /** A request that has been started. */
    static final class Request {
        final int tag;
        private final RequestBuffer buffer;
        private boolean done;

        private Request(RequestBuffer buffer, int tag) {
            this.buffer = buffer;
            this.tag = tag;
        }
    }

    PendingRequests(NativeCommunicator mpi) {
        this.mpi = mpi;
    }

    /** Copies a message into frames, and hands them all to MPI. */
    void send(int destination, Message message) {
        RequestBuffer[] current = {take(MessageFraming.FIRST_CAPACITY)};
        new MessageFraming.Writer(current[0].bytes, full -> {
                    sendFrame(current[0], destination);
                    current[0] = take(MessageFraming.LATER_CAPACITY);
                    return current[0].bytes;
                })
                .write(message);
        sendFrame(current[0], destination);
    }

    private void sendFrame(RequestBuffer frame, int destination) {
        mpi.send(frame, destination, FRAME_TAG);
        framesSent++;
        requests.add(new Request(frame, FRAME_TAG));
        releaseFinished();
    }

    /**
     * Copies bytes from a buffer, advancing it, and sends them under a tag that no other piece uses until they are
     * received.
     */
    Request sendPiece(int destination, ByteBuffer bytes, int length) {
        RequestBuffer buffer = take(length);
        buffer.bytes.put(0, bytes, bytes.position(), length).position(length);
        bytes.position(bytes.position() + length);
        Request request = new Request(buffer, tagsInUse.nextClearBit(FRAME_TAG + 1));
        mpi.sendSynchronously(buffer, destination, request.tag);
        tagsInUse.set(request.tag);
        requests.add(request);
        return request;
    }

    /** Receives a piece that nobody wants, so that its sender's request ends. */
    void discardPiece(int source, int tag, int length) {
        RequestBuffer buffer = take(length);
        mpi.receive(buffer, buffer.bytesAddress(), length, source, tag);
        requests.add(new Request(buffer, FRAME_TAG));
    }

    boolean isDone(Request request) {
        if (!request.done && mpi.test(request.buffer)) {
            request.done = true;
            tagsInUse.clear(request.tag);
            release(request.buffer);
        }
        return request.done;
    }

    /** Frees finished requests up to the first unfinished one, which goes to the back so that it holds up no others. */
    void releaseFinished() {
        for (Request request = requests.poll(); request != null; request = requests.poll()) {
            if (!isDone(request)) {
                requests.add(request);
                return;
            }
        }
    }

    int unfinished() {
        return requests.size();
    }

    long framesSent() {
        return framesSent;
    }

    /** Returns an empty buffer that holds at least the given number of bytes, which is at most a frame. */
    RequestBuffer take(int length) {
        boolean small = length <= MessageFraming.FIRST_CAPACITY;
        RequestBuffer buffer = (small ? idleSmall : idleLarge).poll();
        return buffer != null
                ? buffer
                : new RequestBuffer(small ? MessageFraming.FIRST_CAPACITY : MessageFraming.LATER_CAPACITY);
    }

    void release(RequestBuffer buffer) {
        Deque<RequestBuffer> idle = buffer.bytes.capacity() == MessageFraming.FIRST_CAPACITY ? idleSmall : idleLarge;
        if (idle.size() < IDLE_BUFFERS) {
            buffer.bytes.clear();
            idle.push(buffer);
        } else {
            buffer.free();
        }
    }

    /** Frees the memory, once nothing is unfinished. */
    void free() {
        idleSmall.forEach(RequestBuffer::free);
        idleLarge.forEach(RequestBuffer::free);
        idleSmall.clear();
        idleLarge.clear();
    }
}
