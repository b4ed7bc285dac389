package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;

/** Writes a rank's pieces of a contiguous dataset at their places, and then their sums at theirs. */
final class PageStore implements PieceAssembly.Store {
    private static final int SUM_BYTES = BufferPool.PIECE / Hdf5Checksums.PAGE * Integer.BYTES;

    private final ArrayPlan plan;
    private final ByteTarget file;
    private final long dataAt;
    private final long sumsAt;
    private final long[] pieces;
    private final ByteBuffer sums;

    /** Prepares for the given pieces. The offset of the sums is -1 if there are to be none. */
    PageStore(ArrayPlan plan, ByteTarget file, long dataAt, long sumsAt, long[] pieces) {
        this.plan = plan;
        this.file = file;
        this.dataAt = dataAt;
        this.sumsAt = sumsAt;
        this.pieces = pieces;
        sums = ElementArray.littleEndian(new byte[sumsAt == -1 ? 0 : pieces.length * SUM_BYTES]);
    }

    @Override
    public void accept(long piece, ByteBuffer bytes) {
        int slot = Arrays.binarySearch(pieces, piece) * SUM_BYTES;
        for (int at = 0; sumsAt != -1 && at < bytes.limit(); at += Hdf5Checksums.PAGE) {
            sums.putInt(slot + at / Hdf5Checksums.PAGE * Integer.BYTES, Hdf5Checksums.ofPage(bytes, at));
        }
        file.write(dataAt + piece * BufferPool.PIECE, bytes);
    }

    /** Writes the sums, with one call for each run of neighbouring pieces. */
    void writeSums() {
        long end = Hdf5Checksums.pages(plan.elements * plan.size) * Integer.BYTES;
        int first = 0;
        for (int next = 1; sumsAt != -1 && next <= pieces.length; next++) {
            if (next == pieces.length || pieces[next] != pieces[next - 1] + 1) {
                long at = pieces[first] * SUM_BYTES;
                int length = (int) Math.min((long) (next - first) * SUM_BYTES, end - at);
                file.write(sumsAt + at, sums.slice(first * SUM_BYTES, length));
                first = next;
            }
        }
    }
}
