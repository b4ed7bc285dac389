package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.COMPLEX128;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.LONG_DOUBLE;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT16;
import static org.jadios.DataType.UINT32;
import static org.jadios.DataType.UINT64;
import static org.jadios.DataType.UINT8;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** h5py, h5dump and ADIOS2 read what we write. */
@Tag("slow")
class OtherReadersTest {
    private static final int RANKS = 8;
    private static final int STEPS = 5;

    @TempDir
    Path dir;

    private static double[] block(int variable, int step, int rank) {
        int[] lengths = {6, 6, 5 + (3 * rank + step) % 6, 2 * (step + 1) * rank};
        return IntStream.range(0, lengths[variable])
                .mapToDouble(i -> 1_000_000 * variable + 10_000 * step + 100 * rank + i)
                .toArray();
    }

    private Path writeKinds(String name, String options) {
        Path file = dir.resolve(name);
        ThreadRanks.run(RANKS, comm -> {
            int rank = comm.rank();
            AdiosIO io = Steps.io(comm, options);
            Variable<double[]> v0 = io.defineVariable("v0", FLOAT64, Shape.local());
            Variable<double[]> v1 = io.defineVariable("v1", FLOAT64, Shape.global(48));
            Variable<double[]> v2 = io.defineVariable("v2", FLOAT64, Shape.local());
            Variable<double[]> v3 = io.defineVariable("v3", FLOAT64, Shape.joinedRows(2));
            try (WriteEngine out = io.openWriter(file)) {
                for (int step = 0; step < STEPS; step++) {
                    out.beginStep();
                    out.put(v0, block(0, step, rank));
                    out.putDeferred(v1, Box.of(6L * rank, 6), block(1, step, rank));
                    out.put(v2, block(2, step, rank));
                    out.putDeferred(v3, block(3, step, rank));
                    out.endStep();
                }
            }
        });
        return file;
    }

    @Test
    void everyValueOfEveryRankIsSeenInRankOrder() {
        List<Path> files = List.of(
                writeKinds("plain.h5", ""),
                writeKinds("relayed.h5", "AggregationType=TwoLevelShm NumAggregators=3"),
                writeKinds("deflated.h5", "Deflate=v0,v1,v2,v3"));
        for (Path file : files) {
            try (ReadEngine in = Adios.open(file)) {
                assertThat(in.variables())
                        .extracting(Variable::kind)
                        .containsExactly(Kind.LOCAL_ARRAY, Kind.GLOBAL_ARRAY, Kind.LOCAL_ARRAY, Kind.JOINED_ARRAY);
                for (int i = 0; i < 4 * STEPS * RANKS; i++) {
                    int variable = i % 4;
                    int step = i / 4 % STEPS;
                    int rank = i / 4 / STEPS;
                    assertThat(in.get(
                                    in.variable("v" + variable, FLOAT64),
                                    Selection.block(rank).atStep(step)))
                            .isEqualTo(block(variable, step, rank));
                }
            }
            assertThat(Hdf5.tool("h5dump", "-y", "-m", "%.0f", file)).contains("GROUP \"Step4\"", "3040769");
        }
        assertThat(Hdf5.python("check_kinds.py", files.toArray()).lines()).containsExactly("5 -", "5 -", "5 gzip");
    }

    private static <A> void putArray(AdiosIO io, WriteEngine out, DataType<A, ?> type, A elements) {
        String name = type.name().replace(' ', '_');
        out.put(io.defineVariable("arrays/" + name, type, Shape.global(2)), elements);
        io.defineArrayAttribute("of_" + name, type, elements);
    }

    @Test
    void everyTypeAndAttributeIsAnOrdinaryOneToOthers() {
        Path file = dir.resolve("types.h5");
        AdiosIO io = Steps.io("");
        io.defineAttribute("arrays/double/unit", "°C");
        io.defineArrayAttribute("labels", STRING, new String[] {"x", "größe"});
        io.defineArrayAttribute("large", INT32, IntStream.range(0, 50_000).toArray());
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            putArray(io, out, INT8, new byte[] {-1, 2});
            putArray(io, out, INT16, new short[] {-1, 2});
            putArray(io, out, INT32, new int[] {-1, 2});
            putArray(io, out, INT64, new long[] {-1, 2});
            putArray(io, out, UINT8, new byte[] {-1, 2});
            putArray(io, out, UINT16, new short[] {-1, 2});
            putArray(io, out, UINT32, new int[] {-1, 2});
            putArray(io, out, UINT64, new long[] {-1, 2});
            putArray(io, out, CHAR, new byte[] {'o', 'k'});
            putArray(io, out, FLOAT32, new float[] {-1.5f, 2});
            putArray(io, out, FLOAT64, new double[] {-1.5, 2});
            putArray(io, out, LONG_DOUBLE, new double[] {-1.5, 2});
            putArray(io, out, COMPLEX64, new float[] {1, -2, 3, 4});
            putArray(io, out, COMPLEX128, new double[] {1, -2, 3, 4});
            out.put(io.defineValue("text", STRING), "naïve 🌡");
            out.put(io.defineValue("🌡", FLOAT64), 21.5);
            out.put(io.defineValue("z", COMPLEX128), new Complex(1, -2));
            out.endStep();
            out.beginStep();
            io.defineAttribute("arrays/double/unit", "K");
            out.put(io.value("text", STRING), "longer than at first");
            out.endStep();
        }
        assertThat(Hdf5.python("check_types.py", file)).isEqualToIgnoringNewLines("14 types");
        assertThat(Hdf5.tool("h5dump", "-H", file)).contains("H5T_CSET_UTF8", "ATTRIBUTE \"jadios_step\"");
    }

    /** Such a group is a symbol table of three levels. */
    @Test
    void stepsOfThousandsOfVariablesAreWhole() {
        Path file = dir.resolve("many.h5");
        AdiosIO io = Steps.io("");
        List<Variable<int[]>> all = IntStream.range(0, 4000)
                .mapToObj(i -> io.defineVariable("g/v" + i, INT32, Shape.global(1)))
                .toList();
        try (WriteEngine out = io.openWriter(file)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                for (int i = 0; i < all.size(); i++) {
                    out.put(all.get(i), new int[] {i + step});
                }
                out.endStep();
            }
        }
        assertThat(Hdf5.tool("h5dump", "-d", "Step0/g/v3999", "-d", "Step1/g/v3999", file))
                .containsSubsequence("(0): 3999", "(0): 4000");
        assertThat(io.verify(file).damage()).isEmpty();
        assertThat(io.verify(file).checkedBytes()).isEqualTo(2 * 4000 * 4);
    }

    @Test
    void anyOperationBecomesDeflateWithOneNotice() {
        Path file = dir.resolve("packed.h5");
        try (Log log = new Log()) {
            ThreadRanks.run(3, comm -> {
                AdiosIO io = Steps.io(comm, "");
                io.addOperation("T", "zstd", Map.of());
                Variable<int[]> t = io.defineVariable("T", INT32, Shape.global(700, 300));
                // Rank 0 has no part in it, and the others share every chunk.
                int[] mine = IntStream.range(0, 700 * 150)
                        .map(i -> i / 150 * 300 + 150 * (comm.rank() - 1) + i % 150)
                        .toArray();
                try (WriteEngine out = io.openWriter(file)) {
                    for (int step = 0; step < 2; step++) {
                        out.beginStep();
                        if (comm.rank() > 0) {
                            out.put(t, Box.of(new long[] {0, 150L * (comm.rank() - 1)}, new long[] {700, 150}), mine);
                        }
                        out.endStep();
                    }
                }
            });
            assertThat(log.lines()).singleElement().asString().contains("deflate", "zstd", "packed.h5");
        }
        assertThat(file.toFile().length()).isLessThan(700 * 300 * 4 / 3);
        assertThat(Hdf5.python("check_packed.py", file)).isEqualToIgnoringNewLines("gzip True");
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.operators(in.variable("T", INT32), 1)).containsExactly("deflate", "shuffle");
        }
    }
}
