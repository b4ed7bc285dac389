package org.jadios.tests.codec;

import java.util.Arrays;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** A smooth field of doubles for the tests of compression, which changes with the step. */
@SuppressWarnings("ArrayRecordComponent")
public record Wave(long... shape) {
    /** Returns the elements of a box. */
    public double[] values(long step, Box box) {
        double[] values = new double[(int) box.elementCount()];
        Arrays.setAll(values, i -> {
            double phase = (double) step;
            long rest = i;
            for (int d = shape.length - 1; d >= 0; d--) {
                phase += (box.start(d) + rest % box.count(d)) / (11.0 + 3 * d);
                rest /= box.count(d);
            }
            return 20 * Math.sin(phase) + Math.cos(3 * phase);
        });
        return values;
    }

    /** Returns all elements. */
    public double[] values(long step) {
        return values(step, Box.ofCount(shape));
    }

    /** Defines an array of this shape. */
    public Variable<double[]> define(AdiosIO io, String name) {
        return io.defineVariable(name, DataType.FLOAT64, Shape.global(shape));
    }

    /** Puts a rank's share of the last dimension, so that all ranks have a part in every HDF5 chunk. */
    public void put(WriteEngine out, Variable<double[]> variable, long step, Communicator comm) {
        int last = shape.length - 1;
        long[] start = new long[shape.length];
        long[] count = shape.clone();
        start[last] = shape[last] * comm.rank() / comm.size();
        count[last] = shape[last] * (comm.rank() + 1) / comm.size() - start[last];
        Box box = Box.of(start, count);
        out.put(variable, box, values(step, box));
    }

    /** Returns the largest difference from a step's elements, or NaN if there is one. */
    public double error(long step, double[] read) {
        double[] truth = values(step);
        double largest = 0;
        for (int i = 0; i < truth.length; i++) {
            largest = Math.max(largest, Math.abs(truth[i] - read[i]));
        }
        return largest;
    }
}
