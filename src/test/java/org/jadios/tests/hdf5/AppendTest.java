package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class AppendTest {
    private static final int LENGTH = 500_000;

    @TempDir
    Path dir;

    /** Appends steps of which only the first elements are written, with ones. */
    private static void append(Path file, String options, int steps, int written) {
        AdiosIO io = Steps.io(options);
        Variable<int[]> v = io.defineVariable("v", INT32, Shape.global(LENGTH));
        int[] ones = new int[written];
        Arrays.fill(ones, 1);
        try (WriteEngine out = io.openAppender(file)) {
            for (int step = 0; step < steps; step++) {
                out.beginStep();
                out.put(v, Box.of(0, written), ones);
                out.endStep();
            }
        }
    }

    /** jadios itself fills holes from the block table, so only another reader sees what the file holds there. */
    @Test
    void holesShowNeitherDroppedStepsNorADeadWritersBytes() throws IOException {
        Path file = dir.resolve("holes.h5");
        append(file, "", 4, LENGTH);
        append(file, "AppendAfterSteps=1", 1, 10);
        byte[] unfinished = new byte[8 * LENGTH];
        Arrays.fill(unfinished, (byte) 7);
        Files.write(file, unfinished, StandardOpenOption.APPEND);
        append(file, "", 1, 20);
        String sums = "print(h5.attrs['NumSteps'], *[(name, int(h5[name]['v'][()].sum())) for name in h5])";
        assertThat(Hdf5.python("edit.py", file, sums))
                .isEqualToIgnoringNewLines("3 ('Step0', 500000) ('Step1', 10) ('Step2', 20)");
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
    }

    @Test
    void aHugeShapeWithFewElementsTakesLittleRoom() {
        Path file = dir.resolve("sparse.h5");
        AdiosIO io = Steps.io("");
        Variable<int[]> v = io.defineVariable("v", INT32, Shape.global(1L << 30, 1L << 20));
        Box corner = Box.of(new long[] {(1L << 30) - 1, (1L << 20) - 2}, new long[] {1, 2});
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            out.put(v, corner, new int[] {5, 6});
            out.endStep();
        }
        assertThat(file.toFile().length()).isLessThan(200_000);
        assertThat(Hdf5.python("edit.py", file, "print(h5['Step0/v'][-1, -3:])"))
                .isEqualToIgnoringNewLines("[0 5 6]");
        assertThat(io.verify(file).damage()).isEmpty();
    }

    @Test
    void stepsOfAdios2AreDroppedAndWrittenAnew() {
        Path file = dir.resolve("theirs.h5");
        Hdf5.python("write_steps.py", file);
        AdiosIO io = Steps.io("AppendAfterSteps=2");
        Value<Double> time = io.defineValue("time", FLOAT64);
        try (WriteEngine out = io.openAppender(file)) {
            for (int i = 0; i < 20; i++) {
                out.put(time, (double) -out.beginStep());
                out.endStep();
            }
        }
        assertThat(Hdf5.python("edit.py", file, "print(len(h5), sum(h5[name]['time'][()] for name in h5))"))
                .isEqualToIgnoringNewLines("22 -229.0");
        assertThat(Hdf5.tool("bpls", "-d", "-n", "30", file, "time")).contains("0 1 -2 -3 -4", "-20 -21");
    }

    @Test
    void whatItsOwnerAddedStaysAndARepackedFileGoesOn() {
        Path file = Steps.SMALL.write(dir.resolve("run.h5"), 2, 4);
        Hdf5.python("edit.py", file, "h5['notes'] = 'good run'");
        Path repacked = dir.resolve("repacked.h5");
        Hdf5.tool("h5repack", "--low=1", "--high=1", file, repacked);
        for (Path each : new Path[] {file, repacked}) {
            assertThat(Steps.check(new Steps(5, "AppendAfterSteps=2").write(each, 3, 1)))
                    .isEqualTo(3);
            assertThat(Hdf5.python("edit.py", each, "print(*sorted(h5), h5['notes'].asstr()[()])"))
                    .isEqualToIgnoringNewLines("Step0 Step1 Step2 notes good run");
        }
    }

    @Test
    void aLaterLayoutIsRefusedAndLeftAsItIs() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("future.h5"), 2, 2);
        Hdf5.python("edit.py", file, "h5['Step1'].attrs['jadios_step'] = [2, 0]");
        byte[] before = Files.readAllBytes(file);
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.info().producer() + " " + in.info().formatVersion()).isEqualTo("jadios 1");
            Steps.check(in, 0);
            assertThatThrownBy(() -> in.variables(1))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("layout version 2");
        }
        assertThatThrownBy(() -> Steps.io("").openAppender(file)).hasMessageContaining("layout version 2");
        assertThat(file).hasBinaryContent(before);
    }

    /** Its root has nodes of 80 KiB, which only a group that h5py added can still need. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileOfTheFirstReleaseGoesOnPastItsRoot(boolean withGroup) throws IOException {
        Path file =
                Files.copy(Tools.root().resolve("src/test/resources/releases/1.0.0/fixture.h5"), dir.resolve("old.h5"));
        if (withGroup) {
            Hdf5.python("edit.py", file, "[h5.require_group(f'mine/{i}') for i in range(20)]");
        }
        AdiosIO io = Steps.io("");
        Value<Double> time = io.defineValue("time", FLOAT64);
        long steps = 0;
        long size = Files.size(file);
        try (WriteEngine out = io.openAppender(file)) {
            while (steps < 50) {
                steps = out.beginStep() + 1;
                out.put(time, 0.5 * (steps - 1));
                out.endStep();
            }
        }
        assertThat(Files.size(file) - size).isLessThan(withGroup ? 2_000_000 : 100_000);
        assertThat(
                        Hdf5.python(
                                "edit.py",
                                file,
                                "h5['more'] = 1; print(sum(h5[f'Step{i}/time'][()] for i in range(50)), len(h5.get('mine', [])))"))
                .isEqualToIgnoringNewLines("612.5 " + (withGroup ? 20 : 0));
        assertThat(io.verify(file).damage()).isEmpty();
    }

    @Test
    void linksAndAttributesOfEveryKindSurviveAppends() {
        Path file = Steps.SMALL.write(dir.resolve("run.h5"), 2, 40);
        Hdf5.python(
                "edit.py",
                file,
                "import h5py; h5['latest'] = h5py.SoftLink('/Step39'); h5.attrs['note'] = 'good run';"
                        + " h5.attrs['pair'] = np.array((1, 2.5), 'i4,f8')");
        Steps.SMALL.write(file, 2, 1);
        Hdf5.python(
                "edit.py", file, "import h5py; h5['other'] = h5py.ExternalLink('other.h5', '/x'); h5.attrs['n'] = 2");
        Steps.SMALL.write(file, 2, 1);
        assertThat(
                        Hdf5.python(
                                "edit.py",
                                file,
                                "print(h5['latest/number'][()], h5.get('other', getlink=True).filename, h5.attrs['note'], h5.attrs['pair'], h5['Step41/number'][()])"))
                .isEqualToIgnoringNewLines("39 other.h5 good run (1, 2.5) 41");
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
    }

    @Test
    void adios2AppendsToOursAndWeGoOn() {
        Path file = dir.resolve("shared.h5");
        for (int round = 0; round < 2; round++) {
            AdiosIO io = Steps.io("");
            Value<Double> time = io.defineValue("time", FLOAT64);
            try (WriteEngine out = io.openAppender(file)) {
                for (int i = 0; i < 40; i++) {
                    out.beginStep();
                    out.put(time, 1.0);
                    out.endStep();
                }
            }
            Hdf5.python("write_steps.py", file, "a");
        }
        assertThat(Hdf5.python("edit.py", file, "print(len(h5), sum(h5[name]['time'][()] for name in h5))"))
                .isEqualToIgnoringNewLines("140 950.0");
        try (ReadEngine in = Adios.open(file)) {
            assertThat(Arrays.stream(in.get(
                                    in.variable("time", FLOAT64),
                                    Selection.all().overSteps(0, 140)))
                            .sum())
                    .isEqualTo(950);
        }
    }
}
