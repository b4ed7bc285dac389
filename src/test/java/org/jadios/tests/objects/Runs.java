package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DraftEngine;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Writes and checks steps whose contents follow from a number: its hundreds tell the run, and the rest the step. */
final class Runs {
    static final int LENGTH = 1500;

    private Runs() {}

    /** What a program does to a dataset that has the {@link #before} steps. */
    enum Change {
        CREATE(List.of(), List.of()),
        CREATE_AS_DRAFT(List.of(), List.of()),
        APPEND(List.of(100, 101, 102), List.of(100, 101, 102)),
        CUT_BACK(List.of(100, 101, 102), List.of(100)),
        OVERWRITE(List.of(100, 101, 102), List.of()),
        /** The new metadata is longer than the old. */
        PUBLISH(List.of(100), List.of());

        static final List<Integer> NEW = List.of(200, 201);

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Integer> before;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<Integer> kept;

        Change(List<Integer> before, List<Integer> kept) {
            this.before = before;
            this.kept = kept;
        }

        void prepare(Path dataset) {
            if (!before.isEmpty()) {
                write(dataset, before);
            }
        }

        private boolean isDraft() {
            return this == PUBLISH || this == CREATE_AS_DRAFT;
        }

        /** Collective. Reports how many of the new steps the program has been told are stored. */
        void apply(Communicator comm, Path dataset, AtomicInteger finished) {
            AdiosIO io = Adios.create(comm).declareIO("run");
            try (WriteEngine out = isDraft()
                    ? io.openDraft(dataset)
                    : kept.isEmpty() ? io.openWriter(dataset) : io.openAppender(dataset, kept.size())) {
                for (int i = 0; i < NEW.size(); i++) {
                    step(comm, io, out, NEW.get(i));
                    finished.accumulateAndGet(isDraft() ? 0 : i + 1, Math::max);
                }
                if (isDraft()) {
                    ((DraftEngine) out).publish();
                    finished.set(NEW.size());
                }
            }
        }

        List<Integer> after(int newSteps) {
            return join(kept, NEW.subList(0, newSteps));
        }

        /** Returns what the dataset may hold if the program has ended with that many steps finished. */
        List<List<Integer>> outcomes(int finished) {
            List<List<Integer>> allowed = new ArrayList<>();
            if (finished == 0) {
                allowed.add(before);
            }
            for (int steps = Math.max(finished, isDraft() ? NEW.size() : this == OVERWRITE ? 1 : 0);
                    steps <= NEW.size();
                    steps++) {
                allowed.add(after(steps));
            }
            return allowed;
        }
    }

    static List<Integer> join(List<Integer> first, List<Integer> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static AdiosIO io() {
        return Adios.create().declareIO("run");
    }

    static void write(Path dataset, List<Integer> numbers) {
        AdiosIO io = io();
        try (WriteEngine out = io.openWriter(dataset)) {
            numbers.forEach(number -> step(io, out, number));
        }
    }

    static void append(Path dataset, int number) {
        AdiosIO io = io();
        try (WriteEngine out = io.openAppender(dataset)) {
            step(io, out, number);
        }
    }

    static void step(AdiosIO io, WriteEngine out, int number) {
        step(Communicator.self(), io, out, number);
    }

    /** Each run also has a variable of its own, and so another format. */
    static void step(Communicator comm, AdiosIO io, WriteEngine out, int number) {
        String own = "run" + number / 100;
        Variable<int[]> x =
                orDefined(() -> io.variable("x", INT32), () -> io.defineVariable("x", INT32, Shape.global(LENGTH)));
        int from = LENGTH * comm.rank() / comm.size();
        int count = LENGTH * (comm.rank() + 1) / comm.size() - from;
        out.beginStep();
        io.defineAttribute("last", INT32, number);
        out.put(
                x,
                Box.of(from, count),
                IntStream.range(from, from + count).map(i -> number + 1000 * i).toArray());
        out.put(orDefined(() -> io.value(own, INT32), () -> io.defineValue(own, INT32)), number);
        out.endStep();
    }

    private static <T> T orDefined(Supplier<T> known, Supplier<T> define) {
        try {
            return known.get();
        } catch (NotFoundException e) {
            return define.get();
        }
    }

    /** Returns the numbers of the steps, after checking all values. A dataset that is not there has none. */
    static List<Integer> read(Path dataset) {
        ReadEngine opened;
        try {
            opened = Adios.open(dataset);
        } catch (NotFoundException e) {
            return List.of();
        }
        try (ReadEngine in = opened) {
            return LongStream.range(0, in.stepCount())
                    .mapToObj(step -> check(in, step))
                    .toList();
        }
    }

    static int check(ReadEngine in, long step) {
        int[] x = in.get(in.variable("x", INT32), Selection.all().atStep(step));
        assertThat(Arrays.mismatch(
                        x, IntStream.range(0, LENGTH).map(i -> x[0] + 1000 * i).toArray()))
                .isEqualTo(-1);
        assertThat(in.get(in.value("run" + x[0] / 100, INT32), step)).isEqualTo(x[0]);
        assertThat(in.attributes(step).get("last").value(INT32)).isEqualTo(x[0]);
        return x[0];
    }
}
