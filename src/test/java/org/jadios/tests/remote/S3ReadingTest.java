package org.jadios.tests.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.PieceCursor;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads datasets that the SDK has copied to S3, so that nothing here depends on how jadios writes there. */
@Tag("slow")
class S3ReadingTest {
    private static final Workload WIDE = new Workload(9000, List.of("Durability=None"));

    private final S3Server s3 = S3Server.get();

    @TempDir
    Path dir;

    private Path upload(Path local) throws IOException {
        return s3.upload(local, s3.newFolder().resolve(local.getFileName().toString()));
    }

    @ParameterizedTest
    @CsvSource({
        "a.bp, ''",
        "a b+ü%41?#.bp, Compress=zstd",
        "a.bp, Checksums=Off",
        "a.h5, Checksums=Off",
        "a.h5, Compress=zstd"
    })
    void readsRightValuesThroughFaultsOnAnyRanks(String name, String options) throws IOException {
        Path remote = upload(WIDE.with(options).write(dir.resolve(name), 3, 7, 3));
        assertThat(Adios.path(remote.toString())).isEqualTo(remote).isEqualTo(Adios.path(remote.toUri()));
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            proxy.injectAtRandom(name.hashCode(), 0.2);
            Path faulty = s3.through(proxy, remote);
            assertThat(WIDE.io().verify(faulty).damage()).isEmpty();
            ThreadRanks.run(3, comm -> {
                try (ReadEngine in = WIDE.io(comm).openReader(faulty)) {
                    in.loadStep(0);
                    assertThat(in.stepCount()).isEqualTo(3);
                    assertThat(List.of(WIDE.check(in, 0), WIDE.check(in, comm.rank())))
                            .containsOnly(7L);
                }
            });
        }
    }

    @Test
    void readsOlderFormatsAndSeries() throws IOException {
        for (String name : List.of("adios2-matlab/heat.bp", "adios2-2.7.1-compat/compressed_blosc_271.bp")) {
            Path local = Tools.publicData().resolve(name);
            Path folder = s3.upload(local.getParent(), s3.newFolder());
            Cli.ok("diff", local, folder.resolve(local.getFileName().toString()));
        }
        for (String pattern : List.of("d_%T.bp", "e_%06T.h5")) {
            Path local = Files.createTempDirectory(dir, "series").resolve(pattern);
            Workload.PLAIN.write(local, 2, 7, 3);
            Path remote = s3.upload(local.getParent(), s3.newFolder()).resolve(pattern);
            Cli.ok("diff", local, remote);
            try (ReadEngine in = Workload.PLAIN.io().openNewest(remote.toUri()).orElseThrow()) {
                assertThat(in.get(in.value("label", DataType.STRING), 0)).isEqualTo("step 2");
                assertThat(in.file(0).getParent()).isEqualTo(remote.getParent());
            }
        }
    }

    /** Returns the requests of some work, which are held for long enough that those of one round overlap. */
    private List<FaultyProxy.Request> requestsOf(Path remote, Consumer<Path> work) throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            work.accept(s3.through(proxy, remote));
            proxy.takeRequests();
            proxy.inject(request -> {
                LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
                return FaultyProxy.Fault.NONE;
            });
            work.accept(s3.through(proxy, remote));
            return proxy.takeRequests();
        }
    }

    @ParameterizedTest
    @CsvSource({"'', 3", "Checksums=Off, 4", "Compress=zstd, 6"})
    void anOpenAndABoxOfSeveralSubfilesTakeFewRoundTrips(String options, int rounds) throws IOException {
        Path remote =
                upload(WIDE.with("NumSubFiles=4 NumAggregators=4 " + options).write(dir.resolve("a.bp"), 4, 7, 2));
        Selection box =
                Selection.box(Box.of(new long[] {0, 4000}, new long[] {12, 2})).atStep(1);
        assertThat(requestsOf(remote, path -> {
                    try (ReadEngine in = Adios.open(path)) {
                        assertThat(in.get(in.variable("T", FLOAT64), box)).startsWith(7_005_000, 7_005_001, 7_014_000);
                    }
                }))
                .hasSizeLessThan(30)
                .allMatch(request -> request.round() <= rounds);
    }

    @Test
    void aThousandStepsTakeFewRequests() throws IOException {
        Path remote = upload(Workload.PLAIN.with("Durability=None").write(dir.resolve("a.bp"), 1, 7, 1000));
        try (FaultyProxy proxy = new FaultyProxy(s3.port());
                ReadEngine in = Adios.open(s3.through(proxy, remote))) {
            assertThat(in.variables()).hasSize(5);
            Selection point =
                    Selection.box(Box.of(new long[] {0, 3}, new long[] {1, 1})).overSteps(0, 1000);
            assertThat(in.get(in.variable("T", FLOAT64), point))
                    .isEqualTo(IntStream.range(0, 1000)
                            .mapToDouble(step -> 7_000_003 + 1000 * step)
                            .toArray());
            assertThat(proxy.takeRequests()).hasSizeLessThan(20);
        }
    }

    @ParameterizedTest
    @CsvSource({"a.bp, ''", "a.bp, Checksums=Off", "a.h5, Checksums=Off"})
    void neverMixesTwoVersions(String name, String options) throws IOException {
        Path remote = upload(WIDE.with(options).write(dir.resolve(name), 1, 1, 3));
        try (ReadEngine in = Adios.open(remote)) {
            Variable<double[]> t = in.variable("T", FLOAT64);
            QueryPart part = in.query("T").split(1 << 30).get(2);
            s3.upload(WIDE.with(options).write(dir.resolve(name), 1, 2, 3), remote);
            assertThatThrownBy(() -> in.get(t, Selection.all().atStep(2)))
                    .hasMessageContainingAll(remote.toString(), "overwritten");
            assertThatThrownBy(() -> {
                        try (PieceCursor piece = WIDE.io().openPart(remote.toUri(), part)) {
                            piece.next();
                            piece.get("T", FLOAT64);
                        }
                    })
                    .hasMessageContaining("overwritten");
        }
    }

    @Test
    void failuresNameTheirCauseAndNoCredentials() throws IOException {
        Path remote = upload(WIDE.write(dir.resolve("a.bp"), 1, 1, 1));
        assertThat(Cli.error("verify", remote.resolveSibling("no.bp"))).contains("no.bp", "no such file");
        assertThat(Cli.error("verify", "s3://nowhere/a.bp")).contains("s3://nowhere/a.bp", "no such bucket");
        Map<String, String> reasons = Map.of(
                "AWS_SECRET_ACCESS_KEY=wrongsesame", "SignatureDoesNotMatch",
                "AWS_ACCESS_KEY_ID=wrongsesame", "InvalidAccessKeyId",
                "AWS_SECRET_ACCESS_KEY=", "there are no credentials");
        reasons.forEach((setting, reason) -> {
            Command.Result result =
                    Command.run(s3.env(), setting, "HOME=" + dir, Tools.java(Jadios.class), "verify", remote);
            assertThat(result.exitCode()).isEqualTo(2);
            assertThat(result.err())
                    .contains(remote.toString(), reason)
                    .doesNotContain("sesame", S3Server.KEY, S3Server.SECRET)
                    .hasLineCount(1);
        });
    }
}
