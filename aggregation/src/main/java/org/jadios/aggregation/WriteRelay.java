package org.jadios.aggregation;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jadios.Communicator;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;

/**
 * Sends the bytes that a group's ranks write to the group's aggregator, so that only that rank opens the data file.
 *
 * <p>A member packs its writes into messages of one piece, and fills the next while the leader stores the last. The
 * leader takes its members in turn, so each rank holds one buffer whatever the size of the step.
 *
 * <pre>
 * message = { i64 position, i32 length, bytes }...    an empty message ends a member's turn
 * </pre>
 */
public final class WriteRelay {
    private static final int TAG = 1;
    private static final int HEADER = Long.BYTES + Integer.BYTES;

    private WriteRelay() {}

    /** On a member: runs the producer, and sends all that it writes to the leader, which calls {@link #receive}. */
    public static void send(Communicator group, Consumer<ByteTarget> producer) {
        ByteBuffer message = BufferPool.take();
        try {
            producer.accept((position, bytes) -> pack(group, message, position, bytes));
            if (message.position() > 0) {
                group.sendBytes(message.flip(), 0, TAG);
            }
            group.sendBytes(message.clear().limit(0), 0, TAG);
        } finally {
            BufferPool.give(message);
        }
    }

    private static void pack(Communicator group, ByteBuffer message, long position, ByteBuffer bytes) {
        synchronized (message) {
            long at = position;
            while (bytes.hasRemaining()) {
                int length = Math.min(bytes.remaining(), message.remaining() - HEADER);
                message.putLong(at).putInt(length);
                message.put(message.position(), bytes, bytes.position(), length);
                message.position(message.position() + length);
                bytes.position(bytes.position() + length);
                at += length;
                if (message.position() >= BufferPool.PIECE) {
                    group.sendBytes(message.flip(), 0, TAG);
                    message.clear().limit(BufferPool.PIECE + BufferPool.SPARE);
                }
            }
        }
    }

    /** On the leader: writes what the members {@link #send} until all have finished. */
    public static void receive(Communicator group, ByteTarget file) {
        receive(group, file, false);
    }

    /** Like {@link #receive}, but takes all of one member's bytes before the next one's. */
    static void receiveInOrder(Communicator group, ByteTarget file) {
        receive(group, file, true);
    }

    private static void receive(Communicator group, ByteTarget file, boolean inOrder) {
        Deque<Integer> members = new ArrayDeque<>();
        for (int member = 1; member < group.size(); member++) {
            members.add(member);
        }
        ByteBuffer message = BufferPool.take();
        try {
            while (!members.isEmpty()) {
                int member = members.remove();
                group.receiveBytes(message.clear(), member, TAG);
                int end = message.position();
                if (end > 0 && inOrder) {
                    members.addFirst(member);
                } else if (end > 0) {
                    members.add(member);
                }
                for (int at = 0; at < end; at = message.limit()) {
                    message.limit(end).position(at);
                    long position = message.getLong();
                    int length = message.getInt();
                    file.write(position, message.limit(message.position() + length));
                }
            }
        } finally {
            BufferPool.give(message);
        }
    }
}
