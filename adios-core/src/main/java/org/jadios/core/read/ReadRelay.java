package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.StoredBytes;

/**
 * Lets one rank, a group's leader, read the files for the other ranks of its group in an aggregated read. A member
 * plans its gets as usual and asks the leader for each piece, and the leader serves its members in turn. A request
 * names a variable, step, chunk, offset and length. Length -1 asks for the chunk's read alignment and byte order. An
 * empty request says that the member has finished.
 */
final class ReadRelay implements ChunkSource {
    private static final int TAG = 0;

    private final Communicator group;

    /** Returns a member's access to array data, for one thread. */
    ReadRelay(Communicator group) {
        this.group = group;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long step, long chunk) {
        String name = variable.spec().name();
        ask(name, step, chunk, 0, -1);
        int[] facts = group.receive(DataType.INT32, 0, TAG);
        return new StoredBytes() {
            @Override
            public void read(long offset, ByteBuffer into) {
                ask(name, step, chunk, offset, into.remaining());
                group.receiveBytes(into, 0, TAG + 1);
            }

            @Override
            public int readAlignment() {
                return facts[0];
            }

            @Override
            public ByteOrder order() {
                return facts[1] == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
            }
        };
    }

    private void ask(String name, long step, long chunk, long offset, int length) {
        RankMessage.Out request =
                new RankMessage.Out().putString(name).putLong(step).putLong(chunk);
        group.send(DataType.INT8, request.putLong(offset).putInt(length).toArray(), 0, TAG);
    }

    /** Tells the leader that this member has all it needs. */
    void finish() {
        group.send(DataType.INT8, new byte[0], 0, TAG);
    }

    /** On the leader: answers the members until all have finished. */
    static void serve(Communicator group, Catalog catalog, ChunkSource chunks) {
        Deque<Integer> members = new ArrayDeque<>();
        for (int member = 1; member < group.size(); member++) {
            members.add(member);
        }
        Set<StoredVariable> unchecked = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!members.isEmpty()) {
            int member = members.remove();
            byte[] request = group.receive(DataType.INT8, member, TAG);
            if (request.length > 0) {
                members.add(member);
                RankMessage.In in = new RankMessage.In(request);
                String name = in.getString();
                long step = in.getLong();
                try {
                    StoredVariable stored =
                            Objects.requireNonNull(catalog.layout(name, step)).stored();
                    if (!stored.chunks().checked()) {
                        unchecked.add(stored);
                    }
                    answer(group, member, chunks.open(stored, step, in.getLong()), in.getLong(), in.getInt());
                } catch (RuntimeException e) {
                    throw Failures.within("'%s' at step %s".formatted(name, step), e);
                }
            }
        }
        unchecked.forEach(chunks::checkUnchanged);
    }

    private static void answer(Communicator group, int member, StoredBytes chunk, long offset, int length) {
        if (length < 0) {
            int order = chunk.order().equals(ByteOrder.LITTLE_ENDIAN) ? 0 : 1;
            group.send(DataType.INT32, new int[] {chunk.readAlignment(), order}, member, TAG);
            return;
        }
        ChunkFetcher.withPiece(chunk, offset, length, piece -> group.sendBytes(piece, member, TAG + 1));
    }
}
