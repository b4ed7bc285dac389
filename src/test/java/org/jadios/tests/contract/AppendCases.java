package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.UINT32;

import java.util.Arrays;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.storage.StoragePath;
import org.jadios.tests.contract.model.Elements;

/** Continuing a dataset, and going back to an earlier step. */
class AppendCases extends Cases {
    private void appendNumbers(String keep, int... numbers) {
        restart();
        if (!keep.isEmpty()) {
            io.setParameter("AppendAfterSteps", keep);
        }
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        append(Arrays.stream(numbers)
                .<Puts>mapToObj(number -> out -> {
                    io.defineAttribute("last", INT32, number);
                    out.put(v, count(number, 2000));
                })
                .toArray(Puts[]::new));
    }

    private void assertNumbers(int... numbers) {
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(numbers.length);
            assertThat(in.info().unclosed()).isFalse();
            for (int step = 0; step < numbers.length; step++) {
                int[] actual =
                        in.get(in.variable("v", INT32), Selection.block(rank).atStep(step));
                Elements.assertSame(actual, count(numbers[step], 2000), () -> "v");
                assertThat(in.attributes(step).get("last").value(INT32)).isEqualTo(numbers[step]);
            }
        }
        comm.barrier();
    }

    @Case(ranks = 2)
    void goingBackToAStepHoldsForOneOpenAndNeedsThatStep() {
        refused(AdiosException.class, () -> io.openAppender(path, 2), "no such file", path);
        assertThat(StoragePath.of(path).exists()).isFalse();
        comm.barrier();
        appendNumbers("", 1, 2, 3);
        refused(AdiosException.class, () -> io.openAppender(path, -1), "cannot keep -1", path);
        refused(AdiosException.class, () -> io.openAppender(path, 4), "has 3 finished", path);
        comm.barrier();
        assertNumbers(1, 2, 3);
        io.openAppender(path, 2).close();
        assertNumbers(1, 2);
        append(out -> {}, out -> {});
        append(out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(5);
            assertThat(in.get(in.variable("v", INT32), Selection.block(rank).atLastStep()))
                    .isEqualTo(count(2, 2000));
        }
    }

    @Case(ranks = 4)
    void appendCreatesContinuesAndGoesBack() {
        appendNumbers("");
        assertNumbers();
        appendNumbers("", 1, 2);
        appendNumbers("");
        appendNumbers("99", 3, 4);
        assertNumbers(1, 2, 3, 4);
        appendNumbers("3");
        assertNumbers(1, 2, 3);
        appendNumbers("1", 5, 6);
        assertNumbers(1, 5, 6);
        appendNumbers("-1", 7);
        appendNumbers("-3", 8);
        assertNumbers(1, 5, 8);
        appendNumbers("0", 9);
        assertNumbers(9);
        assertThat(io.verify(path).damage()).isEmpty();
    }

    @Case
    void droppedStepsLeaveNothingBehind() {
        Variable<int[]> v = define("v", INT32, Shape.global(5000));
        Variable<int[]> gone = define("gone", INT32, Shape.local());
        write(out -> out.put(v, count(1, 5000)), out -> {
            io.defineAttribute("note", "dropped");
            out.put(v, count(1, 5000));
            out.put(gone, count(0, 3));
        });
        restart();
        io.setParameter("AppendAfterSteps", "1");
        Variable<int[]> again = define("v", INT32, Shape.global(5000));
        append(out -> out.put(again, Box.of(0, 1), new int[1]));
        try (ReadEngine in = read()) {
            assertThat(in.get(v, at(1))).containsOnly(0);
            assertThat(in.variables()).extracting(Variable::name).containsExactly("v");
            assertThat(in.attributes()).isEmpty();
        }
        restart();
        Variable<double[]> reborn = define("gone", FLOAT64, Shape.global(1));
        append(out -> out.put(reborn, new double[] {0.5}));
        assertThat(Adios.read(path, "gone", FLOAT64)).containsExactly(0.5);
    }

    @Case(ranks = 4)
    void typeKindAndDimensionsStayFixedOverAppends() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        // The last step lacks the variable, and the rank that had it is not the one that changes it.
        write(
                out -> {
                    if (rank == 3) {
                        out.put(v, count(0, 2));
                    }
                },
                out -> {});
        refusedAppend(UINT32, Shape.joinedRows(), "int32_t", "uint32_t");
        refusedAppend(INT32, Shape.local(), "joined array", "local array");
        refusedAppend(INT32, Shape.joinedRows(2), "2-D", "1-D");
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(2);
            assertThat(in.get(v, at(0))).containsExactly(0, 1);
        }
    }

    private void refusedAppend(DataType<int[], ?> type, Shape shape, Object... words) {
        restart();
        Variable<int[]> v = define("v", type, shape);
        refusedStep(v, words);
    }

    private void refusedStep(Variable<int[]> v, Object... words) {
        try (WriteEngine out = io.openAppender(path)) {
            assertThat(out.beginStep()).isEqualTo(2);
            if (rank == 0) {
                // The put may notice already. The step must be refused either way.
                Throwable early = catchThrowable(() -> out.put(v, count(0, 2)));
                assertThat(early == null || early instanceof UsageException).isTrue();
            }
            assertThat(refused(AdiosException.class, out::endStep, words)).hasMessageContaining("'v'");
        }
    }

    @Case
    void compressedOrPlainStaysFixedOverAppends() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        write(out -> out.put(v, count(0, 500)), out -> {});
        restart();
        if (!setup.compresses()) {
            io.addOperation("v", "blosc", Map.of("compressor", "zlib"));
        }
        refusedStep(io.defineVariable("v", INT32, Shape.joinedRows()), "compress");
    }
}
