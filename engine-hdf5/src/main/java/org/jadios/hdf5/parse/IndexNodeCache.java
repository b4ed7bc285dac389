package org.jadios.hdf5.parse;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/** The nodes of one index of chunks that were used last, so that neighbouring chunks are found without reading again. */
final class IndexNodeCache<T> {
    private static final long MOST_BYTES = Math.min(4 << 20, MemoryBudget.CHUNK_CACHE.bytes() / 64);

    /** As many stay whatever their size, which covers the way from the root to a leaf. */
    private static final int LEAST_NODES = 4;

    private final Map<Long, Cached<T>> nodes = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    private record Cached<T>(T node, int storedBytes) {}

    /** Returns a node, or null. A node that is found counts as read, so that a loop among cached nodes ends too. */
    @Nullable
    T find(AddressSpace space, long address) {
        Cached<T> cached = nodes.get(address);
        if (cached == null) {
            return null;
        }
        space.spend(cached.storedBytes);
        return cached.node;
    }

    /** Caches a node that was not found, and returns it. */
    T add(long address, T node, int storedBytes) {
        nodes.put(address, new Cached<>(node, storedBytes));
        bytes += storedBytes;
        Iterator<Cached<T>> oldestFirst = nodes.values().iterator();
        while (bytes > MOST_BYTES && nodes.size() > LEAST_NODES) {
            bytes -= oldestFirst.next().storedBytes;
            oldestFirst.remove();
        }
        return node;
    }
}
