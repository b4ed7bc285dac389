package org.jadios.tests.codec;

import java.nio.file.Path;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** A program in which one of four ranks compresses a block of 3 GiB and the others 64 MiB each, and parts are read back. */
final class LargeBlock {
    private static final long LARGE = 3L << 27;
    private static final long SMALL = 1L << 23;

    private LargeBlock() {}

    public static void main(String[] arguments) {
        Path dataset = Path.of(arguments[0]);
        long total = LARGE + 3 * SMALL;
        ThreadRanks.run(4, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("write");
            io.addOperation("a", "zstd", Map.of("nthreads", "2"));
            Variable<long[]> a = io.defineVariable("a", DataType.INT64, Shape.global(total));
            long start = comm.rank() * SMALL;
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                long[] next = {start};
                out.putPieces(a, Box.of(start, comm.rank() == 3 ? LARGE : SMALL), (offset, piece) -> {
                    while (piece.hasRemaining()) {
                        piece.putLong(next[0]++ >> 12);
                    }
                });
                out.endStep();
            }
        });
        try (ReadEngine in = Adios.open(dataset)) {
            for (long start = total - 200_000; start >= 0; start -= 7_000_003) {
                long[] part = in.get(in.variable("a", DataType.INT64), Selection.box(Box.of(start, 200_000)));
                for (int i = 0; i < part.length; i++) {
                    if (part[i] != (start + i) >> 12) {
                        throw new AssertionError("Element " + (start + i) + " is " + part[i]);
                    }
                }
            }
        }
        System.out.println("right");
    }
}
