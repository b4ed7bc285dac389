package org.jadios.examples;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Partition;
import org.jadios.UsageException;

/**
 * The simulation of the heat example: one rank's rows of a plate with a hot spot and cold edges, surrounded by ghost
 * cells.
 */
final class Plate {
    private static final double EDGE = 300;
    private static final double PEAK = 900;
    private static final int TAG = 0;

    private final Communicator comm;
    private final long[] shape;
    private final Box mine;
    private final int height;
    private final int width;
    private double[] cells;
    private double[] next;

    Plate(Communicator comm, int rows, int columns) {
        Partition part = Partition.even(comm, rows);
        if (rows < comm.size()) {
            throw new UsageException("Each of the " + comm.size() + " ranks needs a row, but there are " + rows);
        }
        if ((part.count() + 2) * (columns + 2L) > Integer.MAX_VALUE - 8) {
            throw new UsageException(part.count() + " rows of " + columns + " do not fit one array: use more ranks");
        }
        this.comm = comm;
        shape = new long[] {rows, columns};
        mine = Box.of(new long[] {part.offset(), 0}, new long[] {part.count(), columns});
        height = (int) part.count() + 2;
        width = columns + 2;
        cells = new double[height * width];
        Arrays.fill(cells, EDGE);
        for (int row = 1; row < height - 1; row++) {
            double y = (part.offset() + row - 0.5) / rows - 0.4;
            for (int column = 1; column < width - 1; column++) {
                double x = (column - 0.5) / columns - 0.6;
                cells[row * width + column] += (PEAK - EDGE) / (1 + 400 * (x * x + y * y));
            }
        }
        next = cells.clone();
    }

    /** Returns the extents of the whole plate. */
    long[] shape() {
        return shape.clone();
    }

    /** Returns where this rank's rows lie in the whole plate. */
    Box mine() {
        return mine;
    }

    /** Returns this rank's cells without the ghosts, for a put or a get. Nothing is copied. */
    Memory<double[]> interior() {
        return Memory.of(cells).region(new long[] {height, width}, Box.of(new long[] {1, 1}, mine.count()));
    }

    /** Advances by one iteration. Collective. */
    void diffuse() {
        exchangeGhosts();
        for (int row = 1; row < height - 1; row++) {
            for (int at = row * width + 1; at < (row + 1) * width - 1; at++) {
                next[at] = 0.2 * (cells[at] + cells[at - 1] + cells[at + 1] + cells[at - width] + cells[at + width]);
            }
        }
        double[] previous = cells;
        cells = next;
        next = previous;
    }

    /** A send never waits, so all ranks can send first. */
    private void exchangeGhosts() {
        send(1, comm.rank() - 1);
        send(height - 2, comm.rank() + 1);
        receive(0, comm.rank() - 1);
        receive(height - 1, comm.rank() + 1);
    }

    private void send(int row, int neighbour) {
        if (neighbour >= 0 && neighbour < comm.size()) {
            comm.send(DataType.FLOAT64, Arrays.copyOfRange(cells, row * width, (row + 1) * width), neighbour, TAG);
        }
    }

    private void receive(int row, int neighbour) {
        if (neighbour >= 0 && neighbour < comm.size()) {
            System.arraycopy(comm.receive(DataType.FLOAT64, neighbour, TAG), 0, cells, row * width, width);
        }
    }

    /** Returns a hash of every bit of the interior. */
    long fingerprint() {
        long hash = 0;
        for (int row = 1; row < height - 1; row++) {
            for (int at = row * width + 1; at < (row + 1) * width - 1; at++) {
                hash = Long.rotateLeft(hash, 7) * 31 + Double.doubleToRawLongBits(cells[at]);
            }
        }
        return hash;
    }
}
