package org.jadios.examples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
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
 * The heat example. It writes the steps of a simulation as a global array, of which each rank has some rows, then reads
 * them back and checks them.
 */
final class Heat {
    private static final int ITERATIONS_PER_STEP = 10;

    private Heat() {}

    static void run(Communicator comm, AdiosIO io, Path dataset, Plate plate, int steps, Duration pause)
            throws InterruptedException {
        Variable<double[]> temperature = io.defineVariable("T", DataType.FLOAT64, Shape.global(plate.shape()));
        Value<Long> iteration = io.defineValue("iteration", DataType.INT64);
        io.defineAttribute("T/unit", "K");
        io.defineArrayAttribute("T/_ARRAY_DIMENSIONS", DataType.STRING, new String[] {"y", "x"});
        long[] fingerprints = new long[steps];

        // Time everything from open to close except the simulation itself.
        comm.barrier();
        long nanos = -System.nanoTime();
        boolean stored;
        try (WriteEngine out = io.openWriter(dataset)) {
            stored = out.storesSteps();
            for (int step = 0; step < steps; step++) {
                nanos += System.nanoTime();
                Thread.sleep(pause.toMillis());
                for (int i = 0; i < ITERATIONS_PER_STEP; i++) {
                    plate.diffuse();
                }
                fingerprints[step] = plate.fingerprint();
                comm.barrier();
                nanos -= System.nanoTime();

                out.beginStep();
                out.putDeferred(temperature, plate.mine(), plate.interior());
                out.put(iteration, (step + 1L) * ITERATIONS_PER_STEP);
                out.endStep();
            }
        }
        report(comm, "Wrote " + steps + " steps to " + dataset, plate, steps, nanos + System.nanoTime());
        if (stored) {
            readBack(comm, io, dataset, plate, fingerprints);
        }
    }

    private static void readBack(Communicator comm, AdiosIO io, Path dataset, Plate plate, long[] fingerprints) {
        long nanos = -System.nanoTime();
        try (ReadEngine in = io.openReader(dataset)) {
            for (int step = 0; step < fingerprints.length; step++) {
                in.loadStep(step);
                Variable<double[]> temperature = in.variable("T", DataType.FLOAT64);
                in.get(temperature, Selection.box(plate.mine()).atStep(step), plate.interior());

                nanos += System.nanoTime();
                if (plate.fingerprint() != fingerprints[step]) {
                    throw new AdiosException(
                            "Step " + step + " of " + dataset + " is not what rank " + comm.rank() + " wrote");
                }
                nanos -= System.nanoTime();
            }
        }
        report(comm, "Read back and checked every value", plate, fingerprints.length, nanos + System.nanoTime());
    }

    private static void report(Communicator comm, String what, Plate plate, int steps, long nanos) {
        double seconds = comm.allReduce(nanos, Reduction.MAX) / 1e9;
        double megabytes = 1e-6 * Double.BYTES * plate.shape()[0] * plate.shape()[1] * steps;
        if (comm.rank() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%s on %d rank(s): %.1f MB in %.3f s, %.1f MB/s%n",
                    what,
                    comm.size(),
                    megabytes,
                    seconds,
                    megabytes / seconds);
        }
    }
}
