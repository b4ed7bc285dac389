package org.jadios.cli.data;

import java.util.Iterator;
import java.util.stream.LongStream;
import org.jadios.Box;

/**
 * Splits a box into pieces of limited size, so that a command can read a large array in little memory. Taken one after
 * another, the pieces give the box's elements in row-major order. An empty box has no pieces, and a box of no
 * dimensions has one. Immutable.
 */
public final class BoxPieces implements Iterable<Box> {
    private final Box box;

    /**
     * The dimension that is split. A piece has an extent of 1 in earlier dimensions, and the full extent in later ones.
     */
    private final int splitDimension;

    private final long run;
    private final long size;

    private BoxPieces(Box box, int splitDimension, long run, long size) {
        this.box = box;
        this.splitDimension = splitDimension;
        this.run = run;
        this.size = size;
    }

    /** Splits a box into pieces of at most {@code maxElements} elements, but of at least one. */
    public static BoxPieces of(Box box, long maxElements) {
        if (box.elementCount() == 0 || box.ndim() == 0) {
            return new BoxPieces(box, -1, 0, box.elementCount());
        }
        long room = Math.max(1, maxElements);
        int splitDimension = box.ndim() - 1;
        while (splitDimension > 0 && box.count(splitDimension) <= room) {
            room /= box.count(splitDimension--);
        }
        long size = (box.count(splitDimension) - 1) / room + 1;
        for (int d = 0; d < splitDimension; d++) {
            size *= box.count(d);
        }
        return new BoxPieces(box, splitDimension, room, size);
    }

    /** Returns the index of the element that comes at the given position of a box in row-major order. */
    public static long[] indexAt(Box box, long position) {
        long[] index = box.start();
        long rest = position;
        for (int d = index.length - 1; d >= 0; d--) {
            index[d] += rest % box.count(d);
            rest /= box.count(d);
        }
        return index;
    }

    @Override
    public Iterator<Box> iterator() {
        return LongStream.range(0, size).mapToObj(this::piece).iterator();
    }

    private Box piece(long number) {
        if (splitDimension < 0) {
            return box;
        }
        long[] start = box.start();
        long[] count = box.count();
        long runs = (count[splitDimension] - 1) / run + 1;
        long skipped = number % runs * run;
        start[splitDimension] += skipped;
        count[splitDimension] = Math.min(run, count[splitDimension] - skipped);
        long rest = number / runs;
        for (int d = splitDimension - 1; d >= 0; d--) {
            start[d] += rest % count[d];
            rest /= count[d];
            count[d] = 1;
        }
        return Box.of(start, count);
    }
}
