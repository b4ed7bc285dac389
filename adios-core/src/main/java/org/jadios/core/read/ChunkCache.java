package org.jadios.core.read;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/** This rank's own access to array data, which keeps the chunks that were used last, with their tables. Thread-safe. */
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
            // A plain block has nothing worth keeping.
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

    /** The newest chunk always stays, so that a large block that is read piece by piece is decoded once. */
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
