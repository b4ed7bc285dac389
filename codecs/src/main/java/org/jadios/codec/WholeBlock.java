package org.jadios.codec;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/** A block of a codec that cannot start in the middle. The first read decodes all of it, and later ones copy. */
final class WholeBlock implements StoredBytes {
    private final Payload payload;
    private final long size;
    private final ByteOrder order;
    private final Decoder decoder;
    private @Nullable Pages decoded;

    /** Fills all the bytes of a block. */
    interface Decoder {
        void decode(Pages into) throws IOException;
    }

    WholeBlock(Payload payload, long size, ByteOrder order, Decoder decoder) {
        this.payload = payload;
        this.size = size;
        this.order = order;
        this.decoder = decoder;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        decoded().read(offset, into);
    }

    private synchronized Pages decoded() {
        if (decoded == null) {
            // The decoder's own buffers count too, and a failure must leave the pages unreachable.
            decoded = MemoryBudget.WHOLE_BLOCK.allocate(
                    size, "A " + payload.operator() + " block, which is decoded whole,", () -> {
                        Pages pages = new Pages(size);
                        try {
                            decoder.decode(pages);
                        } catch (IOException e) {
                            throw payload.damaged(e);
                        }
                        return pages;
                    });
        }
        return decoded;
    }

    @Override
    public ByteOrder order() {
        return order;
    }

    @Override
    public long weight() {
        return size;
    }

    /** Any number of bytes, in arrays that are made when first used and are too small to trouble the collector. */
    static final class Pages {
        private static final int SHIFT = 18;
        private static final int PAGE = 1 << SHIFT;

        private final long size;
        private final @Nullable ByteBuffer[] pages;

        Pages(long size) {
            this.size = size;
            this.pages = new ByteBuffer[Math.toIntExact((size + PAGE - 1) >>> SHIFT)];
        }

        private ByteBuffer page(long offset) {
            int index = (int) (offset >>> SHIFT);
            ByteBuffer page = pages[index];
            if (page == null) {
                page = ByteBuffer.allocate((int) Math.min(PAGE, size - ((long) index << SHIFT)));
                pages[index] = page.order(ByteOrder.LITTLE_ENDIAN);
            }
            return page;
        }

        private static int within(long offset) {
            return (int) offset & (PAGE - 1);
        }

        /** Stores an aligned little-endian element of 4 or 8 bytes. */
        void putElement(long offset, int width, long bits) {
            if (width == Long.BYTES) {
                page(offset).putLong(within(offset), bits);
            } else {
                page(offset).putInt(within(offset), (int) bits);
            }
        }

        /** Stores the stream's next bytes. */
        void fill(long offset, long length, InputStream from) throws IOException {
            for (long at = offset, end = offset + length; at < end; ) {
                int part = (int) Math.min(PAGE - within(at), end - at);
                if (from.readNBytes(page(at).array(), within(at), part) < part) {
                    throw new EOFException();
                }
                at += part;
            }
        }

        void read(long offset, ByteBuffer into) {
            Objects.checkFromIndexSize(offset, into.remaining(), size);
            for (long at = offset; into.hasRemaining(); ) {
                int part = Math.min(PAGE - within(at), into.remaining());
                into.put(page(at).array(), within(at), part);
                at += part;
            }
        }
    }
}
