package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * Steps whose content follows from the number of the run and of the step, whatever the ranks, so that any step of any
 * dataset can be checked, and a byte from another step or run shows. {@code peer.py} makes the same with ADIOS2.
 *
 * @param columns those of the global array {@code T}
 * @param options parameters as {@code Key=Value}, and {@code Compress=codec} to compress {@code T}
 */
public record Workload(int columns, List<String> options) {
    /** The size that ADIOS2 writes too, with default parameters. */
    public static final Workload PLAIN = new Workload(48, List.of());

    static final int ROWS = 12;
    private static final int NOTES = 4;

    /** One question to a reader, and its right answer. */
    public record Probe(String name, Supplier<Object> question, Object answer) {
        /** Lets the reader's exception through, and fails the test on a wrong answer. */
        public void check() {
            Object given = question.get();
            if (!Objects.deepEquals(given, answer)) {
                assertThat(given).as(name).isEqualTo(answer);
            }
        }
    }

    /** Returns this workload with more options. A string may hold several, between blanks. */
    public Workload with(String more) {
        List<String> all = new ArrayList<>(options);
        all.addAll(List.of(more.split(" +", -1)));
        all.remove("");
        return new Workload(columns, all);
    }

    public AdiosIO io() {
        return io(Communicator.self());
    }

    /** Returns an IO with the options set and the variables defined. */
    public AdiosIO io(Communicator comm) {
        AdiosIO io = Adios.create(comm).declareIO("workload");
        for (String option : options) {
            String[] pair = option.split("=", 2);
            if (pair[0].equals("Compress")) {
                io.addOperation("T", "blosc", Map.of("compressor", pair[1], "blocksize", "1024"));
            } else {
                io.setParameter(pair[0], pair[1]);
            }
        }
        io.defineVariable("T", DataType.FLOAT64, Shape.global(ROWS, columns));
        io.defineVariable("ids", DataType.INT32, Shape.joinedRows());
        io.defineVariable("cells", DataType.INT64, Shape.local());
        io.defineValue("run", DataType.INT64);
        io.defineValue("label", DataType.STRING);
        io.defineArrayAttribute("grid", DataType.INT32, new int[] {ROWS, columns});
        return io;
    }

    /** Writes the next step, and returns its number. Step 1 adds a variable, and every third step has a flush. */
    public long step(AdiosIO io, WriteEngine out, Communicator comm, long run) {
        long step = out.beginStep();
        if (step < NOTES) {
            io.defineAttribute("note" + step, "run " + run);
        }
        long top = cut(ROWS, comm, 0);
        long bottom = cut(ROWS, comm, 1);
        out.put(
                io.variable("T", DataType.FLOAT64),
                Box.of(new long[] {top, 0}, new long[] {bottom - top, columns}),
                numbers(run, step, top * columns, bottom * columns)
                        .asDoubleStream()
                        .toArray());
        if (step % 3 == 2) {
            out.flush();
        }
        long ids = 10 + step % 5;
        out.putDeferred(
                io.variable("ids", DataType.INT32), ints(numbers(run, step, cut(ids, comm, 0), cut(ids, comm, 1))));
        if (step % 2 == 1) {
            out.put(
                    io.variable("cells", DataType.INT64),
                    numbers(run, step, cut(9, comm, 0), cut(9, comm, 1)).toArray());
        }
        out.put(io.value("run", DataType.INT64), run);
        out.put(io.value("label", DataType.STRING), "step " + step);
        out.endStep();
        return step;
    }

    /** Creates or replaces a dataset. */
    public Path write(Path dataset, int ranks, long run, int steps) {
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = io(comm);
            steps(io, io.openWriter(dataset), comm, run, steps);
        });
        return dataset;
    }

    /** Appends to a dataset on one rank. */
    public void append(Path dataset, long run, int steps) {
        AdiosIO io = io();
        steps(io, io.openAppender(dataset), Communicator.self(), run, steps);
    }

    private void steps(AdiosIO io, WriteEngine opened, Communicator comm, long run, int steps) {
        try (WriteEngine out = opened) {
            for (int i = 0; i < steps; i++) {
                step(io, out, comm, run);
            }
        }
    }

    /** Checks every step, and returns the run that wrote each. */
    public List<Long> runs(Path dataset) {
        try (ReadEngine in = io().openReader(dataset)) {
            return LongStream.range(0, in.stepCount())
                    .mapToObj(step -> check(in, step))
                    .toList();
        }
    }

    /** Checks that a step is whole and of one run, and returns that run. */
    public long check(ReadEngine in, long step) {
        long run = in.get(in.value("run", DataType.INT64), step);
        probes(in, run, step).forEach(Probe::check);
        return run;
    }

    /** Returns questions that together cover a step. Each stands alone, so one can fail while others succeed. */
    public List<Probe> probes(ReadEngine in, long run, long step) {
        Selection all = Selection.all().atStep(step);
        Supplier<Variable<double[]>> t = () -> in.variable("T", DataType.FLOAT64);
        double[] field =
                numbers(run, step, 0, (long) ROWS * columns).asDoubleStream().toArray();
        String at = " at step " + step;
        List<Probe> probes = new ArrayList<>(List.of(
                new Probe(
                        "variables" + at,
                        () -> in.variables(step).stream().map(Variable::name).toList(),
                        step % 2 == 1
                                ? List.of("T", "cells", "ids", "label", "run")
                                : List.of("T", "ids", "label", "run")),
                new Probe("shape of T" + at, () -> in.shape(t.get(), step), new long[] {ROWS, columns}),
                new Probe("T" + at, () -> in.get(t.get(), all), field),
                new Probe(
                        "a part of T" + at,
                        () -> in.get(
                                t.get(),
                                Selection.box(Box.of(new long[] {7, 5}, new long[] {1, 3}))
                                        .atStep(step)),
                        Arrays.copyOfRange(field, 7 * columns + 5, 7 * columns + 8)),
                new Probe(
                        "range of T" + at,
                        () -> in.minMax(t.get(), step)
                                .map(range -> List.of(range.min(), range.max()))
                                .orElse(List.of()),
                        List.of(field[0], field[field.length - 1])),
                new Probe(
                        "ids" + at,
                        () -> in.get(in.variable("ids", DataType.INT32), all),
                        ints(numbers(run, step, 0, 10 + step % 5))),
                new Probe("run" + at, () -> in.get(in.value("run", DataType.INT64), step), run),
                new Probe("label" + at, () -> in.get(in.value("label", DataType.STRING), step), "step " + step),
                new Probe("attributes" + at, () -> attributes(in, step), attributes(run, step))));
        if (step % 2 == 1) {
            probes.add(new Probe(
                    "cells" + at,
                    () -> cells(in, step),
                    numbers(run, step, 0, 9).toArray()));
        }
        return probes;
    }

    private static List<Object> attributes(ReadEngine in, long step) {
        List<Object> seen = new ArrayList<>();
        in.attributes(step).forEach((name, attribute) -> {
            seen.add(name);
            if (name.equals("grid") || name.equals("note" + step)) {
                seen.addAll(attribute.values());
            }
        });
        return seen;
    }

    private List<Object> attributes(long run, long step) {
        List<Object> expected = new ArrayList<>(List.of("grid", ROWS, columns));
        LongStream.range(0, Math.min(NOTES, step + 1)).forEach(note -> expected.add("note" + note));
        if (step < NOTES) {
            expected.add("run " + run);
        }
        return expected;
    }

    private static long[] cells(ReadEngine in, long step) {
        Variable<long[]> cells = in.variable("cells", DataType.INT64);
        return in.blocks(cells, step).stream()
                .flatMapToLong(block -> Arrays.stream(
                        in.get(cells, Selection.block(block.number()).atStep(step))))
                .toArray();
    }

    private static long cut(long total, Communicator comm, int after) {
        return total * (comm.rank() + after) / comm.size();
    }

    private static LongStream numbers(long run, long step, long from, long to) {
        return LongStream.range(from, to).map(i -> run * 1_000_000 + step * 1000 + i);
    }

    private static int[] ints(LongStream numbers) {
        return numbers.mapToInt(Math::toIntExact).toArray();
    }
}
