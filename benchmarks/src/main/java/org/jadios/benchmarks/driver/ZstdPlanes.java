package org.jadios.benchmarks.driver;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.nio.ByteBuffer;
import org.jadios.codec.shuffle.Shuffles;

/**
 * The least that a loop must do to compress doubles as the zstd rows do: shuffle the bytes of 64 KiB, and give zstd those of
 * the eight planes that shrink. The stored form is a length, and then each plane's length and bytes. Used by one thread.
 */
@SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
final class ZstdPlanes {
    private static final int PART = 64 << 10;

    /** Planes that did not shrink are tried again after this many parts. */
    private static final int RETRY = 128;

    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1);
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
    private final byte[] plain = new byte[PART];
    private final byte[] planes = new byte[PART];
    private final boolean[] noisy = new boolean[Double.BYTES];
    private final ByteBuffer stored;
    private int parts;

    ZstdPlanes(int longest) {
        stored = ByteBuffer.allocate(2 * longest + PART);
    }

    /** Replaces a buffer's bytes, which are a multiple of 64, by their stored form. */
    void compress(ByteBuffer bytes) {
        stored.clear().position(Integer.BYTES);
        for (int at = 0; at < bytes.limit(); at += PART) {
            int size = Math.min(PART, bytes.limit() - at);
            bytes.get(at, plain, 0, size);
            Shuffles.shuffle(plain, planes, size, Double.BYTES);
            boolean triesAll = parts++ % RETRY == 0;
            for (int plane = 0; plane < Double.BYTES; plane++) {
                compressPlane(plane, size / Double.BYTES, triesAll || !noisy[plane]);
            }
        }
        bytes.clear().put(stored.putInt(0, stored.position()).flip()).flip();
    }

    private void compressPlane(int plane, int length, boolean tries) {
        int at = stored.position() + Integer.BYTES;
        int size =
                tries ? compressor.compressByteArray(stored.array(), at, PART, planes, plane * length, length) : length;
        noisy[plane] = size >= length;
        if (noisy[plane]) {
            stored.putInt(length).put(planes, plane * length, length);
        } else {
            stored.putInt(size).position(at + size);
        }
    }

    /** Returns the length of the stored form that a buffer begins with. */
    int storedLength(ByteBuffer bytes) {
        return stored.clear().put(0, bytes, 0, Integer.BYTES).getInt(0);
    }

    /** Replaces the stored form in a buffer by that many plain bytes. */
    void decompress(ByteBuffer bytes, int plainLength) {
        stored.clear().put(bytes.rewind()).position(Integer.BYTES);
        bytes.clear();
        for (int at = 0; at < plainLength; at += PART) {
            int length = Math.min(PART, plainLength - at) / Double.BYTES;
            for (int plane = 0; plane < Double.BYTES; plane++) {
                int size = stored.getInt();
                if (size == length) {
                    System.arraycopy(stored.array(), stored.position(), planes, plane * length, length);
                } else {
                    decompressor.decompressByteArray(
                            planes, plane * length, length, stored.array(), stored.position(), size);
                }
                stored.position(stored.position() + size);
            }
            Shuffles.unshuffleLongs(planes, length * Double.BYTES, bytes);
        }
    }
}
