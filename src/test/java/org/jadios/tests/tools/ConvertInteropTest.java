package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.names;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jadios convert} beside ADIOS2 and h5py, and under MPI. */
@Tag("slow")
class ConvertInteropTest {
    private static Path kinds;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSample(@TempDir Path shared) {
        kinds = Samples.kinds(shared.resolve("kinds.bp"));
    }

    @Test
    void adios2AndH5pyReadWhatItWrites() {
        ok("convert", kinds, dir.resolve("a.h5"), "--compress", "zlib");
        ok("convert", dir.resolve("a.h5"), dir.resolve("b.bp"), "--subfiles", 2);
        assertThat(Processes.python("read_converted.py", dir.resolve("a.h5"), dir.resolve("b.bp")))
                .isEqualTo("ok\n");
    }

    @Test
    void convertsOtherPeoplesDatasets() {
        for (String name : List.of(
                "adios2-2.5.0-compat/BP3Multiblock2D4x2.bp",
                "adios2-2.5.0-compat/BP4Multiblock2D4x2.bp",
                "adios2-2.5.0-compat/BP4AttributesArrayTypes.bp",
                "adios2-2.7.1-compat/compressed_blosc_271.bp",
                "adios2-output-archive/Common.2.10.bp4",
                "adios2-output-archive/Common.s390x.bp5",
                "adios2-python/types_np.h5",
                "gkeyll/twostream-f-p1.bp",
                "ls1-mardyn/co2_merkers_checkpoint.bp")) {
            Path original = Tools.publicData().resolve(name);
            for (Path copy : List.of(dir.resolve("copy.bp"), dir.resolve("copy.h5"))) {
                ok("convert", original, copy, "--force");
                assertThat(ok("diff", original, copy)).isEmpty();
            }
        }
    }

    @Test
    void aRefusedStepIsNotBlamedOnLateAttributes() {
        try (Log log = new Log()) {
            assertThat(error("convert", kinds, dir.resolve("out.nc"))).contains("NetCDF layout cannot hold");
            assertThat(log.lines()).isEmpty();
        }
    }

    @Test
    void saysWhatItCannotCopy() {
        Processes.python("write_awkward.py", dir);
        Path filtered = dir.resolve("filtered.h5");
        Path out = dir.resolve("out.bp");
        assertThat(error("convert", filtered, out)).contains("'/odd'", "--exclude");
        assertThat(error("diff", filtered, filtered)).contains("'/odd'");
        assertThat(error("dump", filtered)).contains("'/odd'");
        assertThat(out).doesNotExist();
        ok("convert", filtered, out, "-x", "odd");
        assertThat(ok("diff", filtered, out, "-x", "odd")).isEmpty();

        assertThat(ok("export", out, "x", "--bare")).isEqualTo("0.0\n1.0\n2.0\n");

        assertThat(Cli.run("convert", dir.resolve("short.nc"), dir.resolve("copy.nc"))
                        .err())
                .contains("warning", "netCDF cannot read all of '/short' in");
        assertThat(ok("diff", dir.resolve("short.nc"), dir.resolve("copy.nc"))).isEmpty();

        Cli.Result rounded = Cli.run("convert", dir.resolve("third.h5"), out, "--force");
        assertThat(rounded.err()).contains("warning", "'/third'", "rounded").doesNotContain("half");
        assertThat(Cli.finding("diff", dir.resolve("third.h5"), out))
                .contains("third")
                .doesNotContain("half");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpich", "openmpi"})
    void runsUnderMpiexec(String mpi) throws IOException {
        Path out = dir.resolve(mpi.equals("mpich") ? "out.bp" : "out.h5");
        List<String> java = Processes.jadios();
        assertThat(Command.run(Tools.mpiexec(mpi, 2), java, "convert", kinds, out)
                        .checkedOut())
                .hasLineCount(1);
        assertThat(Samples.contents(out)).isEqualTo(Samples.contents(kinds));

        Path damaged = Samples.kinds(dir.resolve("damaged.bp"));
        Samples.flip(damaged, 221);
        Command.Result failed = Command.run(Tools.mpiexec(mpi, 2), java, "convert", damaged, dir.resolve("bad.bp"));
        assertThat(failed.exitCode()).isNotZero();
        assertThat(failed.err().lines().filter(line -> line.startsWith("jadios:")))
                .singleElement()
                .asString()
                .contains("'T'", "step 2");
        assertThat(names(dir)).containsExactly("damaged.bp", out.getFileName().toString());
    }
}
