package org.jadios.core.read;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/**
 * Opens chunks in this rank's own files, and keeps those that were used last, with their tables or decoded bytes.
 * Thread-safe.
 */
final class ChunkCache implements ChunkSource, AutoCloseable {
    private static final int MOST_CHUNKS = 256;
    private static final long MOST_BYTES = Math.min(256L << 20, MemoryBudget.CHUNK_CACHE.bytes());

    private final DataSource data;
    private final Map<Key, Entry> chunks = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    private record Key(String variable, long step, long chunk) {}

    private record Entry(StoredBytes bytes, long weight) {}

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
        synchronized (this) {
            Entry entry = chunks.get(key);
            if (entry != null) {
                return entry.bytes;
            }
        }
        StoredBytes bytes = data.open(variable, chunk);
        keep(key, new Entry(bytes, bytes.weight()));
        return bytes;
    }

    /**
     * Adds a chunk and evicts the oldest. The newest always stays, so a large block that is read piece by piece is
     * decoded once.
     */
    private synchronized void keep(Key key, Entry entry) {
        Entry replaced = chunks.put(key, entry);
        weight += entry.weight - (replaced == null ? 0 : replaced.weight);
        Iterator<Entry> oldestFirst = chunks.values().iterator();
        while (chunks.size() > 1 && (chunks.size() > MOST_CHUNKS || weight > MOST_BYTES)) {
            weight -= oldestFirst.next().weight;
            oldestFirst.remove();
        }
    }

    Set<String> operators(StoredVariable variable) {
        return data.operators(variable);
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        data.checkStored(variable, chunk);
    }

    @Override
    public synchronized void close() {
        chunks.clear();
        data.close();
    }
}
