package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.MinMax;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.contract.model.Elements;

/** Order, emptiness and what is collective, across ranks. */
class ParallelCases extends Cases {
    @Case(ranks = 4)
    void anyRankMayPutAGlobalValueAndTheLowestWins() {
        Value<Integer> n = io.defineValue("n", INT32);
        Value<String> s = io.defineValue("s", STRING);
        Value<Integer> each = io.defineLocalValue("each", INT32);
        IntFunction<Puts> from = lowest -> out -> {
            if (rank >= lowest) {
                out.put(n, 10 + rank);
                out.put(s, "rank " + rank);
                out.put(each, 10 + rank);
            }
        };
        write(from.apply(3), from.apply(0), from.apply(2));
        try (ReadEngine in = read()) {
            assertThat(in.get(in.variable("n", INT32), Selection.all().overSteps(0, 3)))
                    .containsExactly(13, 10, 12);
            assertThat(in.get(s, 0)).isEqualTo("rank 3");
            assertThat(in.get(s, 2)).isEqualTo("rank 2");
            Variable<int[]> array = in.variable("each", INT32);
            assertThat(in.get(array, at(2))).containsExactly(0, 0, 12, 13);
            assertThat(in.get(array, at(2).fillHolesWith(-1))).containsExactly(-1, -1, 12, 13);
            refused(AdiosException.class, () -> in.get(array, at(2).failOnHoles()), "'each'");
            assertThat(in.blocks(array, 2)).extracting(Block::writer).containsExactly(2, 3);
            assertThat(in.get(each, Selection.block(0).atStep(2))).isEqualTo(12);
        }
    }

    @Case(ranks = 4)
    void joinedBlocksAreOrderedByRankThenByPut() {
        Variable<int[]> a = define("a", INT32, Shape.joinedRows());
        Variable<int[]> b = define("b", INT32, Shape.joinedRows());
        write(out -> {
            LockSupport.parkNanos((comm.size() - rank) * 2_000_000L);
            for (int put = 0; put < 4; put++) {
                int[] block = count(400 * rank + 100 * put, 100);
                out.putDeferred(put % 2 == 0 ? a : b, block);
                out.put(put % 2 == 0 ? b : a, block);
                if (put == 1) {
                    out.flush();
                }
            }
        });
        try (ReadEngine in = read()) {
            assertThat(in.get(a, Selection.all())).isEqualTo(count(0, 400 * comm.size()));
            assertThat(in.get(b, Selection.all())).isEqualTo(count(0, 400 * comm.size()));
        }
    }

    @Case(ranks = 4)
    void emptyIsOrdinary() {
        Variable<int[]> global = define("global", INT32, Shape.global(4, 2));
        Variable<int[]> joined = define("joined", INT32, Shape.joinedRows(2));
        Variable<int[]> local = define("local", INT32, Shape.local());
        List<Variable<int[]>> all = List.of(global, joined, local);
        write(out -> {}, out -> all.forEach(v -> out.put(v, Box.ofCount(0, 2), new int[0])), out -> {
            if (rank % 2 == 1) {
                all.forEach(v -> out.putDeferred(v, Box.ofCount(rank == 3 ? 4 : 0, 2), count(1, rank == 3 ? 8 : 0)));
            }
            out.flush();
            out.flush();
        });
        try (ReadEngine in = read()) {
            assertThat(in.variables(0)).isEmpty();
            assertThat(in.shape(joined, 1)).containsExactly(0, 2);
            assertThat(in.get(joined, at(1))).isEmpty();
            assertThat(in.get(global, at(1))).isEqualTo(new int[8]);
            assertThat(in.get(local, Selection.share(comm).atStep(1))).isEmpty();
            for (Variable<int[]> v : all) {
                assertThat(in.blocks(v, 1)).hasSize(comm.size());
                assertThat(in.minMax(v, 1)).isEmpty();
                assertThat(in.get(v, Selection.block(rank).atStep(1))).isEmpty();
                assertThat(in.blocks(v, 2)).extracting(Block::writer).containsExactly(1, 3);
                assertThat(in.get(v, Selection.share(comm).atStep(2))).isEqualTo(count(1 + 2 * rank, 2));
                assertThat(in.minMax(v, 2)).contains(new MinMax(1, 8));
            }
        }
    }

    @Case(ranks = 4)
    void putsGetsAndAReadersCloseAreLocal() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        int length = 400_000;
        write(out -> inTurn(() -> out.put(v, count(rank * length, length))));
        ReadEngine in = read();
        inTurn(() -> {
            try (in) {
                assertThat(in.variables()).hasSize(1);
                Elements.assertSame(in.get(v, Selection.block(0)), count(0, length), () -> "v");
            }
        });
    }

    /** Runs one rank at a time, last rank first, while the others wait in a barrier. */
    private void inTurn(Runnable work) {
        for (int turn = comm.size() - 1; turn >= 0; turn--) {
            if (turn == rank) {
                work.run();
            }
            comm.barrier();
        }
    }

    @Case(ranks = 4)
    void anAggregatedReadGivesEachRankItsOwnGets() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        Value<Integer> n = io.defineValue("n", INT32);
        int length = 200_000;
        write(out -> {
            out.put(v, count(rank * length, length));
            out.put(n, 6);
        });
        try (ReadEngine in = read()) {
            in.loadStep(0);
            for (int readers : new int[] {1, 3, 99}) {
                ReadBatch batch = in.batch();
                if (rank == 0) {
                    batch.runAggregated(readers);
                    continue;
                }
                int start = rank * 1001;
                Supplier<int[]> wide = batch.add(v, Selection.box(Box.of(start, 2L * length)));
                Supplier<int[]> value = batch.add(in.variable("n", INT32), Selection.all());
                batch.runAggregated(readers);
                Elements.assertSame(wide.get(), count(start, 2 * length), () -> readers + " readers");
                assertThat(value.get()).containsExactly(6);
            }
        }
    }

    @Case(ranks = 4)
    void asyncWriteGivesArraysBackAtEndStep() {
        io.setParameter("AsyncWrite", "true");
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        int[] reused = new int[140_000];
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < 4; step++) {
                int first = step + rank * reused.length;
                Arrays.setAll(reused, i -> first + i);
                assertThat(out.beginStep()).isEqualTo(step);
                io.defineAttribute("step", INT32, step);
                out.putDeferred(v, reused);
                out.endStep();
                io.defineAttribute("step", INT32, -1);
                Arrays.fill(reused, -1);
                assertThat(comm.allReduce(1, Reduction.SUM)).isEqualTo(comm.size());
            }
        }
        try (ReadEngine in = read()) {
            for (int step = 0; step < 4; step++) {
                int[] expected = count(step + rank * reused.length, reused.length);
                Elements.assertSame(in.get(v, Selection.share(comm).atStep(step)), expected, () -> "v");
                assertThat(in.attributes(step).get("step").value(INT32)).isEqualTo(step);
            }
        }
    }

    @Case(ranks = 4)
    void twoWritersOfOneIoInterleave() {
        Variable<int[]> v = define("v", INT32, Shape.globalPerStep());
        Path second = folder.resolve("second" + setup.suffix());
        try (WriteEngine a = io.openWriter(path);
                WriteEngine b = io.openWriter(second)) {
            a.beginStep();
            b.beginStep();
            a.setShape(v, comm.size());
            b.setShape(v, 2L * comm.size());
            a.putDeferred(v, Box.of(rank, 1), count(rank, 1));
            b.put(v, Box.of(2L * rank, 2), count(2 * rank, 2));
            b.endStep();
            a.endStep();
        }
        assertThat(Adios.read(path, "v", INT32)).isEqualTo(count(0, comm.size()));
        assertThat(Adios.read(second, "v", INT32)).isEqualTo(count(0, 2 * comm.size()));
    }
}
