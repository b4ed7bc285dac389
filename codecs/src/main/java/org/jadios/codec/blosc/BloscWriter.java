package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jadios.codec.compressor.OrderedResults;
import org.jadios.codec.compressor.Workspace;
import org.jadios.codec.plain.NullCodec;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a block on several threads into the payload that {@link BloscReader} describes. A chunk's table comes
 * before its data, so each chunk must be held in memory whole. Chunks are therefore small, and each is one thread's
 * task. The output depends only on the data and the parameters, never on the number of threads.
 */
final class BloscWriter implements LongConsumer, OrderedResults.Tasks {
    private static final int CHUNK = 1 << 20;

    /** Smaller sub-blocks make selections cheaper; larger ones give a compressor more to learn from. */
    private static final int ELEMENTS_PER_SUB_BLOCK = 8192;

    private static final int LEAST_DEFAULT_SUB_BLOCK = 64 * 1024;
    private static final int LEAST_SUB_BLOCK = 1024;
    private static final int LARGEST_SUB_BLOCK = 2 << 20;

    /** ADIOS2's default and smallest {@code threshold}. */
    static final int LEAST_THRESHOLD = 128;

    private final long size;
    private final int elementSize;
    private final BloscEncoder settings;
    private final Consumer<ByteBuffer> out;
    private final int subBlockSize;
    private final int chunkSize;
    private final int[] storedSizes;
    private final Workers workers;
    private final OrderedResults results;

    // What the workers compress at present, and its first chunk.
    private BlockSource source;
    private int firstChunk;

    private BloscWriter(
            BlockSource plain, int elementSize, BloscEncoder settings, Workers workers, Consumer<ByteBuffer> out) {
        this.source = plain;
        this.size = plain.size();
        this.elementSize = elementSize;
        this.settings = settings;
        this.workers = workers;
        this.out = out;
        this.subBlockSize = subBlockSize(settings, elementSize);
        this.chunkSize = Math.max(1, CHUNK / subBlockSize) * subBlockSize;
        this.storedSizes = new int[Math.toIntExact((size + chunkSize - 1) / chunkSize)];
        this.results = new OrderedResults(workers.threads() + 1, this);
    }

    private static int subBlockSize(BloscEncoder settings, int elementSize) {
        int asked = settings.blockSize() > 0
                ? Math.max(LEAST_SUB_BLOCK, settings.blockSize())
                : Math.max(LEAST_DEFAULT_SUB_BLOCK, ELEMENTS_PER_SUB_BLOCK * inHeader(elementSize));
        int group = 8 * elementSize;
        return Math.max(1, Math.min(asked, LARGEST_SUB_BLOCK) / group) * group;
    }

    /** A chunk's header has one byte for the element size, so larger elements are compressed as single bytes. */
    private static int inHeader(int elementSize) {
        return elementSize > 0xff ? 1 : elementSize;
    }

    /** Returns an HDF5 chunk as one Blosc chunk, or null if that is no smaller. */
    static byte @Nullable [] encodeChunk(byte[] plain, int elementSize, BloscEncoder settings) {
        if (settings.level() == 0 || plain.length < LEAST_THRESHOLD) {
            return null;
        }
        BloscChunkHeader header = BloscChunkHeader.toWrite(
                settings, inHeader(elementSize), plain.length, subBlockSize(settings, elementSize));
        try (Workspace work = Workspace.take()) {
            ByteBuffer chunk = new BloscChunkEncoder(settings, header, work)
                    .encode(new Batch(ByteBuffer.wrap(plain), 0, plain.length), 0, 0);
            if (chunk.remaining() >= plain.length) {
                return null;
            }
            byte[] stored = new byte[chunk.remaining()];
            chunk.get(stored);
            return stored;
        }
    }

    /**
     * Reads all of a block and gives its whole payload to {@code out}: in order and one call at a time, but on any
     * thread, and in buffers that are reused when the call returns. Holds about a megabyte per thread.
     *
     * @param workers used unless the operation names its own number of threads
     */
    static void write(
            BlockSource plain, int elementSize, BloscEncoder settings, Workers workers, Consumer<ByteBuffer> out) {
        if (settings.level() == 0 || plain.size() < Math.max(LEAST_THRESHOLD, settings.threshold())) {
            out.accept(header(plain.size(), 0));
            NullCodec.copy(plain, elementSize, out);
            return;
        }
        Workers asked = settings.threads() > 0 ? Workers.of(settings.threads(), 1) : workers;
        new BloscWriter(plain, elementSize, settings, Workspace.limit(asked), out).compressAll();
    }

    private static ByteBuffer header(long size, int chunks) {
        return ByteBuffer.allocate(BloscReader.HEADER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {0, 1, 0, 0})
                .putLong(size)
                .put(new byte[] {2, 0, 0})
                .putInt(0)
                .putInt(chunks)
                .flip();
    }

    private void compressAll() {
        int chunks = storedSizes.length;
        out.accept(header(size, chunks));
        try (results) {
            if (source.concurrent() || workers.threads() == 1 || chunks == 1) {
                workers.forEach(chunks, this);
            } else {
                compressInBatches(source);
            }
        }
        if (BloscChunkIndex.size(chunks) > 0) {
            out.accept(BloscChunkIndex.encode(storedSizes));
        }
    }

    /**
     * For a source that only this thread may read: reads one chunk per worker, has the workers compress them, and
     * repeats.
     */
    private void compressInBatches(BlockSource plain) {
        int batchSize = (int) Math.min(size, (long) workers.threads() * chunkSize);
        ByteBuffer bytes = ByteBuffer.allocate(batchSize).order(ByteOrder.LITTLE_ENDIAN);
        for (long at = 0; at < size; at += batchSize) {
            int length = (int) Math.min(batchSize, size - at);
            for (int end = 0; end < length; ) {
                int start = end;
                end = Math.min(length, end + chunkSize);
                plain.read(at + start, bytes.limit(end).position(start));
            }
            source = new Batch(bytes, at, size);
            firstChunk = (int) (at / chunkSize);
            workers.forEach((length - 1) / chunkSize + 1, this);
        }
    }

    @Override
    public void accept(long task) {
        results.run(firstChunk + (int) task);
    }

    @Override
    public ByteBuffer compress(int number, Workspace work) {
        long offset = (long) number * chunkSize;
        BloscChunkHeader header = BloscChunkHeader.toWrite(
                settings, inHeader(elementSize), (int) Math.min(chunkSize, size - offset), subBlockSize);
        return new BloscChunkEncoder(settings, header, work).encode(source, offset, trailer(number));
    }

    @Override
    public void emit(int number, ByteBuffer chunk) {
        storedSizes[number] = chunk.remaining() + trailer(number);
        out.accept(chunk);
    }

    private int trailer(int number) {
        return number == storedSizes.length - 1 ? BloscChunkIndex.size(storedSizes.length) : 0;
    }

    /** The part of a block that starts at {@code first}, in memory. */
    private record Batch(ByteBuffer bytes, long first, long size) implements BlockSource {
        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            into.put(into.position(), bytes, (int) (offset - first), into.remaining())
                    .position(into.limit());
        }
    }
}
