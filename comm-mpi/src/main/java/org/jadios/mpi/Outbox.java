package org.jadios.mpi;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jadios.transport.Message;

/** The requests that MPI finishes by itself, and the parcels that they use. Guarded by the transport's lock. */
final class Outbox {
    /** The tag of all frames. The tags above it belong to pieces. */
    static final int FRAME_TAG = 0;

    private static final int IDLE_PARCELS = 8;

    private final Link link;
    private final Deque<Request> requests = new ArrayDeque<>();
    private final Deque<Parcel> idleSmall = new ArrayDeque<>();
    private final Deque<Parcel> idleLarge = new ArrayDeque<>();
    private final BitSet tagsInUse = new BitSet();
    private long framesSent;

    /** A request under way. */
    static final class Request {
        final int tag;
        private final Parcel parcel;
        private boolean done;

        private Request(Parcel parcel, int tag) {
            this.parcel = parcel;
            this.tag = tag;
        }
    }

    Outbox(Link link) {
        this.link = link;
    }

    /** Copies a message into frames, and hands them all to MPI. */
    void send(int destination, Message message) {
        Parcel[] current = {take(Frames.FIRST)};
        new Frames.Writer(current[0].bytes, full -> {
                    sendFrame(current[0], destination);
                    current[0] = take(Frames.FURTHER);
                    return current[0].bytes;
                })
                .write(message);
        sendFrame(current[0], destination);
    }

    private void sendFrame(Parcel frame, int destination) {
        link.send(frame, destination, FRAME_TAG);
        framesSent++;
        requests.add(new Request(frame, FRAME_TAG));
        reap();
    }

    /** Copies bytes from a buffer, advancing it, and offers them under a tag that no other piece has until they go. */
    Request sendPiece(int destination, ByteBuffer bytes, int length) {
        Parcel parcel = take(length);
        parcel.bytes.put(0, bytes, bytes.position(), length).position(length);
        bytes.position(bytes.position() + length);
        Request request = new Request(parcel, tagsInUse.nextClearBit(FRAME_TAG + 1));
        link.sendSynchronously(parcel, destination, request.tag);
        tagsInUse.set(request.tag);
        requests.add(request);
        return request;
    }

    /** Receives a piece that nobody wants, so that its sender's request ends. */
    void discardPiece(int source, int tag, int length) {
        Parcel parcel = take(length);
        link.receive(parcel, parcel.bytesAddress(), length, source, tag);
        requests.add(new Request(parcel, FRAME_TAG));
    }

    boolean isDone(Request request) {
        if (!request.done && link.test(request.parcel)) {
            request.done = true;
            tagsInUse.clear(request.tag);
            give(request.parcel);
        }
        return request.done;
    }

    /** Frees finished requests up to the first unfinished one, which goes to the back so that it holds up no others. */
    void reap() {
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

    /** Returns an empty parcel that holds at least the given number of bytes, which is at most a frame. */
    Parcel take(int length) {
        boolean small = length <= Frames.FIRST;
        Parcel parcel = (small ? idleSmall : idleLarge).poll();
        return parcel != null ? parcel : new Parcel(small ? Frames.FIRST : Frames.FURTHER);
    }

    void give(Parcel parcel) {
        Deque<Parcel> idle = parcel.bytes.capacity() == Frames.FIRST ? idleSmall : idleLarge;
        if (idle.size() < IDLE_PARCELS) {
            parcel.bytes.clear();
            idle.push(parcel);
        } else {
            parcel.free();
        }
    }

    /** Frees the memory, once nothing is unfinished. */
    void free() {
        idleSmall.forEach(Parcel::free);
        idleLarge.forEach(Parcel::free);
        idleSmall.clear();
        idleLarge.clear();
    }
}
