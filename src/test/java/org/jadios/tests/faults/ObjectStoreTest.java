package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lies in an object store is refused by name, and nothing is changed. */
class ObjectStoreTest {
    private final AdiosIO io = Adios.create().declareIO("io");

    @Test
    void aUrlBecomesNoFolder() {
        assertThatThrownBy(() -> io.openWriter(Path.of("s3://runs/heat.bp")))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("s3://... is a URL", "Adios.path");
        assertThat(Path.of("s3:")).doesNotExist();
    }

    @Test
    void dataThatAdios2SentToS3IsNotTakenForLost(@TempDir Path dir) throws IOException {
        Path dataset = dir.resolve("run.bp");
        Adios.write(dataset, "x", DataType.INT32, new int[] {1, 2});
        Files.delete(dataset.resolve("data.0"));
        Files.writeString(dataset.resolve("s3.json"), "{\"version\": 1, \"transport\": \"awssdk\"}");

        try (ReadEngine in = io.openReader(dataset)) {
            assertThat(in.variables()).hasSize(1);
        }
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> Adios.read(dataset, "x", DataType.INT32),
                () -> io.planRepair(dataset),
                () -> io.openAppender(dataset))) {
            assertThatThrownBy(call).isInstanceOf(UnsupportedException.class).hasMessageContaining("on S3");
        }
        assertThat(io.verify(dataset).damage()).isEmpty();
        assertThat(dataset.resolve("data.0")).doesNotExist();
    }
}
