package org.jadios.tests.contract.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Partition;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;

/** Compares all that a reader tells with a plan: listings, every element, and random selections into random memory. */
public final class Checker {
    private final Plan plan;
    private final ReadEngine in;
    private final Random random;
    private final List<Runnable> afterBatch = new ArrayList<>();
    private boolean minMax = true;
    private int readers;
    private ReadBatch batch;
    private UnaryOperator<Selection> when;

    /** Creates a checker whose selections follow from the seed. */
    public Checker(Plan plan, ReadEngine in, long seed) {
        this.plan = plan;
        this.in = in;
        this.random = new Random(seed);
    }

    /** Expects that the dataset records no min/max. */
    public Checker withoutMinMax() {
        minMax = false;
        return this;
    }

    /** Loads each step and runs its batch through the given number of reading ranks, which makes checks collective. */
    public Checker aggregated(int count) {
        readers = count;
        return this;
    }

    /** Checks a stream step by step, or any other reader from its last step to its first. */
    public void check() {
        int steps = plan.steps().size();
        if (in instanceof StreamEngine stream) {
            for (int step = 0; step < steps; step++) {
                assertThat(stream.beginStep(Duration.ofSeconds(20))).isEqualTo(StepStatus.OK);
                assertThat(stream.currentStep()).isEqualTo(step);
                assertThat(in.attributes()).isEqualTo(plan.attributes(step));
                when = selection -> selection;
                checkStep(step);
            }
            assertThat(stream.beginStep(Duration.ofSeconds(20))).isEqualTo(StepStatus.END_OF_STREAM);
            return;
        }
        assertThat(in.stepCount()).isEqualTo(steps);
        for (int step = steps - 1; step >= 0; step--) {
            int number = step;
            when = selection -> selection.atStep(number);
            checkStep(step);
        }
        assertThat(in.attributes()).isEqualTo(plan.attributes(steps - 1));
        for (Spec spec : plan.specs()) {
            assertThat(in.findVariable(spec.name()).map(in::steps).orElse(new long[0]))
                    .as("steps of %s", spec)
                    .isEqualTo(plan.stepsOf(spec));
        }
    }

    private void checkStep(int number) {
        Step step = plan.steps().get(number);
        if (readers > 0) {
            in.loadStep(number);
        }
        List<Spec> present = plan.specs().stream().filter(step::has).toList();
        assertThat(in.variables(number).stream().map(Variable::name).toList())
                .as("variables of step %d", number)
                .isEqualTo(present.stream().map(Spec::name).sorted().toList());
        assertThat(in.attributes(number)).as("attributes of step %d", number).isEqualTo(plan.attributes(number));
        batch = in.batch();
        present.forEach(spec -> checkVariable(spec, spec.type(), step, number));
        if (readers > 0) {
            batch.runAggregated(readers);
        } else {
            batch.run();
        }
        afterBatch.forEach(Runnable::run);
        afterBatch.clear();
    }

    private <A> void checkVariable(Spec spec, DataType<A, ?> type, Step step, int number) {
        String what = spec + " at step " + number;
        Variable<A> variable = in.variable(spec.name(), type);
        assertThat(variable.kind()).as(what).isEqualTo(spec.kind());
        if (spec.kind() != Kind.LOCAL_ARRAY) {
            Box whole = step.whole(spec);
            assertThat(in.shape(variable, number)).as(what).isEqualTo(whole.count());
            expect(variable, Selection.all(), whole, step.read(spec, type, whole), what);
            for (int i = 0; i < 3 && whole.ndim() > 0; i++) {
                Box box = Plans.boxIn(whole, random);
                expect(variable, Selection.box(box), box, step.read(spec, type, box), what);
            }
        }
        if (spec.kind() != Kind.GLOBAL_VALUE) {
            checkBlocks(variable, spec, step, number);
        }
        if (!spec.kind().isValue()) {
            checkShare(variable, spec, step, what);
        }
    }

    private <A> void checkBlocks(Variable<A> variable, Spec spec, Step step, int number) {
        DataType<A, ?> type = variable.type();
        List<Put> puts = step.blocks(spec);
        List<Block> blocks = in.blocks(variable, number);
        assertThat(blocks).as("blocks of %s at step %d", spec, number).hasSameSizeAs(puts);
        for (int b = 0; b < puts.size(); b++) {
            Put put = puts.get(b);
            Block block = blocks.get(b);
            String what = "block " + b + " of " + spec + " at step " + number;
            assertThat(List.of(block.number(), block.writer(), block.box()))
                    .as(what)
                    .isEqualTo(List.of(b, put.rank(), put.box()));
            if (!spec.kind().isValue()) {
                assertThat(block.minMax())
                        .as(what)
                        .isEqualTo(Elements.minMax(type, minMax ? List.of(put.data()) : List.of()));
            }
            Selection selection = Selection.block(b);
            if (in.info().format().equals("HDF5") && step.overwritten(spec, b)) {
                assertThatThrownBy(() -> in.get(variable, when.apply(selection)), what)
                        .isInstanceOf(UnsupportedException.class);
                continue;
            }
            Box whole = Box.ofCount(put.box().count());
            Box part = Plans.boxIn(whole, random);
            expect(variable, selection, whole, put.data(), what);
            expect(variable, Selection.block(b, part), part, Elements.cut(type, put.data(), whole, part), what);
        }
        if (!spec.kind().isValue()) {
            List<Object> all = minMax ? puts.stream().map(Put::data).toList() : List.of();
            assertThat(in.minMax(variable, number))
                    .as("%s at step %d", spec, number)
                    .isEqualTo(Elements.minMax(type, all));
        }
    }

    private <A> void checkShare(Variable<A> variable, Spec spec, Step step, String what) {
        Spec rows = spec;
        Step laidOut = step;
        if (spec.kind() == Kind.LOCAL_ARRAY) {
            List<Put> blocks = step.blocks(spec);
            List<Box> rowShapes = blocks.stream()
                    .map(put -> Box.ofCount(
                            Arrays.copyOfRange(put.box().count(), 1, put.box().ndim())))
                    .distinct()
                    .toList();
            if (rowShapes.size() > 1) {
                return;
            }
            Spec joined = new Spec(
                    spec.name(),
                    spec.type(),
                    Kind.JOINED_ARRAY,
                    org.jadios.Shape.joinedRows(rowShapes.get(0).count()));
            List<Put> puts = blocks.stream()
                    .map(put -> new Put(put.rank(), joined, put.box(), put.data()))
                    .toList();
            rows = joined;
            laidOut = new Step(step.ranks(), puts, step.shapes(), List.of(), 0);
        }
        int parts = 1 + random.nextInt(5);
        int index = random.nextInt(parts);
        int d = rows.rowDimension();
        long[] count = laidOut.whole(rows).count();
        long[] start = new long[count.length];
        Partition part = Partition.even(index, parts, count[d]);
        start[d] = part.offset();
        count[d] = part.count();
        Box box = Box.of(start, count);
        Selection share = Selection.share(index, parts);
        assertThat(in.resolve(variable, when.apply(share))).as(what).isEqualTo(box);
        expect(variable, share, box, laidOut.read(rows, variable.type(), box), what);
    }

    private <A> void expect(Variable<A> variable, Selection place, Box box, Object expected, String subject) {
        Selection selection = when.apply(place);
        String what = subject + ", " + selection;
        int style = random.nextInt(variable.kind().isValue() ? 2 : 4);
        if (style == 0) {
            Elements.assertSame(in.get(variable, selection), expected, () -> what);
        } else if (style == 1) {
            var result = batch.add(variable, selection);
            afterBatch.add(() -> Elements.assertSame(result.get(), expected, () -> what + " in a batch"));
        } else {
            Surroundings<A> target = new Surroundings<>(variable.type(), box, null, random);
            if (style == 2) {
                in.get(variable, selection, target.memory());
            } else {
                batch.add(variable, selection, target.memory());
            }
            afterBatch.add(() -> target.assertHolds(expected, what + (style == 2 ? "" : " in a batch")));
        }
    }
}
