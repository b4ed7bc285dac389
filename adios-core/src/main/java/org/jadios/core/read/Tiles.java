package org.jadios.core.read;

import java.util.Arrays;
import org.jadios.Box;

/** The cells of a regular grid over a shape, numbered row-major. */
final class Tiles {
    private Tiles() {}

    /** Takes one cell, which may pass the edge of the shape. */
    @FunctionalInterface
    interface Visitor {
        void accept(long number, Box cell);
    }

    /** Visits the cells that a box touches. */
    static void forEach(long[] shape, long[] tile, Box box, Visitor visitor) {
        if (box.elementCount() == 0) {
            return;
        }
        long[] start = new long[tile.length];
        Arrays.setAll(start, d -> box.start(d) / tile[d] * tile[d]);
        while (true) {
            long number = 0;
            for (int d = 0; d < tile.length; d++) {
                number = number * ((shape[d] - 1) / tile[d] + 1) + start[d] / tile[d];
            }
            visitor.accept(number, Box.of(start, tile));
            int d = tile.length - 1;
            while (d >= 0 && start[d] + tile[d] >= box.end(d)) {
                start[d] = box.start(d) / tile[d] * tile[d];
                d--;
            }
            if (d < 0) {
                return;
            }
            start[d] += tile[d];
        }
    }
}
