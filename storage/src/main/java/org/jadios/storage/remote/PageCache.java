package org.jadios.storage.remote;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/** The pages of remote files that the readers of this process have used last. Thread-safe. */
final class PageCache {
    static final int PAGE = 64 * 1024;

    private static final long CAPACITY = Math.min(128 << 20, MemoryBudget.REMOTE_PAGES.bytes());

    /** What an entry takes besides its bytes. */
    private static final int OVERHEAD = 128;

    private static final Map<Key, byte[]> PAGES = new LinkedHashMap<>(16, 0.75f, true);
    private static long bytes;

    /** The content stands for one version of one file, as one reader has seen it. */
    private record Key(Object content, long page) {}

    private PageCache() {}

    static synchronized byte @Nullable [] get(Object content, long page) {
        return PAGES.get(new Key(content, page));
    }

    /** Keeps bytes that begin at the start of a page, and end with a page or with the file. */
    static synchronized void put(Object content, long firstPage, ByteBuffer range) {
        for (int at = 0; at < range.remaining(); at += PAGE) {
            byte[] page = new byte[Math.min(PAGE, range.remaining() - at)];
            range.get(range.position() + at, page);
            byte[] old = PAGES.put(new Key(content, firstPage + at / PAGE), page);
            bytes += page.length + (old == null ? OVERHEAD : -old.length);
        }
        for (Iterator<byte[]> oldest = PAGES.values().iterator(); bytes > CAPACITY; oldest.remove()) {
            bytes -= oldest.next().length + OVERHEAD;
        }
    }
}
