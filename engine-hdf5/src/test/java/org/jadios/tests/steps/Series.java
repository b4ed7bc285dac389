package org.jadios.tests.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * Steps that fit the Plain or the NetCDF layout, and whose contents follow from their number.
 *
 * @param columns the length of each of the two rows of the field
 */
public record Series(int columns, String options) {
    private boolean isPlain() {
        return options.contains("Layout=Plain");
    }

    private String name(String variable, long step) {
        return isPlain() ? "data/" + step + "/" + variable : variable;
    }

    /** Appends steps, to a file that may be new. */
    public Path write(Path file, int ranks, long steps) {
        ThreadRanks.run(ranks, comm -> append(comm, file, steps, step -> {}));
        return file;
    }

    /** Appends steps, and reports each after its end. Collective. */
    public void append(Communicator comm, Path file, long steps, LongConsumer ended) {
        AdiosIO io = Steps.io(comm, options);
        Map<String, Variable<double[]>> fields = new HashMap<>();
        Map<String, Value<Long>> times = new HashMap<>();
        io.defineArrayAttribute("field/_ARRAY_DIMENSIONS", STRING, new String[] {"y", "x"});
        try (WriteEngine out = io.openAppender(file)) {
            for (long left = steps; left > 0; left--) {
                long step = out.beginStep();
                Variable<double[]> field = fields.computeIfAbsent(
                        name("field", step), name -> io.defineVariable(name, FLOAT64, Shape.global(2, columns)));
                for (int row = comm.rank(); row < 2; row += comm.size()) {
                    out.put(
                            field,
                            Box.of(new long[] {row, 0}, new long[] {1, columns}),
                            Arrays.copyOfRange(field(step, 2 * columns), row * columns, (row + 1) * columns));
                }
                out.put(times.computeIfAbsent(name("time", step), name -> io.defineValue(name, INT64)), 10 * step);
                out.endStep();
                ended.accept(step);
            }
        }
    }

    private static double[] field(long step, int length) {
        return IntStream.range(0, length).mapToDouble(i -> 1e7 * step + i).toArray();
    }

    /** Compares every step, and returns their number. */
    public long check(Path file) {
        try (ReadEngine in = Adios.open(file)) {
            for (long step = 0; step < in.stepCount(); step++) {
                assertThat(in.variables(step))
                        .extracting(Variable::name)
                        .containsExactly(name("field", step), name("time", step));
                double[] field = in.get(
                        in.variable(name("field", step), FLOAT64),
                        Selection.all().atStep(step));
                assertThat(Arrays.mismatch(field, field(step, 2 * columns)))
                        .as("first difference in step %s", step)
                        .isEqualTo(-1);
                assertThat(in.get(in.value(name("time", step), INT64), step)).isEqualTo(10 * step);
            }
            return in.stepCount();
        }
    }

    /** Has the HDF5 library compare every step, and returns their number. */
    public long checkWithLibrary(Path file) {
        try (NativeJudge judge = NativeJudge.reading(file)) {
            // Before the first step a Plain file has only the journal's group.
            int steps = isPlain()
                    ? (judge.linkCount("/") == 1 ? 0 : (int) judge.linkCount("data"))
                    : judge.read("time").length;
            double[] all = isPlain() || steps == 0 ? new double[0] : judge.read("field");
            assertThat(all.length).isEqualTo(isPlain() ? 0 : steps * 2 * columns);
            for (int step = 0; step < steps; step++) {
                double[] field = isPlain()
                        ? judge.read(name("field", step))
                        : Arrays.copyOfRange(all, step * 2 * columns, (step + 1) * 2 * columns);
                assertThat(Arrays.mismatch(field, field(step, 2 * columns)))
                        .as("first difference in step %s", step)
                        .isEqualTo(-1);
                assertThat(judge.read(name("time", step))[isPlain() ? 0 : step]).isEqualTo(10.0 * step);
            }
            return steps;
        }
    }
}
