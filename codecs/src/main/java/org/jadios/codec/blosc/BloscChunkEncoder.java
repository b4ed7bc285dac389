package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import org.jadios.codec.compressor.Workspace;
import org.jadios.codec.shuffle.Shuffles;
import org.jadios.storage.BlockSource;

/** Compresses one Blosc chunk. It works a sub-block at a time, so that the bytes stay in the processor's cache. */
@SuppressWarnings("ByteBufferBackingArray") // A workspace's buffers wrap whole arrays.
final class BloscChunkEncoder {
    private final BloscEncoder settings;
    private final BloscChunkHeader header;
    private final Workspace work;
    private final ByteBuffer chunk;

    /** Bit i is set if stream i of the previous sub-block did not shrink. */
    private int incompressible;

    /** For each value of a byte, the number of the last sample that had it. */
    private final int[] lastSeenIn = new int[256];

    private int sample;

    BloscChunkEncoder(BloscEncoder settings, BloscChunkHeader header, Workspace work) {
        this.settings = settings;
        this.header = header;
        this.work = work;
        // A stream that does not shrink is stored plain, so only the one being compressed needs room to grow.
        int framing = header.length() + header.subBlocks() * 4 * (1 + header.streams(header.subBlockSize()));
        int growth = Workspace.bound(header.subBlockSize()) - header.subBlockSize();
        this.chunk = work.stored.buffer(framing + header.plainSize() + growth);
    }

    /**
     * Compresses the chunk that starts at an offset of the source, and returns it in the workspace's buffer.
     *
     * @param trailer the size of the index that follows the chunk, which the chunk's stored size includes
     */
    ByteBuffer encode(BlockSource source, long offset, int trailer) {
        chunk.position(header.length() + 4 * header.subBlocks());
        for (int k = 0; k < header.subBlocks(); k++) {
            chunk.putInt(header.length() + 4 * k, chunk.position());
            encodeSubBlock(source, offset + (long) k * header.subBlockSize(), header.sizeOf(k));
        }
        header.write(chunk, chunk.position() + trailer);
        return chunk.flip();
    }

    private void encodeSubBlock(BlockSource source, long offset, int size) {
        ByteBuffer plain = work.plain.buffer(size);
        source.read(offset, plain);
        encodeStreams(filter(plain.array(), size), size);
    }

    /** A loop of its own, or the JIT would compile reading and shuffling again with it. */
    private void encodeStreams(byte[] filtered, int size) {
        int streams = header.streams(size);
        for (int stream = 0; stream < streams; stream++) {
            encodeStream(filtered, stream, size / streams);
        }
    }

    private byte[] filter(byte[] plain, int size) {
        BloscEncoder.Shuffle shuffle = header.shuffleOf(size);
        if (shuffle == BloscEncoder.Shuffle.NONE
                || (shuffle == BloscEncoder.Shuffle.BYTE && header.elementSize() == 1)) {
            return plain;
        }
        byte[] filtered = work.filtered.array(size);
        if (shuffle == BloscEncoder.Shuffle.BYTE) {
            Shuffles.shuffle(plain, filtered, size, header.elementSize());
        } else {
            Shuffles.shuffleBits(plain, work.spare.array(size), filtered, size, header.elementSize());
        }
        return filtered;
    }

    private void encodeStream(byte[] filtered, int stream, int length) {
        int offset = stream * length;
        int at = chunk.position() + 4;
        // The low bytes of computed numbers are noise. A compressor spends much of its time finding that out, so skip
        // it.
        boolean hopeless =
                settings.level() == 1 && (incompressible >> stream & 1) != 0 && looksRandom(filtered, offset, length);
        int size = hopeless ? length : BloscStreams.encode(settings, work, filtered, offset, length, chunk.array(), at);
        if (size < length) {
            incompressible &= ~(1 << stream);
            chunk.putInt(size).position(at + size);
        } else {
            incompressible |= 1 << stream;
            chunk.putInt(length).put(filtered, offset, length);
        }
    }

    /** Samples 256 bytes and counts their different values. Random bytes have about 162, give or take 5. */
    private boolean looksRandom(byte[] bytes, int offset, int length) {
        int stride = (length / 256 - 1) | 1;
        if (stride < 1) {
            return false;
        }
        int different = 0;
        sample++;
        for (int i = 0; i < 256; i++) {
            int value = bytes[offset + i * stride] & 0xff;
            different += Math.min(1, sample - lastSeenIn[value]);
            lastSeenIn[value] = sample;
        }
        return different >= 150;
    }
}
