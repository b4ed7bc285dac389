package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RecentChunksTest {
    private final RecentChunks<String> cache = new RecentChunks<>(2);
    private final AtomicInteger decodings = new AtomicInteger();

    private StoredBytes chunk(long size) {
        return DecodedChunk.of(size, ByteOrder.LITTLE_ENDIAN, () -> {
            decodings.incrementAndGet();
            return (offset, into) -> into.put((byte) offset);
        });
    }

    @Test
    void dropsTheLeastRecentlyUsedChunk() {
        StoredBytes first = cache.add("a", chunk(1));
        cache.add("b", chunk(1));
        assertThat(cache.find("a")).isSameAs(first);
        cache.add("c", chunk(1));
        assertThat(cache.find("b")).isNull();
        assertThat(cache.find("a")).isSameAs(first);
    }

    @Test
    void keepsAChunkThatIsLargerThanTheCacheUntilTheNextArrives() {
        cache.add("small", chunk(1));
        StoredBytes huge = cache.add("huge", chunk(1L << 40));
        assertThat(cache.find("small")).isNull();
        assertThat(cache.find("huge")).isSameAs(huge);
        cache.add("next", chunk(1));
        assertThat(cache.find("huge")).isNull();
    }

    @Test
    void twoReadersThatOpenOneChunkDecodeItOnce() {
        StoredBytes first = cache.add("a", chunk(8));
        StoredBytes second = cache.add("a", chunk(8));
        assertThat(decodings).hasValue(0);
        ByteBuffer bytes = ByteBuffer.allocate(2);
        first.read(3, bytes.limit(1));
        second.read(5, bytes.limit(2));
        assertThat(bytes.array()).containsExactly(3, 5);
        assertThat(decodings).hasValue(1);
    }
}
