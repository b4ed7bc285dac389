package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jadios.codec.compressor.OrderedResults;
import org.jadios.codec.compressor.Workspace;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/**
 * Compresses a block of any size into one zfp stream, on several threads. Each takes a {@linkplain ZfpField piece} at a
 * time, and the pieces' bits are joined in order. The output never depends on the number of threads.
 */
final class ZfpWriter implements LongConsumer, OrderedResults.Tasks {
    private static final int FLUSHED_BYTES = 256 * 1024;

    private final BlockSource plain;
    private final ZfpField field;
    private final ZfpMode mode;
    private final Consumer<ByteBuffer> out;
    private final Workers workers;
    private final OrderedResults results;
    private final int[] pieceBits;
    private final BitOutput joined = new BitOutput();
    private volatile boolean declined;

    /** The bits of the last piece. The next is likely to need as much room. */
    private volatile int recentBits;

    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    /** The source must be {@linkplain BlockSource#concurrent concurrent}. */
    ZfpWriter(BlockSource plain, ZfpField field, ZfpMode mode, Workers workers, Consumer<ByteBuffer> out) {
        this.plain = plain;
        this.field = field;
        this.mode = mode;
        this.out = out;
        this.workers = Workspace.limit(workers);
        results = new OrderedResults(2 * this.workers.threads(), this);
        pieceBits = new int[Math.toIntExact(field.pieces())];
    }

    /** Writes the stream and its index. Returns false, and stops early, if a zfp block fails the encoder's check. */
    boolean write() {
        try (results) {
            workers.forEach(pieceBits.length, this);
        }
        if (declined) {
            return false;
        }
        plain.readsBackBetween(min, max);
        out.accept(joined.copyTo(ByteBuffer.allocate(joined.paddedSize())));
        if (pieceBits.length > 1 && !mode.isFixedRate()) {
            out.accept(ZfpIndex.encode(pieceBits));
        }
        return true;
    }

    @Override
    public void accept(long piece) {
        results.run((int) piece);
    }

    @Override
    public ByteBuffer compress(int piece, Workspace work) {
        BitOutput bits = new BitOutput();
        if (!declined) {
            bits.reserve(recentBits + recentBits / 8 + ZfpMode.ALL_BITS);
            ZfpBox box = field.box(piece);
            ByteBuffer elements = work.plain.buffer(box.size());
            gather(field.ndim - 1, field.start(piece), box, 0, elements);
            ZfpBlockEncoder encoder = new ZfpBlockEncoder(field.number, field.ndim, mode);
            if (encoder.encode(elements, box, bits)) {
                widen(encoder.min(), encoder.max());
            } else {
                declined = true;
            }
        }
        pieceBits[piece] = bits.position();
        recentBits = bits.position();
        return bits.copyTo(work.stored.buffer(bits.paddedSize()));
    }

    private synchronized void widen(double least, double greatest) {
        min = Math.min(min, least);
        max = Math.max(max, greatest);
    }

    /** Reads the part of a piece below one index, whose row-major number in the slower dimensions is {@code before}. */
    private void gather(int dimension, long[] start, ZfpBox box, long before, ByteBuffer into) {
        long first = before * field.extent(dimension) + start[dimension];
        long stride = field.number.bytes;
        boolean contiguous = true;
        for (int d = 0; d < dimension; d++) {
            stride *= field.extent(d);
            contiguous &= box.extent(d) == field.extent(d);
        }
        if (contiguous) {
            int length = (int) stride * box.extent(dimension);
            plain.read(first * stride, into.slice(into.position(), length).order(ByteOrder.LITTLE_ENDIAN));
            into.position(into.position() + length);
        } else {
            for (int i = 0; i < box.extent(dimension); i++) {
                gather(dimension - 1, start, box, first + i, into);
            }
        }
    }

    @Override
    public void emit(int piece, ByteBuffer bits) {
        joined.append(bits, pieceBits[piece]);
        int wholeWords = joined.position() / Long.SIZE;
        if (wholeWords * Long.BYTES >= FLUSHED_BYTES) {
            out.accept(joined.copyTo(ByteBuffer.allocate(wholeWords * Long.BYTES)));
            joined.dropWholeWords();
        }
    }
}
