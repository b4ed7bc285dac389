package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.util.stream.Stream;
import org.jadios.UnsupportedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What does not fit its share of the heap is refused before it is allocated, with advice. */
class MemoryBudgetTest {
    @Test
    void theLastingSharesLeaveTheProgramHalfOfItsHeap() {
        assertThat(Stream.of(
                                MemoryBudget.STAGING,
                                MemoryBudget.READS_IN_FLIGHT,
                                MemoryBudget.CHUNK_CACHE,
                                MemoryBudget.CODEC_BUFFERS,
                                MemoryBudget.METADATA_CACHE)
                        .mapToLong(MemoryBudget::bytes)
                        .sum())
                .isBetween(1L, Runtime.getRuntime().maxMemory() / 2);
    }

    @ParameterizedTest
    @EnumSource
    void aShareAdmitsItsSizeAndNoMore(MemoryBudget share) {
        assertThat(share.allocate(share.bytes(), "A chunk", () -> "allocated")).isEqualTo("allocated");
        assertThatThrownBy(() -> share.allocate(share.bytes() + 1, "A chunk", () -> fail("allocated")))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("A chunk needs " + (share.bytes() + 1), "-Xmx");
    }

    @Test
    void aFullHeapIsAnOrdinaryFailure() {
        assertThatThrownBy(() -> MemoryBudget.ONE_ALLOCATION.allocate(5, "A chunk", () -> {
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("A chunk needs 5 bytes", "not free");
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, Long.MIN_VALUE, Integer.MAX_VALUE, 1L << 32})
    void aStoredLengthIsUnsignedAndMustFitAnArray(long length) {
        assertThat(MemoryBudget.newBytes(7, "A record")).hasSize(7);
        assertThatThrownBy(() -> MemoryBudget.newBytes(length, "A record"))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("A record has " + Long.toUnsignedString(length), "2 GiB");
    }
}
