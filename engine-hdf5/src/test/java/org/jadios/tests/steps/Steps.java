package org.jadios.tests.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;

import java.nio.file.Path;
import java.util.Arrays;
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
 * Steps whose contents follow from their number, so that any state of a file can be judged. check_steps.py knows them
 * too.
 *
 * @param columns the length of each rank's row of the field
 */
public record Steps(int columns, String options) {
    public static final Steps SMALL = new Steps(12, "");

    /** Returns an IO with parameters such as {@code "Checksums=Off Threads=1"}. {@code Deflate=T} compresses T. */
    public static AdiosIO io(Communicator comm, String options) {
        AdiosIO io = Adios.create(comm).declareIO("test");
        for (String option : options.isBlank() ? new String[0] : options.strip().split(" +", -1)) {
            String[] pair = option.split("=", 2);
            if (pair[0].equals("Deflate")) {
                for (String variable : pair[1].split(",", -1)) {
                    io.addOperation(variable, "blosc", Map.of("compressor", "zlib"));
                }
            } else {
                io.setParameter(pair[0], pair[1]);
            }
        }
        return io;
    }

    /** Returns an IO for this rank alone. */
    public static AdiosIO io(String options) {
        return io(Communicator.self(), options);
    }

    /** Returns these steps with more options. */
    public Steps with(String more) {
        return new Steps(columns, (options + " " + more).strip());
    }

    /** Appends steps, to a file that may be new. */
    public Path write(Path file, int ranks, long steps) {
        ThreadRanks.run(ranks, comm -> append(comm, file, steps, step -> {}));
        return file;
    }

    /** Appends steps, and reports each after its end. Collective. */
    public void append(Communicator comm, Path file, long steps, LongConsumer ended) {
        int rank = comm.rank();
        AdiosIO io = io(comm, options);
        Variable<double[]> field = io.defineVariable("field", FLOAT64, Shape.global(comm.size(), columns));
        Variable<int[]> ids = io.defineVariable("e/ids", INT32, Shape.joinedRows());
        Variable<int[]> cells = io.defineVariable("cells", INT32, Shape.local());
        Value<Long> number = io.defineValue("number", INT64);
        Value<String> label = io.defineLocalValue("label", STRING);
        io.defineAttribute("field/unit", "K");
        try (WriteEngine out = io.openAppender(file)) {
            for (long left = steps; left > 0; left--) {
                long step = out.beginStep();
                io.defineAttribute("phase", INT64, step / 2);
                out.putDeferred(field, row(rank), field(step, rank));
                out.put(ids, ids(step, rank));
                out.put(cells, ids(step + 1, rank));
                out.put(number, step);
                out.put(label, "rank " + rank);
                out.endStep();
                ended.accept(step);
            }
        }
    }

    private Box row(int rank) {
        return Box.of(new long[] {rank, 0}, new long[] {1, columns});
    }

    private double[] field(long step, int rank) {
        return IntStream.range(0, columns)
                .mapToDouble(i -> 1e7 * step + rank * columns + i)
                .toArray();
    }

    private static int[] ids(long step, int rank) {
        return IntStream.range(0, (int) (step + rank) % 4)
                .map(i -> 100 * (int) step + 10 * rank + i)
                .toArray();
    }

    /** Compares all that a file holds, with its checksums too, and returns its number of steps. */
    public static long check(Path file) {
        return checkLast(file, Long.MAX_VALUE);
    }

    /** Like {@link #check(Path)}, but of the steps before the last few it compares only a sample. */
    public static long checkLast(Path file, long steps) {
        try (ReadEngine in = Adios.open(file)) {
            for (long step = 0; step < in.stepCount(); step++) {
                if (step >= in.stepCount() - steps || step % 500 == 0) {
                    check(in, step);
                }
            }
            return in.stepCount();
        }
    }

    /** Has the HDF5 library compare the last steps and a sample of the others, and returns the number of steps. */
    public static long checkWithLibrary(Path file) {
        try (NativeJudge judge = NativeJudge.reading(file)) {
            long steps = (long) judge.attribute("/", "NumSteps")[0];
            assertThat(judge.linkCount("/")).as("groups in the root").isEqualTo(steps);
            for (long step = 0; step < steps; step++) {
                if (step >= steps - 50 || step % 37 == 0) {
                    double[] field = judge.read("Step" + step + "/field");
                    assertThat(Arrays.mismatch(field, new Steps(field.length, "").field(step, 0)))
                            .as("first difference in step %s", step)
                            .isEqualTo(-1);
                    assertThat(judge.read("Step" + step + "/number")).containsExactly((double) step);
                }
            }
            return steps;
        }
    }

    /** Compares one step. */
    public static void check(ReadEngine in, long step) {
        // A dataset that a test has added beside the steps is named by its absolute path.
        var own = in.variables(step).stream()
                .filter(variable -> step > 0 || !variable.name().startsWith("/"))
                .toList();
        assertThat(own).extracting(Variable::name).containsExactly("cells", "e/ids", "field", "label", "number");
        assertThat(in.get(in.value("number", INT64), step)).isEqualTo(step);
        assertThat(in.attributes(step)).containsOnlyKeys("field/unit", "phase");
        assertThat(in.attributes(step).get("field/unit").values()).containsExactly("K");
        assertThat(in.attributes(step).get("phase").values()).containsExactly(step / 2);
        Variable<?> field = own.get(2);
        long ranks = in.shape(field, step)[0];
        Steps steps = new Steps((int) in.shape(field, step)[1], "");
        assertThat(in.blocks(field, step)).hasSize((int) ranks);
        for (int rank = 0; rank < ranks; rank++) {
            Selection block = Selection.block(rank).atStep(step);
            assertThat(in.get(field, Selection.box(steps.row(rank)).atStep(step)))
                    .isEqualTo(steps.field(step, rank));
            assertThat(in.get(own.get(1), block)).isEqualTo(ids(step, rank));
            assertThat(in.get(own.get(0), block)).isEqualTo(ids(step + 1, rank));
            assertThat(in.get(own.get(3), block)).isEqualTo(new String[] {"rank " + rank});
        }
    }
}
