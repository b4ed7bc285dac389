package org.jadios.tests.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.cli.jadios.Jadios;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.LoopbackOnly;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * ADIOS2's own layout on S3: metadata in a local folder, and data files in a bucket. The available builds of ADIOS2 lack S3, so
 * the tests take a dataset that it has written to disk, and move and cut its data files as its S3 transport does.
 */
@Tag("slow")
class Adios2OnS3Test {
    private final S3Server s3 = S3Server.get();
    private final AdiosIO io = Adios.create().declareIO("io");

    @TempDir
    Path dir;

    private Path dataset;

    @BeforeEach
    void write() throws Exception {
        dataset = dir.resolve("run.bp");
        Python.run(Tools.ADIOS2, 1, "query/write_run.py", dataset, "BP5", 0);
    }

    /** Moves the data to the bucket, in pieces of the given size or whole for 0, and returns where it is. */
    private Path moveData(int pieceSize, String endpoint) throws IOException {
        byte[] data = Files.readAllBytes(dataset.resolve("data.0"));
        Files.delete(dataset.resolve("data.0"));
        Path objects = Files.createDirectory(dir.resolve("objects"));
        if (pieceSize == 0) {
            Files.write(objects.resolve("data.0"), data);
        }
        for (int at = 0; pieceSize > 0 && at < data.length; ) {
            // Past ten pieces, their names no longer sort as their numbers do. Padding goes into one.
            int number = at / pieceSize;
            int end = number < 15 ? Math.min(data.length, at + pieceSize) : data.length;
            Files.write(objects.resolve("data.0." + number), Arrays.copyOfRange(data, at, end));
            at = end;
        }
        Files.writeString(dataset.resolve("s3.json"), """
                {
                  "version": 1,
                  "transport": "awssdk",
                  "endpoint": "%s",
                  "bucket": "%s"
                }
                """.formatted(endpoint, S3Server.BUCKET));
        return s3.upload(objects, Adios.path("s3://" + S3Server.BUCKET + dataset));
    }

    private void check(Path path) {
        try (ReadEngine in = io.openReader(path)) {
            assertThat(in.get(in.variable("v", FLOAT64), Selection.all().overSteps(0, 2)))
                    .containsExactly(1, 6, 7, 2, 5, 8, 1, 6, 7, 2, 5, 8);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 48})
    void isReadAndVerifiedButNotChanged(int pieceSize) throws IOException {
        moveData(pieceSize, s3.endpoint());
        check(dataset);
        assertThat(io.verify(dataset).damage()).isEmpty();
        assertThatThrownBy(() -> io.planRepair(dataset))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("on S3");
        assertThatThrownBy(() -> io.openAppender(dataset))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("on S3");
        check(dataset);
    }

    /** A listing for each data file would cost the square of their number. */
    @Test
    void thePiecesAreListedOnce() throws IOException {
        moveData(48, s3.endpoint());
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            System.setProperty("aws.endpointUrlS3", proxy.url());
            assertThat(io.verify(dataset).damage()).isEmpty();
            assertThat(proxy.takeRequests())
                    .filteredOn(request -> request.target().contains("list-type"))
                    .hasSize(1);
        } finally {
            System.setProperty("aws.endpointUrlS3", s3.endpoint());
        }
    }

    @Test
    void aMissingPieceShiftsNoValues() throws IOException {
        Files.delete(moveData(8, s3.endpoint()).resolve("data.0.1"));
        assertThatThrownBy(() -> check(dataset))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("data.0 has 8 bytes");
    }

    @Test
    void aMovedFolderNeedsItsOldPath() throws IOException {
        moveData(48, s3.endpoint());
        Path moved = Files.move(dataset, dir.resolve("moved.bp"));
        assertThatThrownBy(() -> check(moved))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("S3Prefix");
        io.setParameter("S3Prefix", dataset.toString());
        check(moved);
    }

    @Test
    void aServerThatOnlyTheDatasetNamesGetsNoRequest() throws IOException {
        try (FaultyProxy named = new FaultyProxy(s3.port());
                LoopbackOnly isolated = new LoopbackOnly()) {
            moveData(48, named.url());
            check(dataset);
            assertThat(named.takeRequests()).isEmpty();
            // With no server set, s3:// means Amazon's. Nothing can leave the namespace, should this check ever fail.
            Command.Result result = Command.run(isolated.run(
                    s3.env(),
                    "env",
                    "-u",
                    "AWS_ENDPOINT_URL",
                    "HOME=" + dir,
                    Tools.java(Jadios.class),
                    "stats",
                    dataset,
                    "v"));
            assertThat(result.err()).contains("s3.json names the server " + named.url(), "set AWS_ENDPOINT_URL");
        }
    }
}
