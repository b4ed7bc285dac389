package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.DecodedChunk;
import org.junit.jupiter.api.Test;

class ChunkCacheTest {
    private final List<Object> opened = new ArrayList<>();

    /** Answers every call as if it were {@link DataSource#open}, with a chunk that is larger than the cache. */
    private <T> T stub(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            opened.add(((StoredVariable) args[0]).spec().name() + args[1]);
            return DecodedChunk.of(1L << 30, ByteOrder.LITTLE_ENDIAN, () -> (offset, into) -> {});
        }));
    }

    private StoredVariable compressed(String name) {
        return new StoredVariable(
                VariableSpec.of(name, DataType.FLOAT64, Kind.GLOBAL_ARRAY),
                new long[] {0},
                -1,
                new BlockTable(1, new int[0], new long[0], new long[0], null),
                new StoredVariable.Chunks(null, true, false, stub(ChunkLocations.class)));
    }

    @Test
    void aPassThatAlternatesBetweenLargeChunksOpensEachOnceAndKeepsNoneThatItHasLeft() {
        ChunkCache pass = new ChunkCache(stub(DataSource.class)).keeping(4);
        for (int chunk : new int[] {0, 0, 0, 0, 1, 1, 1, 1, 0}) {
            pass.open(compressed("a"), 0, chunk);
            pass.open(compressed("b"), 0, chunk);
        }
        assertThat(opened).containsExactly("a0", "b0", "a1", "b1", "a0", "b0");
    }
}
