package org.jadios.examples;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.Partition;
import org.jadios.ReadEngine;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Variable;

/** Reads an openPMD series of a file per iteration, each rank its share, and prints the field and the particles in SI units. */
final class OpenPmdReading {
    /** In a series, this is the group of whichever iteration a step has. */
    private static final String ITERATION = "/data/%T/";

    private OpenPmdReading() {}

    static void summarize(Communicator comm, AdiosIO io, Path pattern) {
        try (ReadEngine in = io.openReader(pattern)) {
            for (long step = 0; step < in.stepCount(); step++) {
                in.loadStep(step);
                double time = in.attribute(ITERATION + "time", step).asDouble()
                        * in.attribute(ITERATION + "timeUnitSI", step).asDouble();

                double[] ex = component(comm, in, step, "meshes/E/x");
                double[] ey = component(comm, in, step, "meshes/E/y");
                double[] ez = component(comm, in, step, "meshes/E/z");
                double strongest = 0;
                for (int i = 0; i < ex.length; i++) {
                    strongest = Math.max(strongest, Math.sqrt(ex[i] * ex[i] + ey[i] * ey[i] + ez[i] * ez[i]));
                }

                double[] px = component(comm, in, step, "particles/e/momentum/x");
                double[] mass = component(comm, in, step, "particles/e/mass");
                double energy = 0;
                for (int i = 0; i < px.length; i++) {
                    energy += px[i] * px[i] / (2 * mass[i]);
                }

                String line = String.format(
                        Locale.ROOT,
                        "Iteration %d at %.3e s: max |E| %.4e V/m, sum of px^2/2m %.4e J",
                        in.fileNumber(step),
                        time,
                        comm.allReduce(strongest, Reduction.MAX),
                        comm.allReduce(energy, Reduction.SUM));
                if (comm.rank() == 0) {
                    System.out.println(line);
                }
            }
        }
    }

    /** Returns this rank's rows of a component in SI units, whether it is stored as an array or as a constant. */
    private static double[] component(Communicator comm, ReadEngine in, long step, String path) {
        String name = ITERATION + path;
        double[] values;
        if (in.attributes(step).containsKey(name + "/value")) {
            long[] shape = in.attribute(name + "/shape", step).array(DataType.UINT64);
            shape[0] = Partition.even(comm, shape[0]).count();
            values = new double[Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact))];
            Arrays.fill(values, in.attribute(name + "/value", step).asDouble());
        } else {
            Variable<?> array = in.findVariable(name)
                    .orElseThrow(() -> new NotFoundException(in.file(step) + " has no component " + name));
            values = in.getAsDoubles(array, Selection.share(comm).atStep(step));
        }
        double unit = in.attribute(name + "/unitSI", step).asDouble();
        return Arrays.stream(values).map(value -> value * unit).toArray();
    }
}
