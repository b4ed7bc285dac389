package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.take;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.hdf5.layout.HeaderMessage;

/**
 * Reads the links or attributes of an object that has too many for its header. They are then messages in a {@link
 * FractalHeap}, listed by a {@link BTreeV2}.
 */
final class DenseStorage {
    private static final int ATTRIBUTE_ID_BYTES = 8;

    private DenseStorage() {}

    /** Returns the messages that a link info or attribute info message leads to, from its heap's address on. */
    static List<ObjectHeader.Message> messages(AddressSpace space, ByteBuffer info, int type) {
        long heapAddress = space.address(info);
        if (heapAddress == -1) {
            return List.of();
        }
        FractalHeap heap = new FractalHeap(space, heapAddress);
        List<ObjectHeader.Message> messages = new ArrayList<>();
        for (ByteBuffer entry : BTreeV2.records(space, space.address(info))) {
            // A link's record is a hash and an ID; an attribute's an ID and then the message's flags.
            if (type == HeaderMessage.LINK) {
                messages.add(heap.message(take(entry.position(4), heap.idLength()), type));
            } else {
                ByteBuffer id = take(entry, ATTRIBUTE_ID_BYTES);
                boolean shared = (entry.get() & ObjectHeader.Message.SHARED) != 0;
                messages.add((shared ? space.sharedHeap(type) : heap).message(id, type));
            }
        }
        return messages;
    }
}
