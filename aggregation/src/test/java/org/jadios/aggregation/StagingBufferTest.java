package org.jadios.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;
import org.jadios.AdiosException;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged bytes come back as they were written, whether they stayed in memory or spilled to a file. */
class StagingBufferTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path dir;

    private static ByteBuffer content(StagingBuffer staging) {
        ByteBuffer copy = ByteBuffer.allocate((int) staging.size());
        staging.copyTo((position, bytes) -> copy.position((int) position - 1000).put(bytes), 1000);
        return copy.clear();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, MIB, 64 * MIB})
    void eachStepHasItsOwnBytesAndZerosBetweenThem(int memoryLimit) {
        Random random = new Random(memoryLimit);
        try (StagingBuffer staging = new StagingBuffer(memoryLimit, StoragePath.of(dir))) {
            for (int step = 0; step < 4; step++) {
                ByteBuffer expected = ByteBuffer.allocate(8 * MIB).limit(0);
                for (int block = 0; block < 12; block++) {
                    byte[] bytes = new byte[1 + random.nextInt(block % 3 == 2 ? 600_000 : 100)];
                    random.nextBytes(bytes);
                    int alignment = 1 << random.nextInt(13);
                    int position = (int) staging.reserve(bytes.length, alignment);
                    assertThat(position).isEqualTo((expected.limit() + alignment - 1) / alignment * alignment);
                    staging.write(position, ByteBuffer.wrap(bytes));
                    expected.limit(position + bytes.length).put(position, bytes);
                }
                assertThat(content(staging).mismatch(expected))
                        .as("first difference in step %d", step)
                        .isEqualTo(-1);
                staging.clear();
                assertThat(staging.size()).isZero();
            }
        }
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void threadsFillOneReservationFromBackToFront() {
        byte[] bytes = new byte[2_000_000];
        new Random(1).nextBytes(bytes);
        try (StagingBuffer staging = new StagingBuffer(MIB, StoragePath.of(dir))) {
            staging.reserve(bytes.length, 1);
            Workers.of(3, 1).forEach(200, task -> {
                int position = (int) (199 - task) * 10_000;
                staging.write(position, ByteBuffer.wrap(bytes, position, 10_000));
            });
            assertThat(content(staging).mismatch(ByteBuffer.wrap(bytes))).isEqualTo(-1);
        }
    }

    @Test
    void needsItsSpillFolderOnlyBeyondTheLimit() {
        Path missing = dir.resolve("missing");
        try (StagingBuffer staging = new StagingBuffer(MIB, StoragePath.of(missing))) {
            staging.write(staging.reserve(MIB - 1, 1), ByteBuffer.allocate(MIB - 1));
            assertThat(staging.room()).isOne();
            assertThatThrownBy(() -> staging.write(staging.reserve(2, 1), ByteBuffer.allocate(2)))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining(missing.toString());
            assertThat(staging.room()).isZero();
        }
    }

    @Test
    void spilledBytesThatAreMissingAreAnError() {
        try (StagingBuffer staging = new StagingBuffer(MIB, StoragePath.of(dir))) {
            staging.write(staging.reserve(MIB + 10, 1), ByteBuffer.allocate(MIB + 9));
            assertThatThrownBy(() -> content(staging))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining("shorter");
        }
    }
}
