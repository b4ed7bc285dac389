package org.jadios.benchmarks.workload;

import java.util.function.Consumer;
import org.jadios.Box;

/** One put or get of a benchmark: a box of a variable in some consecutive steps. A driver holds one array for each. */
public record ArrayTransfer(int variable, int step, int stepCount, Box box) {
    /** Returns the number of elements. */
    public int length() {
        return Math.toIntExact(box.elementCount() * stepCount);
    }

    /** Visits the first index of each run along a box's last dimension, in order. The visited array is reused. */
    public static void forEachRow(Box box, Consumer<long[]> visitor) {
        long[] index = box.start();
        int last = box.ndim() - 1;
        for (long rows = box.elementCount() / box.count(last); rows > 0; rows--) {
            visitor.accept(index);
            for (int d = last - 1; d >= 0 && ++index[d] == box.end(d); d--) {
                index[d] = box.start(d);
            }
        }
    }
}
