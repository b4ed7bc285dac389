package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Partition;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Particles whose counts differ by rank and change in each step, stored in all three kinds of array. */
class ParticleCases extends Cases {
    private static final int STEPS = 4;

    private static int particles(int step, int rank) {
        return (rank + step) % 3 == 0 ? 0 : 1 + (37 * rank + 101 * step) % 400;
    }

    private static long[] ids(int step, int rank) {
        return LongStream.range(0, particles(step, rank))
                .map(i -> 100_000L * step + 1000L * rank + i)
                .toArray();
    }

    private static float[] positions(long[] ids) {
        float[] rows = new float[3 * ids.length];
        IntStream.range(0, rows.length).forEach(i -> rows[i] = (float) ids[i / 3] + i % 3 / 4f);
        return rows;
    }

    private static double[] velocities(long[] ids) {
        return IntStream.range(0, 3 * ids.length)
                .mapToDouble(i -> -ids[i / 3] - i % 3 / 8d)
                .toArray();
    }

    @Case(ranks = 8)
    void rowsStayTogetherInEveryKind() {
        Map<String, Shape> kinds =
                Map.of("joined", Shape.joinedRows(3), "global", Shape.globalPerStep(), "local", Shape.local());
        kinds.forEach((kind, shape) -> {
            define(kind + "/x", FLOAT32, shape);
            define(kind + "/v", FLOAT64, shape);
        });
        write(IntStream.range(0, STEPS)
                .<Puts>mapToObj(step -> out -> {
                    long[] ids = ids(step, rank);
                    Partition mine = Partition.exscan(comm, ids.length);
                    putInEveryKind(out, "x", FLOAT32, positions(ids), mine);
                    putInEveryKind(out, "v", FLOAT64, velocities(ids), mine);
                })
                .toArray(Puts[]::new));
        try (ReadEngine in = read()) {
            for (int step = 0; step < STEPS; step++) {
                in.loadStep(step);
                check(in, step);
            }
        }
    }

    private <A> void putInEveryKind(WriteEngine out, String name, DataType<A, ?> type, A rows, Partition mine) {
        Variable<A> global = io.variable("global/" + name, type);
        out.setShape(global, mine.total(), 3);
        out.put(global, Box.of(new long[] {mine.offset(), 0}, new long[] {mine.count(), 3}), rows);
        out.put(io.variable("joined/" + name, type), rows);
        out.putDeferred(io.variable("local/" + name, type), Box.ofCount(mine.count(), 3), rows);
    }

    private void check(ReadEngine in, int step) {
        long[] all = IntStream.range(0, comm.size())
                .mapToObj(writer -> ids(step, writer))
                .flatMapToLong(Arrays::stream)
                .toArray();
        Partition part = Partition.even(comm, all.length);
        long[] share = Arrays.copyOfRange(all, (int) part.offset(), (int) (part.offset() + part.count()));
        for (String kind : List.of("joined", "global", "local")) {
            Variable<float[]> x = in.variable(kind + "/x", FLOAT32);
            Variable<double[]> v = in.variable(kind + "/v", FLOAT64);
            if (!kind.equals("local")) {
                assertThat(in.shape(x, step)).containsExactly(all.length, 3);
                assertThat(in.get(x, at(step))).isEqualTo(positions(all));
                assertThat(in.get(v, at(step))).isEqualTo(velocities(all));
            }
            assertThat(in.blocks(x, step)).hasSize(comm.size());
            assertThat(in.get(x, Selection.block(rank).atStep(step))).isEqualTo(positions(ids(step, rank)));
            assertThat(in.get(v, Selection.block(rank).atStep(step))).isEqualTo(velocities(ids(step, rank)));
            assertThat(in.get(x, Selection.share(comm).atStep(step))).isEqualTo(positions(share));
            assertThat(in.get(v, Selection.share(comm).atStep(step))).isEqualTo(velocities(share));
        }
    }
}
