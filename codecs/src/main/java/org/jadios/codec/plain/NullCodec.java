package org.jadios.codec.plain;

import java.nio.ByteBuffer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;

/**
 * Reads ADIOS2's {@code null} operator, which compresses nothing. Its payload is the common header, a u64 byte count,
 * and the plain bytes.
 */
public final class NullCodec implements OperatorCodec {
    @Override
    public String name() {
        return "null";
    }

    @Override
    public int operatorId() {
        return 127;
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
}
