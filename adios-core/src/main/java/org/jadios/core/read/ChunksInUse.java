package org.jadios.core.read;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of the last few reads of a pass that goes piece by piece. Such a pass alternates between its variables and its
 * threads. If their chunks did not fit in the reader's cache together, every piece would decode a whole chunk again. They are
 * held softly, so they give way before memory runs out. Thread-safe.
 *
 * @param <K> what identifies a chunk
 */
final class ChunksInUse<K> {
    private final int mostUses;
    private final Deque<Use<K>> newestFirst = new ArrayDeque<>();

    private record Use<K>(K key, SoftReference<StoredBytes> bytes) {}

    ChunksInUse(int mostUses) {
        this.mostUses = mostUses;
    }

    synchronized @Nullable StoredBytes find(K key) {
        for (Use<K> use : newestFirst) {
            if (use.key.equals(key)) {
                return use.bytes.get();
            }
        }
        return null;
    }

    /** Notes a use, also of a chunk that is here already, so that those which the pass has left drop out. */
    synchronized void add(K key, StoredBytes bytes) {
        newestFirst.addFirst(new Use<>(key, new SoftReference<>(bytes)));
        if (newestFirst.size() > mostUses) {
            newestFirst.removeLast();
        }
    }
}
