package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.jadios.codec.compressor.Workspace;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.Workers;

/**
 * Compresses a block on several threads into the payload that {@link BloscReader} describes. A chunk's table comes
 * before its data, so each chunk must be held in memory whole. Chunks are therefore small, and each is one thread's
 * task. The output depends only on the data and the parameters, never on the number of threads.
 */
final class BloscWriter {
    private static final int CHUNK = 1 << 20;

    /** Smaller sub-blocks make selections cheaper; larger ones give a compressor more to learn from. */
    private static final int ELEMENTS_PER_SUB_BLOCK = 8192;

    private static final int LEAST_DEFAULT_SUB_BLOCK = 64 * 1024;
    private static final int LEAST_SUB_BLOCK = 1024;
    private static final int LARGEST_SUB_BLOCK = 2 << 20;

    /** ADIOS2's default and smallest {@code threshold}. */
    static final int LEAST_THRESHOLD = 128;

    private static final int MOST_THREADS =
            (int) Math.max(2, Math.min(64, MemoryBudget.CODEC_BUFFERS.bytes() / (4 * CHUNK)));

    private final long size;
    private final int elementSize;
    private final BloscEncoder settings;
    private final Consumer<ByteBuffer> out;
    private final int subBlockSize;
    private final int chunkSize;
    private final int[] storedSizes;

    private BloscWriter(long size, int elementSize, BloscEncoder settings, Consumer<ByteBuffer> out) {
        this.size = size;
        // A chunk's header has one byte for the element size, so larger elements are compressed as single bytes.
        this.elementSize = elementSize > 0xff ? 1 : elementSize;
        this.settings = settings;
        this.out = out;
        int asked = settings.blockSize() > 0
                ? Math.max(LEAST_SUB_BLOCK, settings.blockSize())
                : Math.max(LEAST_DEFAULT_SUB_BLOCK, ELEMENTS_PER_SUB_BLOCK * this.elementSize);
        int group = 8 * elementSize;
        this.subBlockSize = Math.max(1, Math.min(asked, LARGEST_SUB_BLOCK) / group) * group;
        this.chunkSize = Math.max(1, CHUNK / subBlockSize) * subBlockSize;
        this.storedSizes = new int[Math.toIntExact((size + chunkSize - 1) / chunkSize)];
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
            copy(plain, elementSize, out);
            return;
        }
        Workers asked = settings.threads() > 0 ? Workers.of(settings.threads(), 1) : workers;
        new BloscWriter(plain.size(), elementSize, settings, out)
                .compress(plain, asked.threads() > MOST_THREADS ? Workers.of(MOST_THREADS, 1) : asked);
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

    private static void copy(BlockSource plain, int elementSize, Consumer<ByteBuffer> out) {
        int piece = Math.max(1, BufferPool.PIECE / elementSize) * elementSize;
        try (Workspace work = Workspace.take()) {
            for (long at = 0; at < plain.size(); at += piece) {
                ByteBuffer bytes = work.stored.buffer((int) Math.min(piece, plain.size() - at));
                plain.read(at, bytes);
                out.accept(bytes.flip());
            }
        }
    }

    private void compress(BlockSource plain, Workers workers) {
        int chunks = storedSizes.length;
        out.accept(header(size, chunks));
        try (OrderedResults results = new OrderedResults(workers.threads() + 1, this::emit)) {
            if (plain.concurrent() || workers.threads() == 1 || chunks == 1) {
                workers.forEach(chunks, i -> results.run((int) i, work -> encode((int) i, plain, work)));
            } else {
                compressInBatches(plain, workers, results);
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
    private void compressInBatches(BlockSource plain, Workers workers, OrderedResults results) {
        int batchSize = (int) Math.min(size, (long) workers.threads() * chunkSize);
        ByteBuffer bytes = ByteBuffer.allocate(batchSize).order(ByteOrder.LITTLE_ENDIAN);
        for (long at = 0; at < size; at += batchSize) {
            int length = (int) Math.min(batchSize, size - at);
            for (int end = 0; end < length; ) {
                int start = end;
                end = Math.min(length, end + chunkSize);
                plain.read(at + start, bytes.limit(end).position(start));
            }
            BlockSource batch = new Batch(bytes, at, size);
            int first = (int) (at / chunkSize);
            workers.forEach((length - 1) / chunkSize + 1, i -> {
                int number = first + (int) i;
                results.run(number, work -> encode(number, batch, work));
            });
        }
    }

    private ByteBuffer encode(int number, BlockSource source, Workspace work) {
        long offset = (long) number * chunkSize;
        BloscChunkHeader header =
                BloscChunkHeader.toWrite(settings, elementSize, (int) Math.min(chunkSize, size - offset), subBlockSize);
        return new BloscChunkEncoder(settings, header, work).encode(source, offset, trailer(number));
    }

    private void emit(ByteBuffer chunk, int number) {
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
