package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.INT32;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DatasetInfo;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.StoragePath;

/** Datasets as a whole: choosing the format, opening, replacing and checking. */
class DatasetCases extends Cases {
    @Case
    void theNameChoosesTheFormatAndReadersTellItFromTheContent() {
        Adios.write(path, "v", INT32, count(0, 6), 2, 3);
        try (ReadEngine in = Adios.open(path)) {
            DatasetInfo info = in.info();
            assertThat(info.format()).isEqualTo(setup.format);
            assertThat(info.path()).isEqualTo(path);
            assertThat(List.of(info.columnMajor(), info.flattened(), info.unclosed()))
                    .containsOnly(false);
            assertThat(info.notices()).isEmpty();
            assertThat(in.shape(in.variable("v", INT32), 0)).containsExactly(2, 3);
        }
        path = folder.resolve("new folder").resolve(setup.isHdf5() ? "misnamed.bp" : "misnamed.h5");
        io.setEngine(setup.format.toLowerCase(Locale.ROOT));
        write(out -> out.put(io.defineValue("n", INT32), 4));
        try (ReadEngine in = Adios.open(path)) {
            assertThat(in.info().format()).isEqualTo(setup.format);
            assertThat(in.get(in.value("n", INT32))).isEqualTo(4);
        }
    }

    @Case
    void iosAreDeclaredOnceAndBadSettingsFailAtOnce() {
        Adios adios = Adios.create();
        AdiosIO sim = adios.declareIO("sim");
        assertThat(adios.io("sim")).isSameAs(sim);
        assertThat(sim.name()).isEqualTo("sim");
        refused(UsageException.class, () -> adios.declareIO("sim"), "sim");
        refused(AdiosException.class, () -> adios.io("other"), "other");
        refused(UsageException.class, () -> sim.setParameter("numaggregators", "many"), "NumAggregators", "many");
        refused(AdiosException.class, () -> sim.addOperation("v", "magic", Map.of()), "magic");
    }

    @Case
    void aWriterReplacesADatasetWhole() {
        Variable<int[]> old = define("old", INT32, Shape.local());
        io.defineAttribute("old", "text");
        write(out -> out.put(old, count(0, 9000)), out -> out.put(old, count(0, 9)));
        restart();
        write(out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isOne();
            assertThat(in.variables()).isEmpty();
            assertThat(in.attributes()).isEmpty();
            refused(NotFoundException.class, () -> in.variable("old", INT32), "'old'");
        }
    }

    @Case(ranks = 4)
    void whatIsNoDatasetIsRefusedOnEveryRankAndKept() {
        refused(AdiosException.class, this::read, path);
        refused(NotFoundException.class, () -> Adios.open(path), path);
        Path thesis = folder.resolve("thesis" + setup.suffix());
        Path papers = folder.resolve("papers" + setup.suffix());
        if (rank == 0) {
            writeText(thesis, "chapter 1");
            StoragePath.of(papers).createFolder();
            writeText(papers.resolve("data.0"), "chapter 2");
            writeText(papers.resolve("notes.txt"), "chapter 3");
        }
        comm.barrier();
        for (Path other : List.of(thesis, papers)) {
            refused(AdiosException.class, () -> io.openWriter(other), other);
            refused(AdiosException.class, () -> io.openAppender(other), other);
            refused(AdiosException.class, () -> io.openReader(other), other);
        }
        refused(AdiosException.class, () -> io.openWriter(thesis.resolve("below" + setup.suffix())), thesis);
        assertThat(readText(thesis)).isEqualTo("chapter 1");
        assertThat(readText(papers.resolve("data.0"))).isEqualTo("chapter 2");
        assertThat(readText(papers.resolve("notes.txt"))).isEqualTo("chapter 3");
    }

    private static void writeText(Path file, String text) {
        try (SequentialOutput output = StoragePath.of(file).create()) {
            output.write(StandardCharsets.UTF_8.encode(text));
            output.commit();
        }
    }

    private static String readText(Path file) {
        return new String(StoragePath.of(file).readStart(1000), StandardCharsets.UTF_8);
    }

    @Case
    void aSecondWriterIsRefused() {
        Value<Integer> n = io.defineValue("n", INT32);
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, o -> o.put(n, 1));
            refused(AdiosException.class, () -> newIO(comm).openWriter(path), path, "writer");
            refused(AdiosException.class, () -> newIO(comm).openAppender(path), path, "writer");
            steps(out, o -> o.put(n, 2));
        }
        try (ReadEngine in = read()) {
            assertThat(List.of(in.get(n, 0), in.get(n, 1))).containsExactly(1, 2);
        }
    }

    @Case
    void aSoundDatasetVerifiesAndNeedsNoRepair() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        write(out -> out.put(v, count(0, 9000)), out -> out.put(v, count(0, 1000)));
        long[] last = new long[2];
        Verification result = io.verify(path, (done, total) -> {
            assertThat(done).isBetween(last[0], total);
            last[0] = done;
            last[1] = total;
        });
        assertThat(last).containsExactly(2, 2);
        assertThat(result.stepCount()).isEqualTo(2);
        assertThat(result.isIntact()).isTrue();
        assertThat(result.unchecked()).isEmpty();
        assertThat(result.checkedBytes()).isGreaterThanOrEqualTo(setup.compresses() ? 1 : 40_000);
        Repair repair = io.planRepair(path);
        assertThat(repair.actions()).isEmpty();
        assertThat(List.of(repair.keptSteps(), repair.droppedSteps())).containsExactly(2L, 0L);
    }

    @Case
    void thousandsOfVariablesAppearOverTime() {
        List<Variable<int[]>> all = IntStream.range(0, 1100)
                .mapToObj(i -> define("species/v" + i, INT32, Shape.global(1)))
                .toList();
        write(
                out -> IntStream.range(0, 65).forEach(i -> out.put(all.get(i), new int[] {i})),
                out -> IntStream.range(64, 1100).forEach(i -> out.put(all.get(i), new int[] {-i})),
                out -> out.put(all.get(1024), new int[] {5}));
        try (ReadEngine in = read()) {
            assertThat(in.variables()).hasSize(1100);
            assertThat(in.variables(2)).extracting(Variable::name).containsExactly("species/v1024");
            assertThat(in.get(all.get(64), Selection.all().overSteps(0, 2))).containsExactly(64, -64);
            assertThat(in.get(all.get(1024), Selection.all().overSteps(1, 2))).containsExactly(-1024, 5);
        }
    }

    @Case
    void oneLineWritesOrReadsAWholeArray() {
        Adios.write(path, "z", COMPLEX64, new float[] {1, 2, 3, 4});
        assertThat(Adios.read(path, "z", COMPLEX64)).containsExactly(1, 2, 3, 4);
        try (ReadEngine in = Adios.open(path)) {
            assertThat(in.shape(in.variable("z", COMPLEX64), 0)).containsExactly(2);
        }

        // A refused call leaves the dataset that it would have replaced.
        refused(UsageException.class, () -> Adios.write(path, "v", INT32, count(0, 5), 2, 3), "'v'", path, "5", "6");
        refused(UsageException.class, () -> Adios.write(path, "z", COMPLEX64, new float[3]), "'z'", "3");
        refused(UsageException.class, () -> Adios.write(path, "", INT32, count(0, 5)), "name");
        refused(UsageException.class, () -> Adios.read(path, "z", INT32), "'z'", "float complex");

        Adios.write(path, "none", INT32, new int[0]);
        assertThat(Adios.read(path, "none", INT32)).isEmpty();
        refused(NotFoundException.class, () -> Adios.read(path, "z", COMPLEX64), "'z'", "'none'", path);
    }
}
