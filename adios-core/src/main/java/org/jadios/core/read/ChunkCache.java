package org.jadios.core.read;

import java.util.Set;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Opens chunks in this rank's own files, and keeps those that were used last, with their tables or decoded bytes.
 * Thread-safe.
 */
final class ChunkCache implements ChunkSource, AutoCloseable {

    private final DataSource data;
    private final @Nullable LateWrites late;
    private final RecentChunks<Key> chunks;
    private final @Nullable ChunksInUse<Key> inUse;

    /** Has its own equals and hashCode, because the generated ones are linked at first use, which would slow the first get. */
    private record Key(String variable, long step, long chunk) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && step == key.step && chunk == key.chunk && variable.equals(key.variable);
        }

        @Override
        public int hashCode() {
            return (variable.hashCode() * 8191 + Long.hashCode(step)) * 8191 + Long.hashCode(chunk);
        }
    }

    ChunkCache(DataSource data) {
        this(data, null);
    }

    /** For a stream, whose reads wait for the bytes of a writer on another host. */
    ChunkCache(DataSource data, @Nullable LateWrites late) {
        this(data, late, new RecentChunks<>(), null);
    }

    private ChunkCache(
            DataSource data, @Nullable LateWrites late, RecentChunks<Key> chunks, @Nullable ChunksInUse<Key> inUse) {
        this.late = late;
        this.data = data;
        this.chunks = chunks;
        this.inUse = inUse;
    }

    /** Returns a view, which is not to be closed, that also keeps the chunks of its last uses whatever their size. */
    ChunkCache keeping(int uses) {
        return new ChunkCache(data, late, chunks, new ChunksInUse<>(uses));
    }

    @Override
    public StoredBytes open(StoredVariable variable, long step, long chunk) {
        return open(variable, step, chunk, false);
    }

    @Override
    public StoredBytes openWhole(StoredVariable variable, long step, long chunk) {
        return open(variable, step, chunk, true);
    }

    @SuppressWarnings("ReferenceEquality")
    private StoredBytes open(StoredVariable variable, long step, long chunk, boolean whole) {
        if (variable.content() instanceof StoredVariable.Chunks stored
                && !stored.compressed()
                && stored.grid() == null) {
            // An uncompressed block has no tables or decoded bytes to keep.
            return openStored(variable, chunk);
        }
        Key key = new Key(variable.spec().name(), step, chunk);
        StoredBytes bytes = chunks.find(key);
        if (bytes == null && inUse != null) {
            bytes = inUse.find(key);
        }
        if (bytes == null) {
            StoredBytes opened = openStored(variable, chunk);
            StoredBytes passing = whole ? opened.forOneRead() : opened;
            if (passing != opened) {
                // Keeping thousands of decoded chunks would cost the collector more than decoding them did.
                return passing;
            }
            bytes = chunks.add(key, opened);
        }
        if (inUse != null) {
            inUse.add(key, bytes);
        }
        return bytes;
    }

    /** Bytes that may be late are read through an opened chunk, which waits for them. */
    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        return (late == null || !late.areExpected()) && data.locate(variable, chunk, size, into);
    }

    private StoredBytes openStored(StoredVariable variable, long chunk) {
        return late != null && late.areExpected()
                ? late.awaitChunk(() -> data.open(variable, chunk))
                : data.open(variable, chunk);
    }

    long version(StoredVariable variable) {
        return data.version(variable);
    }

    Set<String> operators(StoredVariable variable) {
        return late != null ? late.await(() -> data.operators(variable)) : data.operators(variable);
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        if (late != null && late.areExpected()) {
            late.awaitCheck(() -> data.checkStored(variable, chunk));
        } else {
            data.checkStored(variable, chunk);
        }
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        if (late != null) {
            late.awaitCheck(() -> data.checkUnchanged(variable));
        } else {
            data.checkUnchanged(variable);
        }
    }

    @Override
    public synchronized void close() {
        chunks.clear();
        data.close();
    }

    ElementHeap heapOf(StoredVariable variable) {
        return data.heapOf(variable);
    }
}
