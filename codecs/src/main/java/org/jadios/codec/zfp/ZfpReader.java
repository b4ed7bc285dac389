package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads any range of a block that zfp compressed, in bounded memory. At a fixed rate it decodes only the zfp blocks that
 * hold the range, and otherwise the {@linkplain ZfpField pieces} that do. A zfp block holds parts of many rows, so the
 * pieces that were used last are cached. Thread-safe.
 */
final class ZfpReader implements StoredBytes {
    private static final long LEAST_CACHE = 16L << 20;

    /** A read of this many bytes is likely to be one of many that several threads share. */
    private static final int SHARED_READ = 256 * 1024;

    private final Payload stream;
    private final ZfpField field;
    private final ZfpMode mode;
    private final long cacheLimit;

    private final Map<Long, Piece> cache = new LinkedHashMap<>(16, 0.75f, true);
    private long cached;
    private long @Nullable [] starts;
    private final AtomicLong decodedZfpBlocks = new AtomicLong();

    ZfpReader(Payload stream, ZfpField field, ZfpMode mode) {
        this.stream = stream;
        this.field = field;
        this.mode = mode;
        if (field.zfpBlocks() > Byte.SIZE * stream.size() / mode.leastBits()) {
            throw stream.damaged("it ends before its last zfp block");
        }
        if (mode.isFixedRate()) {
            ZfpIndex.requireEnd(stream, field.zfpBlocks() * mode.leastBits());
        }
        // Reading in order returns to a piece until it has passed four indices of the slowest dimension. Threads can be
        // on both sides of such a boundary.
        long twoLayers = 2 * 4 * (field.size() / field.extent(field.ndim - 1));
        cacheLimit = Math.min(LEAST_CACHE + twoLayers, MemoryBudget.CHUNK_CACHE.bytes());
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        int length = into.remaining();
        Objects.checkFromIndexSize(offset, length, field.size());
        if (length < SHARED_READ) {
            readInOrder(offset, into);
            return;
        }
        // Threads that read neighbouring slices need the same pieces. If they start at 0, 1/2, 1/4, 3/4 and so on of
        // their
        // slices, they decode different pieces and do not wait for each other.
        int skipped = (int) ((Integer.toUnsignedLong(Integer.reverse((int) (offset / length))) * length) >>> 32);
        readInOrder(offset + skipped, into.slice(into.position() + skipped, length - skipped));
        readInOrder(offset, into.slice(into.position(), skipped));
        into.position(into.limit());
    }

    private void readInOrder(long offset, ByteBuffer into) {
        int width = field.number.bytes;
        Piece piece = null;
        for (long at = offset; into.hasRemaining(); ) {
            long x = at / width % field.extent(0);
            long row = at / width / field.extent(0);
            long number = x / field.pieceExtent(0);
            long stride = field.piecesAlong(0);
            for (long d = 1, rest = row; d < field.ndim; d++) {
                number += rest % field.extent((int) d) / field.pieceExtent((int) d) * stride;
                stride *= field.piecesAlong((int) d);
                rest /= field.extent((int) d);
            }
            if (piece == null || piece.number != number) {
                piece = piece(number);
            }
            at += piece.copy(row, (int) (x % field.pieceExtent(0)) * width + (int) (at % width), into);
        }
    }

    private synchronized Piece piece(long number) {
        Piece piece = cache.get(number);
        if (piece == null) {
            if (mode.isFixedRate()) {
                piece = new Piece(number, field.zfpBlocksBefore(number) * mode.leastBits(), -1);
            } else {
                if (starts == null) {
                    starts = ZfpIndex.find(stream, field, mode);
                }
                piece = new Piece(number, starts[(int) number], starts[(int) number + 1]);
            }
            cached += piece.box.size();
            for (Iterator<Piece> oldest = cache.values().iterator(); cached > cacheLimit && oldest.hasNext(); ) {
                Piece dropped = oldest.next();
                cached -= dropped.box.size();
                piece.reuse(dropped.release());
                oldest.remove();
            }
            cache.put(number, piece);
        }
        return piece;
    }

    /** Returns how many zfp blocks have been decoded, for tests of the work that a read does. */
    long decodedZfpBlocks() {
        return decodedZfpBlocks.get();
    }

    /** Any alignment above 1 also tells the planner not to ask for the gaps between rows. */
    @Override
    public int readAlignment() {
        return field.number.bytes;
    }

    @Override
    public long weight() {
        return Math.min(field.size(), cacheLimit);
    }

    /** The elements of one piece, which are decoded as they are asked for. */
    private final class Piece {
        final long number;
        final ZfpBox box;
        private final long firstBit;
        private final long endBit;
        private final BitSet decoded = new BitSet();
        private int undecoded;
        private byte[] plain = {};
        private @Nullable BitInput in;
        private @Nullable ZfpDecoder decoder;

        /** At a fixed rate the end is worked out here. */
        Piece(long number, long firstBit, long endBit) {
            this.number = number;
            this.box = field.box(number);
            this.firstBit = firstBit;
            this.endBit = mode.isFixedRate() ? firstBit + (long) box.zfpBlocks() * mode.leastBits() : endBit;
            undecoded = box.zfpBlocks();
        }

        /** Gives up the array of the elements. A thread that still holds this piece decodes them again. */
        synchronized byte[] release() {
            byte[] array = plain;
            plain = new byte[0];
            decoded.clear();
            undecoded = box.zfpBlocks();
            decoder = null;
            return array;
        }

        /** Offers an array to a piece that has not been read yet. */
        synchronized void reuse(byte[] array) {
            plain = array;
        }

        /** Copies what this piece has of a row of the field, from a byte of that part on, and returns the number of bytes. */
        synchronized int copy(long row, int from, ByteBuffer into) {
            int width = field.number.bytes;
            int length = Math.min(into.remaining(), box.extent(0) * width - from);
            int offset = from;
            int zfpBlock = 0;
            int stride = box.extent(0) * width;
            int zfpBlockStride = (box.extent(0) + 3) / 4;
            long rest = row;
            for (int d = 1; d < field.ndim; d++) {
                int index = (int) (rest % field.extent(d) % field.pieceExtent(d));
                offset += index * stride;
                zfpBlock += index / 4 * zfpBlockStride;
                stride *= box.extent(d);
                zfpBlockStride *= (box.extent(d) + 3) / 4;
                rest /= field.extent(d);
            }
            if (undecoded > 0 && mode.isFixedRate()) {
                decodeMissing(zfpBlock + from / width / 4, zfpBlock + (from + length - 1) / width / 4 + 1);
            } else if (undecoded > 0) {
                decode(0, box.zfpBlocks(), firstBit);
            }
            into.put(plain, offset, length);
            return length;
        }

        private void decodeMissing(int from, int to) {
            for (int first = decoded.nextClearBit(from); first < to; first = decoded.nextClearBit(first)) {
                int next = decoded.nextSetBit(first);
                decode(first, next < 0 ? to : Math.min(to, next), firstBit + (long) first * mode.leastBits());
            }
        }

        private void decode(int from, int to, long bit) {
            if (in == null || decoder == null) {
                in = new BitInput(stream, firstBit, endBit);
                decoder = new ZfpDecoder(field.number, field.ndim, mode);
                plain = plain.length < box.size() ? new byte[box.size()] : plain;
            }
            in.moveInStream(bit);
            decoder.decode(in, box, from, to, ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN));
            if (to == box.zfpBlocks() && in.positionInStream() != endBit) {
                throw stream.damaged("piece " + number + " differs from its entry in the index");
            }
            decoded.set(from, to);
            undecoded -= to - from;
            decodedZfpBlocks.addAndGet(to - from);
            if (undecoded == 0) {
                in = null;
                decoder = null;
            }
        }
    }
}
