package org.jadios.core.read;

import java.util.Set;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.StoredBytes;

/**
 * Opens chunks in this rank's own files, and keeps those that were used last, with their tables or decoded bytes.
 * Thread-safe.
 */
final class ChunkCache implements ChunkSource, AutoCloseable {
    private static final int MOST_CHUNKS = 256;

    private final DataSource data;
    private final RecentChunks<Key> chunks = new RecentChunks<>(MOST_CHUNKS);

    private record Key(String variable, long step, long chunk) {}

    ChunkCache(DataSource data) {
        this.data = data;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long step, long chunk) {
        if (variable.content() instanceof StoredVariable.Chunks stored
                && !stored.compressed()
                && stored.grid() == null) {
            // An uncompressed block has no tables or decoded bytes to keep.
            return data.open(variable, chunk);
        }
        Key key = new Key(variable.spec().name(), step, chunk);
        StoredBytes cached = chunks.find(key);
        return cached != null ? cached : chunks.add(key, data.open(variable, chunk));
    }

    Set<String> operators(StoredVariable variable) {
        return data.operators(variable);
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        data.checkStored(variable, chunk);
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        data.checkUnchanged(variable);
    }

    @Override
    public synchronized void close() {
        chunks.clear();
        data.close();
    }
}
