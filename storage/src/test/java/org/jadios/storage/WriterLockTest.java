package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.jadios.AdiosException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A dataset has one writer, and its lock file tells a dead writer from one that closed. */
class WriterLockTest {
    private StoragePath dataset;
    private StoragePath file;

    @BeforeEach
    void name(@TempDir Path dir) {
        dataset = StoragePath.of(dir);
        file = dataset.resolve("lock");
    }

    @Test
    void aSecondWriterIsRefusedUntilTheFirstCloses() {
        try (WriterLock first = WriterLock.acquire(file, dataset)) {
            assertThatThrownBy(() -> WriterLock.acquire(file, dataset))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining("another writer has " + dataset);
            assertThat(WriterLock.abandoned(file)).isFalse();
        }
        assertThat(WriterLock.abandoned(file)).isFalse();
        WriterLock.acquire(file, dataset).close();
        assertThat(dataset.list()).isEmpty();
    }

    @Test
    void anAbandonedLockMarksADeadWriterUntilAnotherCloses() {
        try (WriterLock lock = WriterLock.acquire(file, dataset)) {
            lock.abandon();
        }
        assertThat(WriterLock.abandoned(file)).isTrue();
        WriterLock.acquire(file, dataset).close();
        assertThat(WriterLock.abandoned(file)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, true, false", "true, false, true", "false, true, false", "false, false, false"})
    void onlyAFinishedRepairRemovesTheMark(boolean marked, boolean finished, boolean markedAfterwards) {
        if (marked) {
            WriterLock.acquire(file, dataset).abandon();
        }
        assertThat(WriterLock.whileHolding(file, dataset, () -> {
                    assertThat(file.tryLock()).isNull();
                    return finished;
                }))
                .isEqualTo(finished);
        assertThat(WriterLock.abandoned(file)).isEqualTo(markedAfterwards);
    }

    @Test
    void aRepairThatThrowsLeavesTheMark() {
        WriterLock.acquire(file, dataset).abandon();
        assertThatThrownBy(() -> WriterLock.whileHolding(file, dataset, () -> {
                    throw new IllegalStateException("disk full");
                }))
                .hasMessage("disk full");
        assertThat(WriterLock.abandoned(file)).isTrue();
    }
}
