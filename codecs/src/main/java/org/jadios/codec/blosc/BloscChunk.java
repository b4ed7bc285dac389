package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.UnsupportedException;
import org.jadios.codec.Payload;
import org.jadios.codec.compressor.Workspace;
import org.jadios.codec.shuffle.Shuffles;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/** Reads any range of one stored Blosc chunk, and decodes only the sub-blocks that hold that range. Thread-safe. */
final class BloscChunk {
    /** The read planner splits a sub-block above this size into several reads, so the last one decoded is cached. */
    static final int LARGE = 8 << 20;

    /** Enough bytes for the header and the table of sub-blocks, in a chunk that jadios wrote with default settings. */
    private static final int FIRST_READ = 512;

    private static final int MOST_FETCHED = 512 * 1024;

    private final Payload bytes;
    private final BloscChunkHeader header;
    private final int[] starts;
    private final int[] sortedStarts;
    private byte @Nullable [] kept;
    private int keptSubBlock = -1;

    /** Reads the header and table of the chunk at the start of a range. */
    BloscChunk(Payload from) {
        ByteBuffer first = from.fetch(0, (int) Math.min(from.size(), FIRST_READ));
        header = BloscChunkHeader.read(first, from);
        BloscStreams.prepare(header.compressor());
        bytes = from.slice(0, header.storedSize());
        int count = header.subBlocks();
        long tableEnd = header.length() + 4L * count;
        if (tableEnd + 4L * count > header.storedSize()) {
            throw bytes.damaged("the chunk at offset " + from.start() + " is too short for " + count + " sub-blocks");
        }
        ByteBuffer table =
                tableEnd <= first.limit() ? first.position(header.length()) : bytes.fetch(header.length(), 4 * count);
        starts = new int[count];
        table.asIntBuffer().get(starts);
        sortedStarts = starts.clone();
        Arrays.sort(sortedStarts);
        if (!riseWithin(sortedStarts, tableEnd, header.storedSize())) {
            throw bytes.damaged("the table of the chunk at offset " + from.start() + " has impossible positions");
        }
    }

    private static boolean riseWithin(int[] positions, long start, long end) {
        for (int i = 0; i < positions.length; i++) {
            if (positions[i] < (i == 0 ? start : positions[i - 1] + 1L) || positions[i] >= end) {
                return false;
            }
        }
        return true;
    }

    BloscChunkHeader header() {
        return header;
    }

    /** Returns all plain bytes. */
    byte[] readAll() {
        byte[] plain = MemoryBudget.newBytes(header.plainSize(), "A blosc chunk");
        readFiltered(0, plain.length, ByteBuffer.wrap(plain));
        if (header.delta() && header.subBlocks() > 0) {
            undoDelta(plain);
        }
        return plain;
    }

    /**
     * The delta filter stores each word of the first sub-block XORed with the word before, and the words of later sub-blocks
     * XORed with those of the first.
     */
    private void undoDelta(byte[] plain) {
        int size = header.elementSize();
        int word = size == 2 || size == 4 ? size : size % 8 == 0 ? 8 : 1;
        for (int k = 0; k < header.subBlocks(); k++) {
            int start = k * header.subBlockSize();
            int distance = k == 0 ? word : start;
            int end = start + header.sizeOf(k) / word * word;
            for (int i = distance; i < end; i++) {
                plain[i] ^= plain[i - distance];
            }
        }
    }

    /** Appends the plain bytes from {@code from} up to {@code to}. */
    void read(int from, int to, ByteBuffer into) {
        if (header.delta()) {
            throw new UnsupportedException("The blosc block uses the delta filter, which ADIOS2 does not write");
        }
        readFiltered(from, to, into);
    }

    private void readFiltered(int from, int to, ByteBuffer into) {
        if (header.copied()) {
            bytes.read((long) header.length() + from, into.slice(into.position(), to - from));
            into.position(into.position() + to - from);
        } else if (header.special() != 0) {
            fill(from, to, into);
        } else {
            try (Workspace work = Workspace.take()) {
                if (header.subBlockSize() > LARGE) {
                    readLarge(from, to, into, work);
                } else {
                    readSubBlocks(from, to, into, work);
                }
            } catch (DataFormatException e) {
                throw bytes.damaged(e);
            }
        }
    }

    private void fill(int from, int to, ByteBuffer into) {
        int size = header.elementSize();
        ByteBuffer element = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        if (header.special() == BloscChunkHeader.REPEATED) {
            element = bytes.fetch(header.length(), Math.max(1, header.storedSize() - header.length()));
        } else if (header.special() == BloscChunkHeader.NANS && size == Float.BYTES) {
            element.putFloat(Float.NaN);
        } else if (header.special() == BloscChunkHeader.NANS && size == Double.BYTES) {
            element.putDouble(Double.NaN);
        } else if (header.special() == BloscChunkHeader.NANS) {
            throw bytes.damaged("it has NaNs of " + size + " bytes");
        }
        byte[] one = element.array();
        byte[] many = new byte[Math.max(1, 4096 / one.length) * one.length];
        for (int i = 0; i < many.length; i += one.length) {
            System.arraycopy(one, 0, many, i, one.length);
        }
        for (int at = from; at < to; ) {
            int part = Math.min(to - at, many.length - at % many.length);
            into.put(many, at % many.length, part);
            at += part;
        }
    }

    private void readSubBlocks(int from, int to, ByteBuffer into, Workspace work) throws DataFormatException {
        int last = (to - 1) / header.subBlockSize();
        for (int first = from / header.subBlockSize(), runEnd; first <= last; first = runEnd + 1) {
            runEnd = lastOfRun(first, last);
            decodeRun(fetch(starts[first], end(runEnd), work), first, runEnd, from, to, into, work);
        }
    }

    /** Returns the last of the sub-blocks that follow one directly, and can be fetched with it. */
    private int lastOfRun(int first, int limit) {
        int last = first;
        while (last < limit && starts[last + 1] == end(last) && end(last + 1) - starts[first] <= MOST_FETCHED) {
            last++;
        }
        return last;
    }

    /** A loop of its own, or the JIT would spend seconds on compiling all layers of reading with it. */
    private void decodeRun(ByteBuffer stored, int first, int last, int from, int to, ByteBuffer into, Workspace work)
            throws DataFormatException {
        int size = header.subBlockSize();
        for (int k = first; k <= last; k++) {
            stored.limit(end(k) - starts[first]).position(starts[k] - starts[first]);
            if (from <= k * size && k * size + header.sizeOf(k) <= to && isShuffledLongs(header.sizeOf(k))) {
                byte[] filtered = work.filtered.array(size);
                decodeStreams(stored, filtered, header.sizeOf(k), work);
                Shuffles.unshuffleLongs(filtered, header.sizeOf(k), into);
            } else {
                byte[] plain = work.plain.array(size);
                decode(k, stored, plain, work);
                copy(k, plain, from, to, into);
            }
        }
    }

    /** Such a sub-block, as of doubles, goes to the caller without a copy in between. */
    private boolean isShuffledLongs(int size) {
        return header.shuffleOf(size) == BloscEncoder.Shuffle.BYTE
                && header.shuffleSize() == Long.BYTES
                && size % (8 * Long.BYTES) == 0;
    }

    private synchronized void readLarge(int from, int to, ByteBuffer into, Workspace work) throws DataFormatException {
        int size = header.subBlockSize();
        if (kept == null) {
            kept = MemoryBudget.newBytes(size, "A sub-block of a blosc block");
        }
        for (int k = from / size; k <= (to - 1) / size; k++) {
            if (k != keptSubBlock) {
                keptSubBlock = -1;
                decode(k, fetch(starts[k], end(k), work), kept, work);
                keptSubBlock = k;
            }
            copy(k, kept, from, to, into);
        }
    }

    private ByteBuffer fetch(int start, int end, Workspace work) {
        // Ask for the usual maximum at once, so that the buffer does not grow in many small steps.
        ByteBuffer stored = work.stored.buffer(Math.max(end - start, MOST_FETCHED));
        bytes.read(start, stored.limit(end - start));
        return stored.flip();
    }

    private void copy(int subBlock, byte[] plain, int from, int to, ByteBuffer into) {
        int base = subBlock * header.subBlockSize();
        int first = Math.max(from - base, 0);
        into.put(plain, first, Math.min(to - base, header.sizeOf(subBlock)) - first);
    }

    /**
     * Returns an upper bound for a sub-block's end, which is not stored: the next one's start, or its largest possible
     * size.
     */
    private int end(int subBlock) {
        int start = starts[subBlock];
        int next = (sortedStarts[subBlock] == start ? subBlock : Arrays.binarySearch(sortedStarts, start)) + 1;
        long reach = start + 2L * header.sizeOf(subBlock) + 128L * header.elementSize();
        return (int) Math.min(reach, next < starts.length ? sortedStarts[next] : header.storedSize());
    }

    private void decode(int subBlock, ByteBuffer stored, byte[] plain, Workspace work) throws DataFormatException {
        int size = header.sizeOf(subBlock);
        BloscEncoder.Shuffle shuffle = header.shuffleOf(size);
        byte[] filtered = shuffle == BloscEncoder.Shuffle.NONE ? plain : work.filtered.array(size);
        decodeStreams(stored, filtered, size, work);
        if (shuffle == BloscEncoder.Shuffle.BYTE) {
            Shuffles.unshuffle(filtered, plain, size, header.shuffleSize());
        } else if (shuffle == BloscEncoder.Shuffle.BIT) {
            Shuffles.unshuffleBits(filtered, work.spare.array(size), plain, size, header.elementSize());
        }
    }

    private void decodeStreams(ByteBuffer stored, byte[] to, int size, Workspace work) throws DataFormatException {
        int streams = header.streams(size);
        if (size % streams != 0) {
            throw new DataFormatException("a sub-block of " + size + " bytes is split into " + streams + " streams");
        }
        for (int at = 0; at < size; at += size / streams) {
            decodeStream(stored, to, at, size / streams, work);
        }
    }

    /**
     * Decodes the stream that follows an i32 stored size. If that size equals the plain size, the bytes are not
     * compressed. A size of -n, for n from 0 to 255, means that every byte is n.
     */
    private void decodeStream(ByteBuffer stored, byte[] to, int at, int size, Workspace work)
            throws DataFormatException {
        int length = stored.remaining() < 4 ? Integer.MAX_VALUE : stored.getInt();
        if (length > stored.remaining()
                || length < -255
                || (length < 0 && (!stored.hasRemaining() || (stored.get() & 1) == 0))) {
            throw new DataFormatException(
                    "a stream of the chunk at offset " + bytes.start() + " has an impossible size");
        }
        if (length <= 0) {
            Arrays.fill(to, at, at + size, (byte) -length);
        } else if (length == size) {
            stored.get(to, at, size);
        } else {
            BloscStreams.decode(
                    header.compressor(),
                    work,
                    stored.array(),
                    stored.arrayOffset() + stored.position(),
                    length,
                    to,
                    at,
                    size);
            stored.position(stored.position() + length);
        }
    }
}
