package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jadios.AdiosIO;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.storage.remote.RefusedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** S3 denies access to an object that is archived or another owner's, and to some users to one that is missing. */
@Timeout(60)
class RefusedObjectsTest {
    private final MemoryStore store = new MemoryStore();

    private Path refusing(String name, Predicate<String> refused) {
        return store.path(name, new MemoryStore.Network() {
            @Override
            public void change(String key, Runnable unused) {
                throw new AssertionError("a reader changes " + key);
            }

            @Override
            public void read(String key) {
                if (!key.isEmpty() && !key.endsWith("/") && refused.test(key)) {
                    throw new RefusedException("access to " + key + " is denied");
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"d_%T.h5, d_1.h5", "d_%T.bp, d_1.bp/md.idx"})
    void aRefusedFileOfASeriesIsNeitherSkippedNorCalledDamaged(String name, String key) {
        Runs.write(store.path(name), List.of(100, 101, 102));
        Path series = refusing(name, key::equals);
        try (StreamEngine in = Runs.io().openStream(series)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThatThrownBy(() -> in.beginStep(Duration.ZERO)).hasMessageContaining(key + " is denied");
        }
        assertThatThrownBy(() -> Runs.io().verify(series)).hasMessageContaining(key + " is denied");
    }

    @Test
    void aStreamEndsAlthoughWhatIsMissingIsRefused() {
        Path dataset = refusing("run.bp", key -> !store.keys().contains(key));
        AdiosIO io = Runs.io();
        StreamEngine opened;
        try (WriteEngine out = io.openWriter(store.path("run.bp"))) {
            Runs.step(io, out, 100);
            opened = Runs.io().openStream(dataset);
            assertThat(opened.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(opened.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
            Runs.step(io, out, 101);
        }
        try (StreamEngine in = opened) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(Runs.check(in, 1)).isEqualTo(101);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }
}
