package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.Lookup3;
import org.jspecify.annotations.Nullable;

/**
 * An object header (HDF5 File Format Specification, IV.A.1), split into messages that are not decoded yet, so that one
 * which cannot be read spoils no other.
 *
 * @param checksummed whether the header is of version 2, whose checksums were found to be right
 */
record ObjectHeader(long address, boolean checksummed, List<Message> messages) {
    private static final int MAX_CHUNKS = 1 << 16;

    /** One message, whose bytes lie at the given address. A shared one only says where the real one is. */
    record Message(int type, int flags, long address, ByteBuffer content) {
        static final int SHARED = 2;

        boolean shared() {
            return (flags & SHARED) != 0;
        }

        ByteBuffer bytes() {
            return content.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    static ObjectHeader read(AddressSpace space, long address) {
        return read(space, address, true);
    }

    /** Reads a header without verifying its checksums, for salvage. */
    static ObjectHeader readUnverified(AddressSpace space, long address) {
        return read(space, address, false);
    }

    private static ObjectHeader read(AddressSpace space, long address, boolean verify) {
        ByteBuffer prefix = space.map(address, 16);
        ObjectHeader header = new ObjectHeader(address, prefix.get(0) != 1, new ArrayList<>());
        int flags = prefix.get(5);
        int messageHeader = !header.checksummed ? 8 : (flags & 4) != 0 ? 6 : 4;
        if (header.checksummed) {
            int width = 1 << (flags & 3);
            int start = 6 + ((flags & 32) != 0 ? 16 : 0) + ((flags & 16) != 0 ? 4 : 0) + width;
            long length = number(space.withSignature(address, start, "OHDR").position(start - width), width);
            header.split(
                    part(space, address, start + length + 4, "OHDR", verify).position(start), address, messageHeader);
        } else {
            header.split(space.map(address + 16, prefix.getInt(8)), address + 16, messageHeader);
        }
        Set<Long> chunks = new HashSet<>();
        for (int i = 0; i < header.messages.size(); i++) {
            if (header.messages.get(i).type == HeaderMessage.CONTINUATION) {
                ByteBuffer where = header.messages.get(i).bytes();
                long at = space.address(where);
                long length = space.length(where);
                if (!chunks.add(at) || chunks.size() > MAX_CHUNKS) {
                    throw new DamagedException("its header continues without end");
                }
                ByteBuffer chunk = header.checksummed
                        ? part(space, at, length, "OCHK", verify).position(4)
                        : space.map(at, length);
                header.split(chunk, at, messageHeader);
            }
        }
        return header;
    }

    private static ByteBuffer part(AddressSpace space, long address, long length, String signature, boolean verify) {
        return verify
                ? space.checksummed(address, length, signature)
                : ignoringChecksum(space.withSignature(address, length, signature));
    }

    /** Returns whether the last four bytes are the checksum of all before them. */
    static boolean hasRightChecksum(ByteBuffer bytes) {
        int length = bytes.limit() - Integer.BYTES;
        return Lookup3.of(bytes.slice(0, length)) == bytes.getInt(length);
    }

    /** Verifies the checksum in the last four bytes, and returns the bytes before it. */
    static ByteBuffer withoutChecksum(ByteBuffer bytes) {
        if (!hasRightChecksum(bytes)) {
            throw new DamagedException("its checksum is wrong");
        }
        return ignoringChecksum(bytes);
    }

    static ByteBuffer ignoringChecksum(ByteBuffer bytes) {
        return bytes.rewind().limit(bytes.limit() - 4);
    }

    private void split(ByteBuffer chunk, long chunkAddress, int messageHeader) {
        while (chunk.remaining() >= messageHeader) {
            int type = (int) number(chunk, checksummed ? 1 : 2);
            long length = number(chunk, 2);
            int flags = chunk.get();
            skip(chunk, messageHeader - (checksummed ? 4 : 5));
            Message message = new Message(type, flags, chunkAddress + chunk.position(), take(chunk, length));
            if (type != 0) {
                messages.add(message);
            }
        }
    }

    List<Message> all(int type) {
        List<Message> found = new ArrayList<>();
        for (Message message : messages) {
            if (message.type == type) {
                found.add(message);
            }
        }
        return found;
    }

    /** Returns the object's attribute messages, from the header, from dense storage and from the shared ones. */
    List<Message> attributeMessages(AddressSpace space) {
        List<Message> found = new ArrayList<>();
        for (Message message : all(HeaderMessage.ATTRIBUTE)) {
            found.add(message.shared() ? sharedMessage(space, message.bytes(), message.type) : message);
        }
        if (find(HeaderMessage.ATTRIBUTE_INFO) != null) {
            ByteBuffer info = require(space, HeaderMessage.ATTRIBUTE_INFO);
            info.position((info.get(1) & 1) != 0 ? 4 : 2);
            found.addAll(DenseStorage.messages(space, info, HeaderMessage.ATTRIBUTE));
        }
        return found;
    }

    @Nullable
    Message find(int type) {
        for (Message message : messages) {
            if (message.type == type) {
                return message;
            }
        }
        return null;
    }

    /** Returns the bytes of a message that the header must have, wherever they are kept. */
    ByteBuffer require(AddressSpace space, int type) {
        Message message = find(type);
        if (message == null) {
            throw new DamagedException("its header lacks a message of type " + type);
        }
        return message.shared() ? resolve(space, message.bytes(), type) : message.bytes();
    }

    /** Follows the reference to a message in another header, as that of a named datatype is, or among the shared ones. */
    static ByteBuffer resolve(AddressSpace space, ByteBuffer reference, int type) {
        return sharedMessage(space, reference, type).bytes();
    }

    private static Message sharedMessage(AddressSpace space, ByteBuffer reference, int type) {
        int version = reference.get();
        if (reference.get() == 1 && version == 3) {
            return space.sharedHeap(type).message(take(reference, Long.BYTES), type);
        }
        skip(reference, version == 1 ? 6 + space.lengthBytes() : 0);
        Message message = read(space, space.address(reference)).find(type);
        if (message == null || message.shared()) {
            throw new DamagedException("it refers to a shared message that does not exist");
        }
        return message;
    }
}
