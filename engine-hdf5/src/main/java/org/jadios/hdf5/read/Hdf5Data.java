package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.lib.NativeReader;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Filter;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.BufferPool;
import org.jadios.storage.DecodedChunk;
import org.jadios.storage.FilePool;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the elements of arrays from an HDF5 file, at the locations that the metadata gave, and verifies their
 * checksums.
 */
public final class Hdf5Data implements DataSource {
    /** Neighbouring blocks of a local array share chunks, so the last few are cached. */
    private static final int CACHED_CHUNKS = 8;

    private final StoragePath file;
    private final FilePool pool;

    private final RecentChunks<ChunkKey> cache = new RecentChunks<>(CACHED_CHUNKS);

    private @Nullable ElementHeap heap;

    private record ChunkKey(DataLayout location, long number) {}

    /** Reads the file through a pool, which closes with this. */
    public Hdf5Data(StoragePath file, FilePool pool) {
        this.file = file;
        this.pool = pool;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {

        StoredArray array = arrayOf(variable);
        checkNonce(array.checks());
        if (variable.chunks().grid() != null) {
            return chunk(array, chunk);
        }
        long first = Hdf5ChunkLocations.of(variable).blockOffsets()[(int) chunk] * array.deliveredSize();
        long chunkBytes = array.grid().size() * array.deliveredSize();
        return ordered(array.deliveredOrder(), (offset, into) -> {
            for (long at = first + offset; into.hasRemaining(); ) {
                int length = (int) Math.min(into.remaining(), chunkBytes - at % chunkBytes);
                cachedChunk(array, at / chunkBytes).read(at % chunkBytes, into.slice(into.position(), length));
                into.position(into.position() + length);
                at += length;
            }
        });
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        checkNonce(arrayOf(variable).checks());
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        return Set.copyOf(arrayOf(variable).filters());
    }

    @Override
    public long[] storedChunks(StoredVariable variable) {
        DataLayout location = arrayOf(variable).location();
        return location instanceof DataLayout.Chunked chunked
                ? chunked.numbers()
                : new long
                        [location instanceof DataLayout.Contiguous
                                        && arrayOf(variable).elements() > 0
                                ? 1
                                : 0];
    }

    @Override
    public synchronized ElementHeap heapOf(StoredVariable variable) {
        if (heap == null) {
            heap = new Hdf5File(pool, file).heap();
        }
        return heap;
    }

    @Override
    public ChunkLocations readLocations(RankMessage.In message) {
        return Hdf5ChunkLocations.readFrom(message);
    }

    private static StoredArray arrayOf(StoredVariable variable) {
        return Hdf5ChunkLocations.of(variable).array();
    }

    private void checkNonce(StoredArray.Checks checks) {
        if (checks.nonceAt() != -1) {
            ByteBuffer nonce = ElementArray.littleEndian(new byte[Long.BYTES]);
            if (pool.readUpTo(file, checks.nonceAt(), nonce) < Long.BYTES || nonce.getLong(0) != checks.nonce()) {
                throw new AdiosException(file + " was overwritten while it was being read");
            }
        }
    }

    private StoredBytes cachedChunk(StoredArray array, long number) {
        ChunkKey key = new ChunkKey(array.location(), number);
        StoredBytes cached = cache.find(key);
        if (cached != null) {
            return cached;
        }
        StoredBytes bytes = chunk(array, number);
        return bytes.weight() > 0 ? cache.add(key, bytes) : bytes;
    }

    private StoredBytes chunk(StoredArray array, long number) {
        StoredBytes stored = storedChunk(array, number);
        NumberWidening conversion = array.conversion();
        return conversion == null ? stored : new WidenedBytes(stored, conversion);
    }

    private StoredBytes storedChunk(StoredArray array, long number) {
        long[] checksums = array.checks().checksums();
        long size = array.grid().size() * array.size();
        if (array.location() instanceof DataLayout.Contiguous run) {
            return new FileBytes(pool, file, run.offset(), size, array.checks(), array.order());
        }
        if (array.location() instanceof DataLayout.Unwritten unwritten) {
            return filled(unwritten.fill(), array.order());
        }
        if (!(array.location() instanceof DataLayout.Chunked chunked)) {
            return DecodedChunk.ofArray(size, array.order(), () -> {
                byte[] bytes = NativeReader.read(file, array.path(), array.size(), array.grid(), number);
                // The library opens the file by its name, for each call.
                pool.checkAnchor();
                return bytes;
            });
        }
        int index = Arrays.binarySearch(chunked.numbers(), number);
        if (index < 0) {
            return filled(chunked.fill(), array.order());
        }
        long offset = chunked.places()[3 * index];
        long stored = chunked.places()[3 * index + 1];
        if (chunked.filters().isEmpty() && checksums == null && stored == size) {
            return new FileBytes(pool, file, offset, size, StoredArray.Checks.NONE, array.order());
        }
        return DecodedChunk.ofArray(size, array.order(), () -> {
            checkInside(offset, stored);
            byte[] bytes = new byte[DecodedChunk.checkedSize(stored)];
            pool.read(file, offset, ByteBuffer.wrap(bytes));
            try {
                bytes = Filter.decode(chunked.filters(), chunked.places()[3 * index + 2], bytes, (int) size);
            } catch (DamagedException e) {
                throw Failures.within("the chunk at offset " + offset + " of " + file + " is damaged", e);
            }
            if (checksums != null
                    && Integer.toUnsignedLong(Hdf5Checksums.crc(ByteBuffer.wrap(bytes))) != checksums[index]) {
                throw Hdf5Checksums.mismatch("the chunk at offset " + offset, file);
            }
            return bytes;
        });
    }

    private static StoredBytes filled(byte[] element, ByteOrder order) {
        return ordered(order, (offset, into) -> {
            if (element.length == 1 && element[0] == 0) {
                Hdf5Checksums.zero(into);
                into.position(into.limit());
            }
            for (long at = offset; into.hasRemaining(); at++) {
                into.put(element[(int) (at % element.length)]);
            }
        });
    }

    private static StoredBytes ordered(ByteOrder order, StoredBytes bytes) {
        return new StoredBytes() {
            @Override
            public void read(long offset, ByteBuffer into) {
                bytes.read(offset, into);
            }

            @Override
            public ByteOrder order() {
                return order;
            }
        };
    }

    /** Returns all of a small dataset, such as a value or a block table, in its byte order. */
    ByteBuffer readAll(StoredArray array) {
        int size = array.deliveredSize();
        if (array.location() instanceof DataLayout.Contiguous run) {
            checkInside(run.offset(), array.bytes());
        }
        ByteBuffer all = ByteBuffer.allocate(DecodedChunk.checkedSize(Math.multiplyExact(array.elements(), size)));
        ChunkGrid grid = array.grid();
        long[] strides = BoxWalk.strides(array.extents());
        for (long number = 0, done = 0; done < all.capacity(); number++) {
            Box box = grid.box(number);
            StoredBytes chunk = chunk(array, number);
            long first = IntStream.range(0, box.ndim())
                    .mapToLong(d -> box.start(d) * strides[d])
                    .sum();
            new BoxWalk(box.count(), 0, BoxWalk.strides(grid.chunkShape()), first, strides)
                    .forEach(
                            0,
                            box.elementCount(),
                            (from, to, length) -> chunk.read(from * size, all.slice((int) to * size, length * size)));
            done += box.elementCount() * size;
        }
        return all.order(array.deliveredOrder());
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {

        StoredArray array = arrayOf(variable);
        if (array.location() instanceof DataLayout.Contiguous run) {
            checkInside(
                    run.offset(),
                    variable.chunks().grid() != null
                            ? array.bytes()
                            : Hdf5ChunkLocations.of(variable).blockOffsets()[(int) chunk + 1] * array.size());
        }
    }

    /** Reads all of an array that has checksums, and fails unless they match. */
    void verify(StoredVariable variable) {
        if (!(variable.content() instanceof StoredVariable.Chunks chunks) || !chunks.checked()) {
            return;
        }
        StoredArray array = arrayOf(variable);
        long chunkBytes = array.grid().size() * array.size();
        ByteBuffer piece = BufferPool.take();
        try {
            for (long number : storedChunks(variable)) {
                StoredBytes chunk = storedChunk(array, number);
                for (long at = 0; at < chunkBytes; at += BufferPool.PIECE) {
                    chunk.read(at, piece.clear().limit((int) Math.min(BufferPool.PIECE, chunkBytes - at)));
                }
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    /** Fails unless the file holds all of an array's bytes. */
    void checkWhole(StoredVariable variable) {
        if (variable.content() instanceof StoredVariable.Chunks chunks
                && chunks.locations() instanceof Hdf5ChunkLocations) {
            StoredArray array = arrayOf(variable);
            if (array.location() instanceof DataLayout.Contiguous run) {
                checkInside(run.offset(), array.bytes());
                if (array.checks().checksumsAt() != -1) {
                    checkInside(array.checks().checksumsAt(), Hdf5Checksums.pages(array.bytes()) * Integer.BYTES);
                }
            } else if (array.location() instanceof DataLayout.Chunked chunked) {
                for (int i = 0; i < chunked.places().length; i += 3) {
                    checkInside(chunked.places()[i], chunked.places()[i + 1]);
                }
            }
        }
    }

    private void checkInside(long offset, long length) {
        long size = pool.size(file);
        if (offset < 0 || length < 0 || length > size - offset) {
            throw new DamagedException(
                    "%s has %s bytes, but %s are needed at offset %s".formatted(file, size, length, offset));
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
