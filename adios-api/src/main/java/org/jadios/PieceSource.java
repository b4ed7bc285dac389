package org.jadios;

import java.nio.ByteBuffer;

/** Produces a block piece by piece, for {@link WriteEngine#putPieces}. */
@FunctionalInterface
public interface PieceSource {
    /**
     * Fills all of {@code bytes}, a little-endian buffer that is valid during this call only, with the elements of
     * {@code piece}. The piece counts from the block's own first element. Pieces come on the caller's thread, in
     * row-major order, and hold at most 4 MiB.
     */
    void fill(Box piece, ByteBuffer bytes);
}
