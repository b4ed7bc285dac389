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
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** A program that compresses one block of 256 MiB of noise with zfp, and checks the error of every element. */
final class LargeZfpBlock {
    private static final int PLANES = 512;
    private static final int SIDE = 256;
    private static final double ACCURACY = 1e-3;

    private LargeZfpBlock() {}

    private static double value(long index) {
        return (double) (index * index * 0x9e3779b97f4a7c15L) * 0x1p-60;
    }

    public static void main(String[] arguments) {
        Path dataset = Path.of(arguments[0]);
        AdiosIO io = Adios.create().declareIO("write");
        io.setParameter("Durability", "None");
        io.addOperation("a", "zfp", Map.of("accuracy", Double.toString(ACCURACY)));
        Variable<double[]> a = io.defineVariable("a", DataType.FLOAT64, Shape.global(PLANES, SIDE, SIDE));
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            long[] next = {0};
            out.putPieces(a, Box.ofCount(PLANES, SIDE, SIDE), (box, piece) -> {
                while (piece.hasRemaining()) {
                    piece.putDouble(value(next[0]++));
                }
            });
            out.endStep();
        }
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<double[]> stored = in.variable("a", DataType.FLOAT64);
            for (long plane = 0; plane < PLANES; plane += 8) {
                double[] part =
                        in.get(stored, Selection.box(Box.of(new long[] {plane, 0, 0}, new long[] {8, SIDE, SIDE})));
                for (int i = 0; i < part.length; i++) {
                    if (!(Math.abs(part[i] - value(plane * SIDE * SIDE + i)) <= ACCURACY)) {
                        throw new AssertionError("Element " + i + " from plane " + plane + " on is " + part[i]);
                    }
                }
            }
            System.out.println(in.operators(stored, 0));
        }
    }
}
