package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.INT32;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.contract.model.Elements;

/** A shape belongs to a step, step numbers are the dataset's, and only {@code endStep} commits. */
class StepCases extends Cases {
    @Case
    void sizesThatChangeReadBackAsTheyWere() {
        int[] sizes = {200, 100, 300};
        Variable<int[]> global = define("global", INT32, Shape.globalPerStep());
        Variable<int[]> joined = define("joined", INT32, Shape.joinedRows());
        Variable<int[]> local = define("local", INT32, Shape.local());
        write(Arrays.stream(sizes)
                .<Puts>mapToObj(size -> out -> {
                    out.setShape(global, size);
                    List.of(global, joined, local).forEach(v -> out.put(v, count(size, size)));
                })
                .toArray(Puts[]::new));
        try (ReadEngine in = read();
                StreamEngine stream = io.openStream(path)) {
            for (int step = 0; step < 3; step++) {
                int[] expected = count(sizes[step], sizes[step]);
                assertThat(stream.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                for (Variable<int[]> v : List.of(global, joined)) {
                    assertThat(in.shape(v, step)).containsExactly(sizes[step]);
                    assertThat(in.get(v, at(step))).isEqualTo(expected);
                    assertThat(stream.get(v, Selection.all())).isEqualTo(expected);
                }
                assertThat(in.get(local, Selection.block(0).atStep(step))).isEqualTo(expected);
                assertThat(stream.get(local, Selection.block(0))).isEqualTo(expected);
            }
            refused(UsageException.class, () -> in.get(global, Selection.all().overSteps(0, 2)), "200", "100");
            Selection head = Selection.box(Box.of(0, 2)).overSteps(0, 3);
            assertThat(in.get(global, head)).containsExactly(200, 201, 100, 101, 300, 301);
        }
    }

    @Case
    void aSetShapeLastsForItsStepAlone() {
        Variable<int[]> fixed = define("fixed", INT32, Shape.global(2));
        Variable<int[]> perStep = define("perStep", INT32, Shape.globalPerStep());
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, o -> {
                o.setShape(fixed, 3);
                o.setShape(perStep, 1);
                o.put(fixed, count(0, 3));
                o.put(perStep, count(0, 1));
            });
            steps(out, o -> o.put(fixed, count(0, 2)));
            out.beginStep();
            refused(UsageException.class, () -> out.put(perStep, count(0, 1)), "setShape");
            refused(AdiosException.class, out::endStep, "'perStep'");
        }
        try (ReadEngine in = read()) {
            assertThat(in.shape(fixed, 0)).containsExactly(3);
            assertThat(in.shape(fixed, 1)).containsExactly(2);
        }
    }

    @Case
    void aVariableThatSkipsAStepKeepsTheDatasetsNumbers() {
        Variable<int[]> v = define("v", INT32, Shape.global(1));
        Value<Integer> n = io.defineValue("n", INT32);
        Value<Integer> once = io.defineValue("once", INT32);
        IntFunction<Puts> both = step -> out -> {
            out.put(v, new int[] {step});
            out.put(n, step);
        };
        write(both.apply(0), both.apply(1), out -> out.put(once, 9), both.apply(3), out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(5);
            assertThat(in.steps(v)).containsExactly(0, 1, 3);
            assertThat(in.variables()).extracting(Variable::name).containsExactly("n", "once", "v");
            assertThat(in.variables(2)).extracting(Variable::name).containsExactly("once");
            assertThat(in.variables(4)).isEmpty();
            assertThat(in.get(v, at(3))).containsExactly(3);
            assertThat(in.get(n, 3)).isEqualTo(3);
            assertThat(in.get(once)).isEqualTo(9);
            refused(NotFoundException.class, () -> in.get(v, at(2)), "'v'", "step 2", path);
            refused(NotFoundException.class, () -> in.get(n, 2), "'n'", "step 2");
            refused(NotFoundException.class, () -> in.shape(v, 2), "'v'", "step 2");
            refused(NotFoundException.class, () -> in.get(v, Selection.all().overSteps(1, 3)), "'v'", "2");
            refused(UsageException.class, () -> in.get(v, Selection.all()), "'v'", "atStep");
            refused(UsageException.class, () -> in.get(n), "'n'", "step");
        }
        assertThat(Adios.read(path, "v", INT32)).containsExactly(3);
    }

    @Case
    void aStepPastTheEndNamesTheValidRange() {
        Variable<int[]> v = define("v", INT32, Shape.global(1));
        Puts step = out -> out.put(v, new int[1]);
        write(step, step, step);
        try (ReadEngine in = read()) {
            refused(UsageException.class, () -> in.get(v, at(3)), "step 3", "0 to 2", path);
            refused(UsageException.class, () -> in.get(v, Selection.all().overSteps(1, 3)), "0 to 2");
            refused(UsageException.class, () -> in.get(v, Selection.all().overSteps(0, Long.MAX_VALUE)), "0 to 2");
            refused(UsageException.class, () -> in.get(v, at(1L << 32)), "0 to 2");
            refused(UsageException.class, () -> in.shape(v, -1), "0 to 2");
            refused(UsageException.class, () -> in.blocks(v, 3), "0 to 2");
            refused(UsageException.class, () -> in.variables(3), "0 to 2");
            refused(UsageException.class, () -> in.attributes(3), "0 to 2");
            refused(UsageException.class, () -> in.loadStep(3), "0 to 2");
            assertThat(in.get(v, at(2))).containsExactly(0);
        }
    }

    @Case
    void callsOutOfOrderFail() {
        Variable<int[]> v = define("v", INT32, Shape.global(1));
        Value<Integer> n = io.defineValue("n", INT32);
        WriteEngine out = io.openWriter(path);
        try (out) {
            refused(UsageException.class, () -> out.put(v, new int[1]), "'v'", "beginStep");
            refused(UsageException.class, () -> out.putDeferred(v, new int[1]), "'v'", "beginStep");
            refused(UsageException.class, () -> out.put(n, 1), "'n'", "beginStep");
            refused(UsageException.class, () -> out.setShape(v, 2), "beginStep");
            refused(UsageException.class, out::endStep, "beginStep");
            steps(out, o -> {
                refused(UsageException.class, o::beginStep, "endStep");
                o.put(v, new int[] {4});
            });
        }
        out.close();
        refused(UsageException.class, out::beginStep, "closed");
        ReadEngine in = read();
        assertThat(in.get(v, Selection.all())).containsExactly(4);
        in.close();
        in.close();
        refused(UsageException.class, () -> in.get(v, Selection.all()), "closed");
    }

    @Case
    void anExceptionInsideAStepPublishesNothingOfIt() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        Throwable failure = catchThrowable(() -> write(out -> out.put(v, count(0, 3)), out -> {
            io.defineAttribute("late", "text");
            out.put(v, count(0, 300_000));
            out.flush();
            throw new ArithmeticException("diverged");
        }));
        assertThat(failure).isInstanceOf(ArithmeticException.class);
        assertThat(failure.getSuppressed()).hasSize(1);
        assertThat(failure.getSuppressed()[0])
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("step 1");
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.attributes()).isEmpty();
            assertThat(in.info().unclosed()).isFalse();
        }
        append(out -> out.put(v, count(7, 2)));
        try (ReadEngine in = read()) {
            assertThat(in.get(v, at(0))).containsExactly(0, 1, 2);
            assertThat(in.get(v, at(1))).containsExactly(7, 8);
        }
    }

    @Case
    void aReaderSeesWholeStepsAndNeverWaits() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        try (WriteEngine out = io.openWriter(path);
                ReadEngine early = read()) {
            int[] lent = count(0, 5000);
            out.beginStep();
            out.putDeferred(v, lent);
            out.flush();
            Arrays.fill(lent, -1);
            try (ReadEngine in = read()) {
                assertThat(in.stepCount()).isZero();
                assertThat(in.variables()).isEmpty();
            }
            out.put(v, count(5000, 5));
            out.endStep();
            try (ReadEngine in = read()) {
                assertThat(in.get(v, at(0))).isEqualTo(count(0, 5005));
                assertThat(in.info().unclosed()).isTrue();
            }
            assertThat(early.stepCount()).isZero();
        }
    }

    @Case
    void aRefusedStepLeavesNoTraceInTheNext() {
        Variable<int[]> v = define("v", INT32, Shape.global(300_000));
        Variable<int[]> dropped = define("dropped", INT32, Shape.local());
        try (WriteEngine out = io.openWriter(path)) {
            io.defineAttribute("kept", "yes");
            out.beginStep();
            out.put(v, count(1, 300_000));
            out.put(dropped, count(0, 4));
            out.flush();
            assertThatThrownBy(() -> out.putPieces(dropped, Box.ofCount(9), (piece, bytes) -> {
                        throw new ArithmeticException("diverged");
                    }))
                    .hasMessageContaining("diverged");
            refused(AdiosException.class, out::endStep, "diverged");
            steps(out, o -> o.put(v, Box.of(1, 1), new int[] {5}), o -> o.put(dropped, Box.ofCount(1, 1), new int[1]));
        }
        try (ReadEngine in = read()) {
            int[] expected = new int[300_000];
            expected[1] = 5;
            Elements.assertSame(in.get(v, at(0)), expected, () -> "v");
            assertThat(in.steps(dropped)).containsExactly(1);
            assertThat(in.attributes(0)).containsOnlyKeys("kept");
        }
    }

    @Case
    void theNumberOfDimensionsStaysFixed() {
        Variable<int[]> v = define("v", INT32, Shape.globalPerStep());
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, o -> {
                o.setShape(v, 4);
                o.put(v, new int[4]);
            });
            out.beginStep();
            Throwable early = catchThrowable(() -> {
                out.setShape(v, 2, 2);
                out.put(v, new int[4]);
            });
            assertThat(early == null || early instanceof UsageException).isTrue();
            refused(AdiosException.class, out::endStep, "'v'", "2-D", "1-D");
        }
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(1);
        }
    }

    @Case
    void selectStepsShowsOnlyTheChosenSteps() {
        Value<Integer> n = io.defineValue("n", INT32);
        write(IntStream.range(0, 6)
                .<Puts>mapToObj(step -> out -> {
                    io.defineAttribute("since" + step, INT32, step);
                    out.put(n, 10 * step);
                })
                .toArray(Puts[]::new));
        restart();
        io.setParameter("SelectSteps", "1:n:2");
        try (ReadEngine in = io.openReader(path);
                StreamEngine stream = io.openStream(path)) {
            Variable<int[]> all = in.variable("n", INT32);
            assertThat(Arrays.stream(in.steps(all)).mapToObj(step -> in.get(n, step)))
                    .containsExactly(10, 30, 50);
            List<Integer> streamed = new ArrayList<>();
            while (stream.beginStep(Duration.ZERO) == StepStatus.OK) {
                streamed.add(stream.get(n));
                assertThat(stream.attributes()).hasSize(stream.get(n) / 10 + 1);
            }
            assertThat(streamed).containsExactly(10, 30, 50);
        }
    }

    @Case
    void aPutWithNoBoxFollowsTheShapeOfItsStep() {
        Variable<int[]> v = define("v", INT32, Shape.global(2, 3));
        Puts defined = out -> out.put(v, count(0, 6));
        write(
                defined,
                out -> {
                    out.setShape(v, 3, 2);
                    out.put(v, count(0, 6));
                },
                defined);
        try (ReadEngine in = read()) {
            assertThat(IntStream.range(0, 3)
                            .mapToObj(step -> in.blocks(v, step).get(0).box()))
                    .containsExactly(Box.ofCount(2, 3), Box.ofCount(3, 2), Box.ofCount(2, 3));
        }
    }
}
