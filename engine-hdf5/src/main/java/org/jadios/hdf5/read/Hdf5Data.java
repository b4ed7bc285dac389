package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.BufferPool;
import org.jadios.storage.DecodedChunk;
import org.jadios.storage.FilePool;
import org.jadios.storage.FileStatus;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the elements of arrays from an HDF5 file, at the locations that the metadata gave, and verifies their
 * checksums.
 */
public final class Hdf5Data implements DataSource {
    /** The limit that matters is the cache's own on bytes. */
    private static final int CACHED_CHUNKS = 4096;

    private final StoragePath file;
    private final FilePool pool;
    private final @Nullable Settings settings;
    private final WholeFile littleEndian;
    private final WholeFile bigEndian;
    private @Nullable RecentChunks<RowMajorBytes.Key> cache;
    private @Nullable OnDemandArrays onDemand;

    /** Reads the file through a pool, which closes with this. The settings say where linked files may lie. */
    public Hdf5Data(StoragePath file, FilePool pool, @Nullable Settings settings) {
        this.file = file;
        this.pool = pool;
        this.settings = settings;
        littleEndian = new WholeFile(pool, file, ByteOrder.LITTLE_ENDIAN);
        bigEndian = new WholeFile(pool, file, ByteOrder.BIG_ENDIAN);
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {
        StoredArray array = arrayOf(variable);
        if (variable.chunks().grid() != null) {
            return chunk(array, chunk);
        }
        return widened(
                array, rowMajor(array, Hdf5ChunkLocations.of(variable).blockOffsets()[(int) chunk] * array.size()));
    }

    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        StoredArray array = arrayOf(variable);
        StoredArray.Checks checks = array.checks();
        if (array.conversion() != null
                || checks.checksums() != null
                || !array.route().isEmpty()) {
            return false;
        }
        boolean local = variable.chunks().grid() == null;
        long position = -1;
        if (array.location() instanceof DataLayout.Contiguous run && run.offset() >= 0) {
            // Pages count from the start of the dataset, and the core would count them from that of a local block.
            position = !local
                    ? run.offset()
                    : checks.hasChecksums()
                            ? -1
                            : run.offset() + Hdf5ChunkLocations.of(variable).blockOffsets()[(int) chunk] * array.size();
        } else if (!local && array.isChunked() && array.filters().isEmpty()) {
            DataLayout.Chunked chunked = chunksAround(array, chunk);
            int index = Arrays.binarySearch(chunked.numbers(), chunk);
            position = index >= 0 && chunked.places()[3 * index + 1] == size ? chunked.places()[3 * index] : -1;
        }
        if (position < 0 || checks.checksumsAt() < -1 || (position | size | (checks.checksumsAt() + 1)) >>> 61 != 0) {
            return false;
        }
        into.set(array.order().equals(ByteOrder.BIG_ENDIAN) ? bigEndian : littleEndian, position);
        if (checks.checksumsAt() != -1) {
            checkNonce(checks);
            into.setChecksums(Hdf5Checksums.OF_PAGES, checks.checksumsAt(), 0);
        }
        return true;
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        StoredArray array = arrayOf(variable);
        checkNonce(array.checks());
        if (array.checks().header() != -1 && !hasSameHeader(array)) {
            throw new AdiosException(pathOf(array) + " was overwritten while it was being read");
        }
    }

    private boolean hasSameHeader(StoredArray array) {
        try {
            Hdf5Dataset now = fileOf(array).object(array.checks().header()).dataset();
            return now.storageDigest() == array.checks().storageDigest();
        } catch (DamagedException | UnsupportedException e) {
            // It could be decoded when the variable was listed.
            return false;
        }
    }

    @Override
    public long version(StoredVariable variable) {
        StoredArray.Checks checks = arrayOf(variable).checks();
        if (checks.nonceAt() != -1 || checks.checksums() != null) {
            return 0;
        }
        FileStatus status = file.status();
        if (status == null || pool.replaced(file)) {
            throw new AdiosException(file + " was overwritten while it was being read");
        }
        return status.versionDigest();
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        return Set.copyOf(arrayOf(variable).filters());
    }

    @Override
    public long[] storedChunks(StoredVariable variable) {
        StoredArray array = arrayOf(variable);
        if (array.location() instanceof DataLayout.OnDemand later && !later.isVirtual()) {
            return onDemand().index(array, later).find(0, Long.MAX_VALUE).numbers();
        }
        return array.location() instanceof DataLayout.Chunked chunked
                ? chunked.numbers()
                : new long[array.location() instanceof DataLayout.Contiguous && array.elements() > 0 ? 1 : 0];
    }

    @Override
    public ElementHeap heapOf(StoredVariable variable) {
        StoredArray array = arrayOf(variable);
        return array.location() instanceof DataLayout.OnDemand later && later.isVirtual()
                ? virtual(array).heap()
                : fileOf(array).heap();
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

    private synchronized OnDemandArrays onDemand() {
        if (onDemand == null) {
            onDemand = new OnDemandArrays(this, pool, file, settings);
        }
        return onDemand;
    }

    /** Returns the file that holds an array, which an external link may have led to. */
    Hdf5File fileOf(StoredArray array) {
        return onDemand().file(array.route());
    }

    private StoragePath pathOf(StoredArray array) {
        return array.route().isEmpty() ? file : fileOf(array).path();
    }

    VirtualArray virtual(StoredArray array) {
        return onDemand().virtual(array, (DataLayout.OnDemand) array.location());
    }

    /** Returns an array's stored bytes in row-major order, from one of them on. */
    synchronized StoredBytes rowMajor(StoredArray array, long first) {
        if (cache == null) {
            cache = new RecentChunks<>(CACHED_CHUNKS);
        }
        return new RowMajorBytes(this, cache, array, first);
    }

    private StoredBytes chunk(StoredArray array, long number) {
        return widened(array, storedChunk(array, number));
    }

    private static StoredBytes widened(StoredArray array, StoredBytes stored) {
        NumberWidening conversion = array.conversion();
        return conversion == null ? stored : new WidenedBytes(stored, conversion);
    }

    StoredBytes storedChunk(StoredArray array, long number) {
        DataLayout location = array.location();
        if (location instanceof DataLayout.Contiguous run) {
            if (array.checks().checksumsAt() != -1) {
                // Another run's bytes would come with their own checksums.
                checkNonce(array.checks());
            }
            return new FileBytes(pool, pathOf(array), run.offset(), array.bytes(), array.checks(), array.order());
        } else if (location instanceof DataLayout.Unwritten unwritten) {
            return new FillBytes(unwritten.fill(), array.order());
        } else if (location instanceof DataLayout.External external) {
            return new ExternalBytes(pool, fileOf(array), external.segments(), array.order());
        } else if (location instanceof DataLayout.OnDemand later && later.isVirtual()) {
            return virtual(array).chunk(number);
        }
        DataLayout.Chunked chunked = chunksAround(array, number);
        int index = Arrays.binarySearch(chunked.numbers(), number);
        if (index < 0) {
            return new FillBytes(chunked.fill(), array.order());
        }
        long size = array.grid().size() * array.size();
        if (chunked.filters().isEmpty()
                && array.checks().checksums() == null
                && chunked.places()[3 * index + 1] == size) {
            return new FileBytes(
                    pool, pathOf(array), chunked.places()[3 * index], size, StoredArray.Checks.NONE, array.order());
        }
        return new FilteredChunk(pool, pathOf(array), chunked, index, size, array.checks()).open(array.order());
    }

    /** Returns stored chunks of a chunked array, among which is the one with the given number if that is stored. */
    private DataLayout.Chunked chunksAround(StoredArray array, long number) {
        return array.location() instanceof DataLayout.OnDemand later
                ? onDemand().index(array, later).find(number, number + 1)
                : (DataLayout.Chunked) array.location();
    }

    /** Returns all of a small dataset, such as a value or a block table, in its byte order. */
    ByteBuffer readAll(StoredArray array) {
        int size = array.deliveredSize();
        if (array.location() instanceof DataLayout.Contiguous run) {
            checkInside(pool, pathOf(array), run.offset(), array.bytes());
        }
        ByteBuffer all = ByteBuffer.allocate(DecodedChunk.checkedSize(Math.multiplyExact(array.elements(), size)));
        if (array.location() instanceof DataLayout.Contiguous || array.elements() == 1) {
            chunk(array, 0).read(0, all);
        } else {
            widened(array, new RowMajorBytes(this, new RecentChunks<>(CACHED_CHUNKS), array, 0))
                    .read(0, all);
        }
        return all.flip().order(array.deliveredOrder());
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {

        StoredArray array = arrayOf(variable);
        if (array.location() instanceof DataLayout.Contiguous run) {
            checkInside(
                    pool,
                    pathOf(array),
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
                checkInside(pool, pathOf(array), run.offset(), array.bytes());
                if (array.checks().checksumsAt() != -1) {
                    checkInside(
                            pool,
                            pathOf(array),
                            array.checks().checksumsAt(),
                            Hdf5Checksums.pages(array.bytes()) * Integer.BYTES);
                }
            }
            DataLayout location = array.location() instanceof DataLayout.OnDemand later && !later.isVirtual()
                    ? onDemand().index(array, later).find(0, Long.MAX_VALUE)
                    : array.location();
            if (location instanceof DataLayout.Chunked chunked) {
                for (int i = 0; i < chunked.places().length; i += 3) {
                    checkInside(pool, pathOf(array), chunked.places()[i], chunked.places()[i + 1]);
                }
            }
        }
    }

    static void checkInside(FilePool pool, StoragePath file, long offset, long length) {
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
