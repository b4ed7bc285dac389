package org.jadios.core.query;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jadios.Box;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.Sampling;

/** Cuts cells of any size into smaller ones, one at a time. The cuts follow stored chunks, and never depend on the threads. */
final class PieceCutter implements Iterator<Cell> {
    /** The most indices of an ordinary piece, whose doubles then stay in a processor's cache. */
    static final int ELEMENTS = 1 << 16;

    /** The most bytes of a piece over all its columns, unless a single index has more. */
    static final int BYTES = 8 << 20;

    /** What a string counts as. */
    private static final int STRING_BYTES = 64;

    private final Question question;
    private final Iterator<Cell> cells;
    private final long mostElements;
    private final long mostBytes;

    /** The runs of whole chunks of the current cell, and the pieces of the current run. */
    private Iterator<Cell> runs = Collections.emptyIterator();

    private Iterator<Cell> pieces = Collections.emptyIterator();
    private long elements;

    /** Cuts into pieces to read. */
    PieceCutter(Question question, Iterator<Cell> cells) {
        this(question, cells, ELEMENTS, BYTES);
    }

    /** Cuts to the given number of bytes, or to the given number of indices unless a chunk has more. */
    PieceCutter(Question question, Iterator<Cell> cells, long mostElements, long mostBytes) {
        this.question = question;
        this.cells = cells;
        this.mostElements = mostElements;
        this.mostBytes = mostBytes;
    }

    /** Returns the bytes that all columns have for one index of a cell, and at least 1. */
    static long bytesPerIndex(Question question, Cell cell) {
        double bytes = 0;
        for (int column = 0; column < question.columns.size(); column++) {
            int size = question.columns.get(column).elementSize();
            bytes += (double) Question.width(question.extents(column, cell), cell) * (size == 0 ? STRING_BYTES : size);
        }
        return Math.max(1, (long) bytes);
    }

    @Override
    public boolean hasNext() {
        while (!pieces.hasNext()) {
            if (runs.hasNext()) {
                Cell run = runs.next();
                Sampling sampling = question.sampling(run.box());
                long[] shape = ChunkGrid.contiguous(sampling.samples().count(), elements)
                        .chunkShape();
                Arrays.setAll(shape, d -> shape[d] * sampling.stride(d));
                pieces = new Tiles(run, run.box().start(), shape);
            } else if (cells.hasNext()) {
                runs = runsOf(cells.next());
            } else {
                return false;
            }
        }
        return true;
    }

    private Iterator<Cell> runsOf(Cell cell) {
        long room = Math.max(1, mostBytes / bytesPerIndex(question, cell));
        elements = Math.min(mostElements, room);
        long[] chunk = cell.chunkShape();
        Box box = cell.box();
        if (chunk.length == 0) {
            return Collections.singleton(cell).iterator();
        }
        long chunkElements = Box.ofCount(chunk).elementCount();
        if (chunkElements <= room) {
            // One thread decodes the chunk, and none waits for it.
            elements = Math.max(elements, chunkElements);
        }
        long[] origin = new long[chunk.length];
        long[] chunks = new long[chunk.length];
        Arrays.setAll(origin, d -> box.start(d) / chunk[d] * chunk[d]);
        Arrays.setAll(chunks, d -> (box.end(d) - 1 - origin[d]) / chunk[d] + 1);
        long[] shape = ChunkGrid.contiguous(chunks, elements / chunkElements).chunkShape();
        Arrays.setAll(shape, d -> shape[d] * chunk[d]);
        return new Tiles(cell, origin, shape);
    }

    @Override
    public Cell next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return pieces.next();
    }

    /** The parts of a cell in the tiles of a grid, in row-major order, without the tiles of which the strides take nothing. */
    private final class Tiles implements Iterator<Cell> {
        private final Cell cell;
        private final Sampling sampling;
        private final long[] origin;
        private final long[] shape;

        /** The first element that the next tile gives. */
        private final long[] start;

        private boolean done;

        Tiles(Cell cell, long[] origin, long[] shape) {
            this.cell = cell;
            this.origin = origin;
            this.shape = shape;
            sampling = question.sampling(cell.box());
            start = cell.box().start();
        }

        @Override
        public boolean hasNext() {
            return !done;
        }

        @Override
        public Cell next() {
            Box box = cell.box();
            long[] count = new long[start.length];
            Arrays.setAll(count, d -> Math.min(shape[d] - (start[d] - origin[d]) % shape[d], box.end(d) - start[d]));
            Box samples = sampling.samplesIn(Box.of(start, count));
            int d = start.length - 1;
            for (; d >= 0 && start[d] + count[d] == box.end(d); d--) {
                start[d] = box.start(d);
            }
            done = d < 0;
            if (!done) {
                start[d] = sampling.indexOf(d, samples.end(d));
            }
            return cell.with(sampling.around(samples));
        }
    }
}
