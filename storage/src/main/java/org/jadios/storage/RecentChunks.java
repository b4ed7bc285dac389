package org.jadios.storage;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cache of the chunks that a reader used last, so that it does not decode them again. It drops the least recently used
 * ones when it holds too many or too much memory. The newest always stays, so that a chunk larger than the cache is
 * decoded once when it is read piece by piece. Thread-safe.
 *
 * @param <K> what identifies a chunk
 */
public final class RecentChunks<K> {
    private static final long MOST_BYTES = Math.min(256L << 20, MemoryBudget.CHUNK_CACHE.bytes());

    /** What a chunk is taken to hold at least, for its objects and its batch of checksums. */
    private static final int LEAST_WEIGHT = 4096;

    private final int mostChunks;
    private final Map<K, Entry> chunks = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    private record Entry(StoredBytes bytes, long weight) {}

    /** Creates an empty cache that is bounded by bytes alone. */
    public RecentChunks() {
        this(Integer.MAX_VALUE);
    }

    /** Creates an empty cache for at most the given number of chunks. */
    public RecentChunks(int mostChunks) {
        this.mostChunks = mostChunks;
    }

    /** Returns a cached chunk, or null. */
    public synchronized @Nullable StoredBytes find(K key) {
        Entry entry = chunks.get(key);
        return entry == null ? null : entry.bytes;
    }

    /** Caches a chunk and returns it, unless another thread was first: then it returns that thread's, to share it. */
    public synchronized StoredBytes add(K key, StoredBytes bytes) {
        Entry entry = new Entry(bytes, Math.max(LEAST_WEIGHT, bytes.weight()));
        Entry earlier = chunks.putIfAbsent(key, entry);
        if (earlier != null) {
            return earlier.bytes;
        }
        weight += entry.weight;
        Iterator<Entry> oldestFirst = chunks.values().iterator();
        while (chunks.size() > 1 && (chunks.size() > mostChunks || weight > MOST_BYTES)) {
            weight -= oldestFirst.next().weight;
            oldestFirst.remove();
        }
        return bytes;
    }

    /** Drops all chunks. */
    public synchronized void clear() {
        chunks.clear();
        weight = 0;
    }
}
