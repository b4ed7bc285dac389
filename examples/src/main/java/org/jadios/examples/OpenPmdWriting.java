package org.jadios.examples;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Partition;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Writes a file per iteration that openPMD-api reads: a field {@code E} along one axis, and electrons {@code e} that it speeds up. */
final class OpenPmdWriting {
    /** A writer puts each file's number in place of the {@code %T}. */
    private static final String ITERATION = "/data/%T/";

    private static final String FIELD = ITERATION + "meshes/E";
    private static final String SPECIES = ITERATION + "particles/e/";
    private static final long CELLS = 64;
    private static final double MASS = 9.1093837e-31;
    private static final double SPEED_OF_LIGHT = 299_792_458;

    private OpenPmdWriting() {}

    static void write(Communicator comm, AdiosIO io, Path pattern) {
        // HDF5 then has each array at its own path. BP5 always has.
        io.setParameter("Layout", "Plain");
        describeSeries(io, pattern);
        describeField(io);
        describeElectrons(io);
        Variable<double[]> field = io.defineVariable(FIELD + "/x", DataType.FLOAT64, Shape.global(CELLS));
        Variable<double[]> position = io.defineVariable(SPECIES + "position/x", DataType.FLOAT64, Shape.global(CELLS));
        Variable<double[]> momentum = io.defineVariable(SPECIES + "momentum/x", DataType.FLOAT64, Shape.global(CELLS));

        Partition share = Partition.even(comm, CELLS);
        Box mine = Box.of(share.offset(), share.count());
        double[] cells = LongStream.range(share.offset(), share.offset() + share.count())
                .asDoubleStream()
                .toArray();
        try (WriteEngine out = io.openWriter(pattern)) {
            for (long iteration = 0; iteration <= 100; iteration += 50) {
                double time = 0.5 * iteration;
                out.beginStep(iteration);
                io.defineAttribute(ITERATION + "time", DataType.FLOAT64, time);
                out.put(field, mine, Arrays.stream(cells).map(x -> -x / CELLS).toArray());
                out.put(position, mine, cells);
                out.put(
                        momentum,
                        mine,
                        Arrays.stream(cells).map(x -> 1e-3 * time * x / CELLS).toArray());
                out.endStep();
            }
        }
    }

    private static void describeSeries(AdiosIO io, Path pattern) {
        io.defineAttribute("/openPMD", "1.1.0");
        io.defineAttribute("/openPMDextension", DataType.UINT32, 0);
        io.defineAttribute("/basePath", ITERATION);
        io.defineAttribute("/meshesPath", "meshes/");
        io.defineAttribute("/particlesPath", "particles/");
        io.defineAttribute("/iterationEncoding", "fileBased");
        io.defineAttribute("/iterationFormat", pattern.getFileName().toString().replaceFirst("\\.\\w+$", ""));
        io.defineAttribute(ITERATION + "dt", DataType.FLOAT64, 0.5);
        io.defineAttribute(ITERATION + "timeUnitSI", DataType.FLOAT64, 1e-15);
    }

    private static void describeField(AdiosIO io) {
        describeRecord(io, FIELD, 1, 1, -3, -1);
        io.defineAttribute(FIELD + "/geometry", "cartesian");
        io.defineAttribute(FIELD + "/dataOrder", "C");
        io.defineArrayAttribute(FIELD + "/axisLabels", DataType.STRING, new String[] {"x"});
        io.defineArrayAttribute(FIELD + "/gridSpacing", DataType.FLOAT64, new double[] {1});
        io.defineArrayAttribute(FIELD + "/gridGlobalOffset", DataType.FLOAT64, new double[] {0});
        io.defineAttribute(FIELD + "/gridUnitSI", DataType.FLOAT64, 1e-6);
        for (String axis : new String[] {"/x", "/y", "/z"}) {
            io.defineArrayAttribute(FIELD + axis + "/position", DataType.FLOAT64, new double[] {0.5});
            io.defineAttribute(FIELD + axis + "/unitSI", DataType.FLOAT64, 1e9);
        }
        defineConstant(io, FIELD + "/y", 0);
        defineConstant(io, FIELD + "/z", 0);
    }

    private static void describeElectrons(AdiosIO io) {
        describeRecord(io, SPECIES + "position", 1);
        io.defineAttribute(SPECIES + "position/x/unitSI", DataType.FLOAT64, 1e-6);
        describeRecord(io, SPECIES + "positionOffset", 1);
        io.defineAttribute(SPECIES + "positionOffset/x/unitSI", DataType.FLOAT64, 1e-6);
        defineConstant(io, SPECIES + "positionOffset/x", 0);
        describeRecord(io, SPECIES + "momentum", 1, 1, -1);
        io.defineAttribute(SPECIES + "momentum/x/unitSI", DataType.FLOAT64, MASS * SPEED_OF_LIGHT);
        describeRecord(io, SPECIES + "mass", 0, 1);
        io.defineAttribute(SPECIES + "mass/unitSI", DataType.FLOAT64, MASS);
        defineConstant(io, SPECIES + "mass", 1);
    }

    /** The powers are those of length, mass, time and current in the record's unit. */
    private static void describeRecord(AdiosIO io, String name, double... powers) {
        io.defineArrayAttribute(name + "/unitDimension", DataType.FLOAT64, Arrays.copyOf(powers, 7));
        io.defineAttribute(name + "/timeOffset", DataType.FLOAT32, 0f);
    }

    /** A component that is the same everywhere is two attributes in place of an array. */
    private static void defineConstant(AdiosIO io, String name, double value) {
        io.defineAttribute(name + "/value", DataType.FLOAT64, value);
        io.defineArrayAttribute(name + "/shape", DataType.UINT64, new long[] {CELLS});
    }
}
