package org.jadios.sst.write;

import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jadios.AdiosException;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.ReadRequest;

/** Holds the data of one writing rank's committed steps, and answers readers' requests for ranges of it. Thread-safe. */
final class DataServer {
    private final long handle = SstNode.newHandle();
    private final Map<Long, StepBuffer> steps = new ConcurrentHashMap<>();
    private final Deque<ByteBuffer> spare = new ConcurrentLinkedDeque<>();

    /** Returns the secret that a request must show. Only readers that rank 0 has admitted learn it. */
    long handle() {
        return handle;
    }

    StepBuffer newBuffer() {
        return new StepBuffer(spare);
    }

    /** Takes over a step's data. */
    void add(long step, StepBuffer data) {
        steps.put(step, data);
    }

    /** Gives up a step that no reader will ask for any more. */
    void free(long step) {
        StepBuffer data = steps.remove(step);
        if (data != null) {
            data.release();
        }
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Leaves all memory to the garbage collector. */
    void clear() {
        steps.clear();
        spare.clear();
    }

    /** Sends the reply. The protocol has no way to refuse, so a bad request fails, which ends its connection. */
    void serve(SstConnection reader, ReadRequest request) {
        if (request.writerHandle() != handle) {
            throw new AdiosException(reader + " asked for data with a wrong handle");
        }
        reader.trust();
        StepBuffer data = steps.computeIfPresent(request.step(), (step, held) -> held.retain());
        if (data == null) {
            throw new AdiosException(reader + " asked for step " + request.step() + ", which is not held");
        }
        long length = request.length();
        if (request.offset() < 0
                || length < 0
                || length > data.size() - request.offset()
                || length > ReadRequest.LONGEST) {
            data.release();
            throw new AdiosException(
                    "%s asked for %s bytes at %s of step %s, which has %s. One request can get less than 2 GiB"
                            .formatted(reader, length, request.offset(), request.step(), data.size()));
        }
        reader.send(request.replyHeader(), data.range(request.offset(), length), data::release);
    }
}
