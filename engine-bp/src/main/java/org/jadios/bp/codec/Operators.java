package org.jadios.bp.codec;

import org.jadios.UnsupportedException;
import org.jadios.core.engine.StoredBytes;

/** Opens the payload of a compressed block. */
public final class Operators {
    private Operators() {}

    /** Returns the block's decoded bytes. */
    public static StoredBytes open(StoredBytes payload, long payloadSize, BlockFacts block) {
        throw new UnsupportedException("Compressed blocks cannot be read yet");
    }
}
