package org.jadios.codec.plain;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.codec.compressor.Workspace;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.StoredBytes;

/**
 * Reads ADIOS2's {@code null} operator, which compresses nothing. Its payload is the common header, a u64 byte count,
 * and the plain bytes.
 */
public final class NullCodec implements OperatorCodec {
    /** ADIOS2's number for the operator. */
    public static final int OPERATOR = 127;

    @Override
    public String name() {
        return "null";
    }

    @Override
    public int operatorId() {
        return OPERATOR;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        payload.requireSize(payload.fetch(COMMON_HEADER, 8).order(block.order()).getLong(), block.plainSize());
        return payload.slice(COMMON_HEADER + 8, block.plainSize()).asPlain(block.plainSize(), block.order());
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        throw payload.damaged("it has no header");
    }

    /** Outputs the payload of a block, which every build of ADIOS2 reads. */
    public static void encode(BlockSource plain, int elementSize, Consumer<ByteBuffer> out) {
        ByteBuffer header = ByteBuffer.allocate(COMMON_HEADER + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        out.accept(header.putInt(OPERATOR | 1 << 8).putLong(plain.size()).flip());
        copy(plain, elementSize, out);
    }

    /** Outputs the bytes of a block as they are, a piece at a time. */
    public static void copy(BlockSource plain, int elementSize, Consumer<ByteBuffer> out) {
        int piece = Math.max(1, BufferPool.PIECE / elementSize) * elementSize;
        try (Workspace work = Workspace.take()) {
            for (long at = 0; at < plain.size(); at += piece) {
                ByteBuffer bytes = work.stored.buffer((int) Math.min(piece, plain.size() - at));
                plain.read(at, bytes);
                out.accept(bytes.flip());
            }
        }
    }
}
