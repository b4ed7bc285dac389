package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jadios.UnsupportedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;

/**
 * Reads any range of a block that the {@code blosc} operator compressed, by finding the chunks that hold it. After the
 * common header, the payload is:
 *
 * <pre>
 * offset  size  field
 *      4     8  plain bytes
 *     12     3  the Blosc library's version, which a reader does not need
 *     15     4  0; any other value means that one bare chunk starts here
 *     19     4  the number of chunks, or 0 if the plain bytes follow
 *     23        the chunks, back to back
 * </pre>
 *
 * Before ADIOS2 2.8 the payload began at offset 15.
 */
final class BloscReader implements StoredBytes {
    static final int HEADER = 23;

    private static final int FRAMING = 15;
    private static final int MOST_UNINDEXED_CHUNKS = 65_536;
    private static final int CHUNK_WEIGHT = 256;

    private final Payload payload;
    private final ByteOrder order;
    private final long[] storedStarts;
    private final long[] plainStarts;
    private final AtomicReferenceArray<BloscChunk> chunks;
    private final BloscChunkHeader first;

    private BloscReader(
            Payload payload, ByteOrder order, long[] storedStarts, long[] plainStarts, List<BloscChunk> known) {
        this.payload = payload;
        this.order = order;
        this.storedStarts = storedStarts;
        this.plainStarts = plainStarts;
        this.chunks = new AtomicReferenceArray<>(storedStarts.length - 1);
        this.first = known.get(0).header();
        for (int i = 0; i < known.size(); i++) {
            chunks.set(i, checked(i, known.get(i)));
        }
    }

    static StoredBytes open(Payload payload, BlockDescription block) {
        ByteBuffer header = payload.fetch(0, HEADER).order(block.order());
        payload.requireSize(header.getLong(4), block.plainSize());
        return open(payload.from(FRAMING), header.position(FRAMING), block);
    }

    static StoredBytes openHeaderless(Payload payload, BlockDescription block) {
        return open(payload, payload.fetch(0, HEADER - FRAMING).order(block.order()), block);
    }

    private static StoredBytes open(Payload framed, ByteBuffer framing, BlockDescription block) {
        long size = block.plainSize();
        if (framing.getInt() != 0) {
            return walk(framed, size, block.order());
        }
        int count = framing.getInt();
        Payload body = framed.from(HEADER - FRAMING);
        if (count == 0) {
            return body.asPlain(size, block.order());
        }
        long[] storedStarts = BloscChunkIndex.read(body, count);
        if (storedStarts == null) {
            return walk(body, size, block.order());
        }
        BloscChunk first = new BloscChunk(body);
        long[] plainStarts = new long[count + 1];
        for (int i = 0; i < count; i++) {
            plainStarts[i] = (long) i * first.header().plainSize();
        }
        plainStarts[count] = size;
        if (plainStarts[count - 1] >= size || size - plainStarts[count - 1] > plainStarts[1]) {
            throw body.damaged("its " + count + " chunks cannot hold the block's " + size + " bytes");
        }
        return new BloscReader(body, block.order(), storedStarts, plainStarts, List.of(first));
    }

    private static StoredBytes walk(Payload body, long size, ByteOrder order) {
        List<BloscChunk> chunks = new ArrayList<>();
        long at = 0;
        do {
            if (chunks.size() == MOST_UNINDEXED_CHUNKS) {
                throw new UnsupportedException("The blosc block passes the limit of " + chunks.size() + " chunks");
            }
            BloscChunk chunk = new BloscChunk(body.from(at));
            chunks.add(chunk);
            at += chunk.header().storedSize();
        } while (at < body.size());
        long[] storedStarts = new long[chunks.size() + 1];
        long[] plainStarts = new long[chunks.size() + 1];
        for (int i = 0; i < chunks.size(); i++) {
            storedStarts[i + 1] = storedStarts[i] + chunks.get(i).header().storedSize();
            plainStarts[i + 1] = plainStarts[i] + chunks.get(i).header().plainSize();
        }
        body.requireSize(plainStarts[chunks.size()], size);
        return new BloscReader(body, order, storedStarts, plainStarts, chunks);
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        long end = Objects.checkFromIndexSize(offset, into.remaining(), size()) + into.remaining();
        int found = Arrays.binarySearch(plainStarts, offset);
        for (int i = found < 0 ? -found - 2 : found; into.hasRemaining(); i++) {
            long base = plainStarts[i];
            chunk(i).read((int) Math.max(0, offset - base), (int) (Math.min(end, plainStarts[i + 1]) - base), into);
        }
    }

    private BloscChunk chunk(int index) {
        BloscChunk chunk = chunks.get(index);
        if (chunk == null) {
            chunk = checked(index, new BloscChunk(payload.from(storedStarts[index])));
            chunks.set(index, chunk);
        }
        return chunk;
    }

    private BloscChunk checked(int index, BloscChunk chunk) {
        if (chunk.header().storedSize() != storedStarts[index + 1] - storedStarts[index]
                || chunk.header().plainSize() != plainStarts[index + 1] - plainStarts[index]) {
            throw payload.damaged("chunk " + index + " differs from its entry in the index");
        }
        return chunk;
    }

    private long size() {
        return plainStarts[plainStarts.length - 1];
    }

    @Override
    public int readAlignment() {
        return first.subBlocks() == 0 ? 1 : first.subBlockSize();
    }

    @Override
    public ByteOrder order() {
        return order;
    }

    @Override
    public long weight() {
        long perChunk =
                CHUNK_WEIGHT + 8L * first.subBlocks() + (readAlignment() > BloscChunk.LARGE ? readAlignment() : 0);
        return perChunk * chunks.length();
    }
}
