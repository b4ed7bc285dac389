package org.jadios.examples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Partition;
import org.jadios.Reduction;

/**
 * The simulation of the checkpoint example: one rank's particles in a periodic unit cube that is divided into slices
 * along x. They drift away from crowded places.
 *
 * <p>The ranks share only counts of particles, and integer sums do not depend on their order. The result is therefore
 * the same, bit for bit, on any number of ranks.
 */
final class Particles {
    static final int AXES = 3;

    private static final int CELLS = 64;
    private static final double TIME_STEP = 0.01;

    final long[] ids;
    final double[] positions;
    final double[] velocities;

    Particles(long[] ids, double[] positions, double[] velocities) {
        this.ids = ids;
        this.positions = positions;
        this.velocities = velocities;
    }

    /** Returns this rank's particles at the start of a run, which depend only on the total. Collective. */
    static Particles initial(Communicator comm, long total) {
        Partition part = Partition.even(comm, total);
        long[] ids =
                LongStream.range(part.offset(), part.offset() + part.count()).toArray();
        double[] positions = new double[Math.multiplyExact(ids.length, AXES)];
        double[] velocities = new double[positions.length];
        for (int i = 0; i < ids.length; i++) {
            Random random = new Random(ids[i] * 0x9E3779B97F4A7C15L);
            for (int at = AXES * i; at < AXES * (i + 1); at++) {
                positions[at] = (random.nextDouble() + random.nextDouble()) / 2;
                velocities[at] = random.nextDouble() - 0.5;
            }
        }
        return new Particles(ids, positions, velocities).migrate(comm);
    }

    /** Returns the particles some iterations later. This object must not be used afterwards. Collective. */
    Particles advance(Communicator comm, long iterations) {
        Particles now = this;
        for (long i = 0; i < iterations; i++) {
            now.push(comm);
            now = now.migrate(comm);
        }
        return now;
    }

    private void push(Communicator comm) {
        long[] mine = new long[CELLS];
        for (int i = 0; i < ids.length; i++) {
            mine[slice(i, CELLS)]++;
        }
        long[] crowd = comm.allReduce(DataType.INT64, mine, Reduction.SUM);
        double total = (double) Arrays.stream(crowd).sum();
        for (int i = 0; i < ids.length; i++) {
            int cell = slice(i, CELLS);
            velocities[AXES * i] += (crowd[(cell + CELLS - 1) % CELLS] - crowd[(cell + 1) % CELLS]) / total;
            for (int at = AXES * i; at < AXES * (i + 1); at++) {
                double moved = positions[at] + TIME_STEP * velocities[at];
                positions[at] = moved - Math.floor(moved);
            }
        }
    }

    private int slice(int particle, int slices) {
        return Math.min((int) (positions[AXES * particle] * slices), slices - 1);
    }

    /** Sends every particle to the rank whose slice it is in. Collective. */
    Particles migrate(Communicator comm) {
        List<IntStream.Builder> leaving = new ArrayList<>();
        for (int rank = 0; rank < comm.size(); rank++) {
            leaving.add(IntStream.builder());
        }
        for (int i = 0; i < ids.length; i++) {
            leaving.get(slice(i, comm.size())).add(i);
        }
        List<Particles> parts =
                leaving.stream().map(rows -> pick(rows.build().toArray())).toList();
        return new Particles(
                comm
                        .allToAll(
                                DataType.INT64,
                                parts.stream().map(part -> part.ids).toList())
                        .stream()
                        .flatMapToLong(Arrays::stream)
                        .toArray(),
                exchange(comm, parts.stream().map(part -> part.positions).toList()),
                exchange(comm, parts.stream().map(part -> part.velocities).toList()));
    }

    private static double[] exchange(Communicator comm, List<double[]> outgoing) {
        return comm.allToAll(DataType.FLOAT64, outgoing).stream()
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    private Particles pick(int[] rows) {
        Particles picked =
                new Particles(new long[rows.length], new double[AXES * rows.length], new double[AXES * rows.length]);
        for (int i = 0; i < rows.length; i++) {
            picked.ids[i] = ids[rows[i]];
            System.arraycopy(positions, AXES * rows[i], picked.positions, AXES * i, AXES);
            System.arraycopy(velocities, AXES * rows[i], picked.velocities, AXES * i, AXES);
        }
        return picked;
    }

    /** Returns whether both hold the same particles with the same bits, in whatever order. */
    boolean sameAs(Particles other) {
        Particles these = sortedById();
        Particles those = other.sortedById();
        return Arrays.equals(these.ids, those.ids)
                && Arrays.equals(these.positions, those.positions)
                && Arrays.equals(these.velocities, those.velocities);
    }

    private Particles sortedById() {
        return pick(IntStream.range(0, ids.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> ids[i]))
                .mapToInt(Integer::intValue)
                .toArray());
    }
}
