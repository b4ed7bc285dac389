package org.jadios.cli.jadios.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.names;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jadios convert}. */
class ConvertTest {
    private static Path kinds;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSample(@TempDir Path shared) {
        kinds = Samples.kinds(shared.resolve("kinds.bp"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void bpToHdf5AndBackKeepsEverything(int ranks) throws IOException {
        Path h5 = dir.resolve("there.h5");
        Path back = dir.resolve("back.bp");
        assertThat(ok("convert", kinds, h5, "--ranks", ranks)).isEqualTo("Wrote " + h5 + ": 11 variables in 3 steps\n");
        ok("convert", h5, back, "--ranks", ranks);

        assertThat(ok("diff", kinds, h5) + ok("diff", kinds, back)).isEmpty();
        assertThat(Samples.contents(back)).isEqualTo(Samples.contents(h5)).isEqualTo(Samples.contents(kinds));
        assertThat(names(dir)).containsExactly("back.bp", "there.h5");
        try (ReadEngine in = Adios.open(back)) {
            assertThat(in.variable("load", DataType.INT64).kind())
                    .isEqualTo(ranks == Samples.RANKS ? Kind.LOCAL_VALUE : Kind.GLOBAL_ARRAY);
            assertThat(in.variable("time", DataType.FLOAT64).kind()).isEqualTo(Kind.GLOBAL_VALUE);
        }
    }

    @Test
    void choosesStepsAndVariablesWithTheirAttributes() {
        Path out = dir.resolve("some.bp");
        ok("convert", kinds, out, "--steps", "0,-1", "-v", "e/*", "-v", "t?me", "-x", "origin");
        try (ReadEngine in = Adios.open(out)) {
            assertThat(in.variables()).map(Variable::name).containsExactly("e/x", "time");
            assertThat(in.attributes()).containsOnlyKeys("stage");
            assertThat(in.stepCount()).isEqualTo(2);
            assertThat(in.get(in.value("time", DataType.FLOAT64), 1)).isEqualTo(0.5);
            assertThat(in.attribute("stage").value(DataType.INT32)).isOne();
        }
    }

    @Test
    void compressesAndSetsTheSubfileCount() throws IOException {
        Path plain = Samples.write(dir.resolve("plain.bp"), (io, out) -> {
            Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.joinedRows());
            for (int block = 0; block < 4; block++) {
                out.put(x, Samples.doubles(700_000, i -> i % 7));
            }
        });
        Path packed = dir.resolve("packed.bp");
        ok("convert", plain, packed, "-z", "zstd", "--level", 1, "--subfiles", 2);
        assertThat(names(packed)).filteredOn(name -> name.startsWith("data.")).containsExactly("data.0", "data.1");
        assertThat(Files.size(packed.resolve("data.1"))).isBetween(1L, Files.size(plain.resolve("data.0")) / 20);
        assertThat(ok("diff", plain, packed)).isEmpty();
    }

    @Test
    void localStringsGetTheRanksThatTheyNeed() {
        Path hosts = dir.resolve("hosts.bp");
        ThreadRanks.run(3, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("hosts");
            Value<String> host = io.defineLocalValue("host", DataType.STRING);
            try (WriteEngine out = io.openWriter(hosts)) {
                out.beginStep();
                out.put(host, "node" + comm.rank());
                out.endStep();
            }
        });
        for (String name : List.of("copy.bp", "copy.h5")) {
            ok("convert", hosts, dir.resolve(name));
            assertThat(Adios.read(dir.resolve(name), "host", DataType.STRING))
                    .containsExactly("node0", "node1", "node2");
        }
        assertThat(error("convert", hosts, dir.resolve("few.bp"), "--ranks", 2)).contains("'host'", "3 ranks");
    }

    @Test
    void overlappingBlocksComeBackFromHdf5AsTheyRead() {
        Path overlap = Samples.write(dir.resolve("overlap.bp"), (io, out) -> {
            Variable<int[]> x = io.defineVariable("x", DataType.INT32, Shape.global(4));
            out.put(x, Box.of(0, 3), new int[] {1, 1, 1});
            out.put(x, Box.of(2, 2), new int[] {2, 2});
        });
        ok("convert", overlap, dir.resolve("a.h5"));
        ok("convert", dir.resolve("a.h5"), dir.resolve("b.bp"));
        assertThat(Adios.read(dir.resolve("b.bp"), "x", DataType.INT32)).containsExactly(1, 1, 2, 2);
    }

    @Test
    void aFailureLeavesNoOutputAndKeepsTheOldOne() throws IOException {
        Path damaged = Samples.kinds(dir.resolve("damaged.bp"));
        Samples.flip(damaged, 221);
        Path old = Samples.array(dir.resolve("old.bp"), DataType.INT32, new int[] {7});

        assertThat(error("convert", damaged, dir.resolve("new.h5"))).contains("'T'", "step 2");
        assertThat(error("convert", damaged, old, "--force", "--ranks", 3)).contains("'T'", "step 2");
        assertThat(names(dir)).containsExactly("damaged.bp", "old.bp");
        assertThat(Adios.read(old, "x", DataType.INT32)).containsExactly(7);

        ok("convert", damaged, old, "--force", "-P", "VerifyChecksums=Off");
        assertThat(Cli.finding("diff", kinds, old)).contains("variable T: 1 of 72 elements differs");
    }

    @Test
    void aFlippedBitInHdf5IsNotCopied() throws IOException {
        Path damaged = Samples.array(dir.resolve("damaged.h5"), DataType.FLOAT64, new double[] {273});
        byte[] bytes = Files.readAllBytes(damaged);
        // The elements come before the block table, which repeats the value as its minimum and maximum.
        int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\0\0\0\0\0\20q@");
        bytes[at + 6] ^= 0x10;
        Files.write(damaged, bytes);

        assertThat(error("convert", damaged, dir.resolve("copy.bp"))).contains("checksum", "VerifyChecksums=Off");
        assertThat(names(dir)).containsExactly("damaged.h5");
        ok("convert", damaged, dir.resolve("copy.bp"), "-P", "VerifyChecksums=Off");
        assertThat(Adios.read(dir.resolve("copy.bp"), "x", DataType.FLOAT64)).containsExactly(136.5);
    }

    @Test
    void forceKeepsPermissionsAndLinksAndAKilledCopyIsNotInTheWay() throws IOException {
        for (String name : List.of("old.bp", "old.h5")) {
            Path old = dir.resolve(name);
            ok("convert", kinds, old, "-v", "T");
            Path file = name.endsWith(".bp") ? old.resolve("data.0") : old;
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            Path link = Files.createSymbolicLink(dir.resolve("link-" + name), old);
            ok("convert", kinds, link, "--force", "-v", "T", "--steps", "0");
            assertThat(link).isSymbolicLink();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            try (ReadEngine in = Adios.open(old)) {
                assertThat(in.stepCount()).isOne();
            }
        }
        Path killed = dir.resolve("killed.bp");
        Files.writeString(
                Files.createDirectories(killed.resolve("jadios.draft-0123456789abcdef"))
                        .resolve("data.0"),
                "half");
        Files.createFile(killed.resolve("jadios.lock"));
        ok("convert", kinds, killed);
        assertThat(names(killed)).noneMatch(name -> name.startsWith("jadios."));
    }

    @Test
    void replacesOnlyADatasetAndOnlyWhenTold() throws IOException {
        Path old = dir.resolve("old.bp");
        ok("convert", kinds, old, "--subfiles", 3);
        Files.writeString(old.resolve("notes.txt"), "mine");
        assertThat(error("convert", kinds, old)).contains("--force");
        ok("convert", kinds, old, "--force", "-v", "T");
        assertThat(names(old)).contains("data.0", "notes.txt").doesNotContain("data.1");
        assertThat(ok("diff", kinds, old, "-v", "T")).isEmpty();

        Path thesis = Files.writeString(dir.resolve("thesis.h5"), "chapter 1");
        assertThat(error("convert", kinds, thesis, "--force")).contains("only a dataset");
        assertThat(thesis).hasContent("chapter 1");

        AdiosIO io = Adios.create().declareIO("live");
        try (WriteEngine live = io.openAppender(old)) {
            error("convert", kinds, old, "--force");
            assertThat(live.beginStep()).isEqualTo(3);
            live.endStep();
        }
        assertThat(ok("diff", kinds, old, "-v", "T", "--steps", "0:2")).isEmpty();
        assertThat(names(dir)).containsExactly("old.bp", "thesis.h5");
    }

    @Test
    void neverWritesOverItsInput() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("link.bp"), kinds);
        for (Path output : List.of(kinds, link, kinds.resolve("../kinds.bp/."), link.resolve("inside.h5"))) {
            assertThat(error("convert", kinds, output, "--force")).contains("would change the input");
        }
        assertThat(ok("verify", kinds)).contains("intact (3 steps");
    }

    @Test
    void refusesBadRequestsBeforeWriting() throws IOException {
        Path out = dir.resolve("out.bp");
        assertThat(error("convert", dir.resolve("none.bp"), out)).contains("none.bp");
        assertThat(error("convert", kinds, dir.resolve("no/out.bp"))).contains("no folder");
        assertThat(error("convert", kinds, out, "-v", "U")).contains("No variable matches 'U'");
        assertThat(error("convert", kinds, out, "--steps", "3")).contains("steps 0 to 2");
        assertThat(error("convert", kinds, out, "--steps", "1-2")).contains("FIRST:LAST");
        assertThat(error("convert", kinds, out, "--subfiles", 3, "--ranks", 2)).contains("3 subfiles");
        assertThat(error("convert", kinds, out, "-z", "zfp")).contains("needs one of --accuracy");
        assertThat(error("convert", kinds, out, "--rate", 8)).contains("need --compress zfp");
        assertThat(error("convert", kinds, out, "-z", "zfp", "--rate", 99)).contains("99");
        assertThat(error("convert", kinds, out, "-z", "zfp", "--rate", 8, "--exact", "U"))
                .contains("--exact U matches no array");
        assertThat(error("convert", kinds, out, "-z", "lz4", "--filter", "zstd"))
                .contains("unless the compressor is zstd");
        assertThat(error("convert", kinds, out, "--level", 3)).contains("--compress");
        assertThat(error("convert", kinds, out, "-z", "zstd", "--level", 12)).contains("12");
        assertThat(names(dir)).isEmpty();
    }

    @Test
    void zfpKeepsCoordinatesAndMarkersOfMissingDataAndNamesASecondLoss() {
        double[] values = IntStream.range(0, 1000).mapToDouble(Math::sqrt).toArray();
        Path input = dir.resolve("in.bp");
        AdiosIO io = Adios.create().declareIO("in");
        io.defineAttribute("sea/_FillValue", DataType.FLOAT64, -9999.0);
        io.defineAttribute("air/_FillValue", DataType.FLOAT64, -9999.0);
        io.defineAttribute("x/CLASS", DataType.STRING, "DIMENSION_SCALE");
        Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.global(1000));
        Variable<double[]> sea = io.defineVariable("sea", DataType.FLOAT64, Shape.global(1000));
        Variable<double[]> air = io.defineVariable("air", DataType.FLOAT64, Shape.global(1000));
        try (WriteEngine out = io.openWriter(input)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(air, values);
                out.put(x, values);
                values[501] = step == 1 ? -9999 : values[501];
                out.put(sea, values);
                out.endStep();
            }
        }
        Path lossy = dir.resolve("lossy.h5");
        assertThat(Cli.run("convert", input, lossy, "-z", "zfp", "--accuracy", "0.01")
                        .err())
                .contains("missing data in 'sea', so")
                .doesNotContain("already");
        try (ReadEngine in = Adios.open(lossy)) {
            assertThat(in.getUnpacked(
                                    in.variable("sea", DataType.FLOAT64),
                                    Selection.all().atStep(1))[501])
                    .isNaN();
            assertThat(in.operators(in.variable("air", DataType.FLOAT64), 1)).containsExactly("zfp");
            assertThat(in.operators(in.variable("x", DataType.FLOAT64), 1)).isEmpty();
        }
        assertThat(Cli.run("convert", lossy, dir.resolve("twice.bp"), "-z", "zfp", "--rate", 8)
                        .err())
                .contains("already lossy in 'air', so");
        ok("convert", lossy, dir.resolve("same.bp"), "-z", "zstd");
        assertThat(ok("diff", lossy, dir.resolve("same.bp"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.bp", "out.h5", "out.nc"})
    void zfpAppliesToTheFloatingArraysThatAreNotExempt(String name) {
        double[] values = IntStream.range(0, 1000).mapToDouble(Math::sqrt).toArray();
        Path input = dir.resolve("in.bp");
        AdiosIO io = Adios.create().declareIO("in");
        try (WriteEngine out = io.openWriter(input)) {
            out.beginStep();
            out.put(io.defineVariable("T", DataType.FLOAT64, Shape.global(1000)), values);
            out.put(io.defineVariable("x", DataType.FLOAT64, Shape.global(1000)), values);
            out.put(io.defineVariable("id", DataType.INT32, Shape.global(2)), new int[] {7, 9});
            out.endStep();
        }
        ok("convert", input, dir.resolve(name), "-z", "zfp", "--accuracy", "0.01", "--exact", "x", "--ranks", 2);
        try (ReadEngine in = Adios.open(dir.resolve(name))) {
            assertThat(in.variables().stream()
                            .filter(variable -> in.operators(variable, 0).contains("zfp"))
                            .map(Variable::name))
                    .containsExactly("T");
            assertThat(in.get(in.variable("T", DataType.FLOAT64), Selection.all()))
                    .isNotEqualTo(values)
                    .containsExactly(values, within(0.01));
            assertThat(in.get(in.variable("x", DataType.FLOAT64), Selection.all()))
                    .isEqualTo(values);
        }
        for (String filter : name.equals("out.bp") ? List.<String>of() : List.of("zstd", "blosc")) {
            ok("convert", input, dir.resolve(filter + name), "-z", "zstd", "--filter", filter);
            try (ReadEngine in = Adios.open(dir.resolve(filter + name))) {
                assertThat(in.operators(in.variable("T", DataType.FLOAT64), 0)).contains(filter);
                assertThat(in.get(in.variable("T", DataType.FLOAT64), Selection.all()))
                        .isEqualTo(values);
            }
        }
    }
}
