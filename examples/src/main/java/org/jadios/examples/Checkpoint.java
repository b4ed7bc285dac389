package org.jadios.examples;

import java.nio.file.Path;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * The checkpoint and restart examples. They write particles whose number per rank keeps changing, and restart from them
 * on another number of ranks.
 */
final class Checkpoint {
    private static final int ITERATIONS_PER_STEP = 10;

    private Checkpoint() {}

    static void write(Communicator comm, AdiosIO io, Path dataset, long total, int steps) {
        // Joined arrays need no offsets: each rank puts its rows, and row i of all three is the same particle.
        Variable<long[]> ids = io.defineVariable("id", DataType.INT64, Shape.joinedRows());
        Variable<double[]> positions =
                io.defineVariable("position", DataType.FLOAT64, Shape.joinedRows(Particles.AXES));
        Variable<double[]> velocities =
                io.defineVariable("velocity", DataType.FLOAT64, Shape.joinedRows(Particles.AXES));
        Value<Long> iteration = io.defineValue("iteration", DataType.INT64);

        Particles particles = Particles.initial(comm, total);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (long step = 0; step < steps; step++) {
                particles = particles.advance(comm, ITERATIONS_PER_STEP);
                long done = (step + 1) * ITERATIONS_PER_STEP;
                // With a name such as ckpt_%T.bp, each checkpoint is a file with this number.
                out.beginStep(done);
                out.putDeferred(ids, particles.ids);
                out.putDeferred(positions, particles.positions);
                out.putDeferred(velocities, particles.velocities);
                out.put(iteration, done);
                out.endStep();

                long fewest = comm.allReduce(particles.ids.length, Reduction.MIN);
                long most = comm.allReduce(particles.ids.length, Reduction.MAX);
                say(
                        comm,
                        "Iteration " + done + ": wrote " + total + " particles to " + dataset + " from " + comm.size()
                                + " rank(s), which hold " + fewest + " to " + most);
            }
        }
    }

    static void restart(Communicator comm, AdiosIO io, Path dataset, int iterations) {
        Particles read;
        long done;
        try (ReadEngine in = open(io, dataset)) {
            if (in.stepCount() == 0) {
                throw new AdiosException(dataset + " holds no finished checkpoint");
            }
            // One rank reads the metadata for all. Each then opens only the files that hold its share of the rows.
            long last = in.stepCount() - 1;
            in.loadStep(last);
            Selection share = Selection.share(comm).atStep(last);
            read = new Particles(
                    in.get(in.variable("id", DataType.INT64), share),
                    in.get(in.variable("position", DataType.FLOAT64), share),
                    in.get(in.variable("velocity", DataType.FLOAT64), share));
            done = in.get(in.value("iteration", DataType.INT64), last);
        }
        long total = comm.allReduce(read.ids.length, Reduction.SUM);
        say(
                comm,
                "Iteration " + done + ": read " + total + " particles from " + dataset + " on " + comm.size()
                        + " rank(s)");

        long end = done + iterations;
        Particles restarted = read.migrate(comm).advance(comm, iterations);
        Particles uninterrupted = Particles.initial(comm, total).advance(comm, end);
        if (comm.allReduce(restarted.sameAs(uninterrupted) ? 0 : 1, Reduction.SUM) > 0) {
            throw new AdiosException("The restart from " + dataset + " does not end like an uninterrupted run");
        }
        say(comm, "Iteration " + end + ": all " + total + " particles are bit for bit those of an uninterrupted run");
    }

    private static ReadEngine open(AdiosIO io, Path dataset) {
        return dataset.getFileName().toString().matches(".*%\\d*T.*")
                ? io.openNewest(dataset)
                        .orElseThrow(() -> new AdiosException(dataset + " holds no finished checkpoint"))
                : io.openReader(dataset);
    }

    private static void say(Communicator comm, String line) {
        if (comm.rank() == 0) {
            System.out.println(line);
        }
    }
}
