package org.jadios.core.query;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jadios.DataType;

/**
 * A condition in the form that runs: on numbered columns, and with every {@code not} moved into a leaf. What is unknown at a
 * hole is then simply not true. It judges a box by its bounds, or tests the elements of a piece. Immutable.
 */
sealed interface Criterion {
    /** How many elements of a box match, in rising order. */
    enum Verdict {
        NONE,
        SOME,
        ALL;

        static Verdict of(boolean mayBeTrue, boolean mayBeFalse) {
            return !mayBeTrue ? NONE : mayBeFalse ? SOME : ALL;
        }
    }

    /** Returns the columns whose values it looks at. */
    IntStream columns();

    /** Judges a box, given which columns are holes there, and the bounds of the others. */
    Verdict judge(BitSet holes, IntFunction<Bounds> bounds);

    /**
     * Sets an entry of the mask to 1 or 0 for each element of a piece.
     *
     * @param depth the first of the piece's {@linkplain Piece#mask masks} that is free
     */
    void test(Piece piece, byte[] mask, int depth);

    /** Is true if all of its terms are, or else if any is. */
    record Junction(boolean all, List<Criterion> terms) implements Criterion {
        @Override
        public IntStream columns() {
            return terms.stream().flatMapToInt(Criterion::columns);
        }

        @Override
        public Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
            Verdict deciding = all ? Verdict.NONE : Verdict.ALL;
            Verdict result = all ? Verdict.ALL : Verdict.NONE;
            for (int i = 0; i < terms.size() && result != deciding; i++) {
                Verdict term = terms.get(i).judge(holes, bounds);
                result = term == deciding || term == Verdict.SOME ? term : result;
            }
            return result;
        }

        @Override
        public void test(Piece piece, byte[] mask, int depth) {
            int count = piece.elements();
            byte[] next = piece.mask(depth);
            terms.get(0).test(piece, mask, depth + 1);
            for (Criterion term : terms.subList(1, terms.size())) {
                term.test(piece, next, depth + 1);
                if (all) {
                    for (int i = 0; i < count; i++) {
                        mask[i] &= next[i];
                    }
                } else {
                    for (int i = 0; i < count; i++) {
                        mask[i] |= next[i];
                    }
                }
            }
        }
    }

    /** Is true where a column is a hole, or else where it is written. */
    record Hole(int column, boolean wanted) implements Criterion {
        @Override
        public IntStream columns() {
            return IntStream.empty();
        }

        @Override
        public Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
            return holes.get(column) == wanted ? Verdict.ALL : Verdict.NONE;
        }

        @Override
        public void test(Piece piece, byte[] mask, int depth) {
            Arrays.fill(mask, 0, piece.elements(), (byte) (piece.isHole(column) == wanted ? 1 : 0));
        }
    }

    /** Is true where a floating-point column lies from min to max, or else where it does not. NaN lies outside. */
    record FloatingRange(int column, double min, double max, boolean inside) implements Criterion {
        @Override
        public IntStream columns() {
            return IntStream.of(column);
        }

        @Override
        public Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
            if (holes.get(column)) {
                return Verdict.NONE;
            }
            Bounds known = bounds.apply(column);
            boolean anyInside = Math.max(min, known.min()) <= Math.min(max, known.max());
            boolean anyOutside =
                    known.mayHaveNaN() || (known.min() <= known.max() && (known.min() < min || known.max() > max));
            return inside ? Verdict.of(anyInside, anyOutside) : Verdict.of(anyOutside, anyInside);
        }

        @Override
        public void test(Piece piece, byte[] mask, int depth) {
            int count = piece.elements();
            if (piece.isHole(column)) {
                Arrays.fill(mask, 0, count, (byte) 0);
                return;
            }
            double[] values = piece.doubles(column);
            double least = min;
            double greatest = max;
            int flip = inside ? 0 : 1;
            // Most ranges are open at one end, and one comparison is nearly twice as fast as two.
            if (greatest == Double.POSITIVE_INFINITY) {
                for (int i = 0; i < count; i++) {
                    mask[i] = (byte) ((values[i] >= least ? 1 : 0) ^ flip);
                }
            } else if (least == Double.NEGATIVE_INFINITY) {
                for (int i = 0; i < count; i++) {
                    mask[i] = (byte) ((values[i] <= greatest ? 1 : 0) ^ flip);
                }
            } else {
                for (int i = 0; i < count; i++) {
                    mask[i] = (byte) (((values[i] >= least ? 1 : 0) & (values[i] <= greatest ? 1 : 0)) ^ flip);
                }
            }
        }
    }

    /** Is true where the keys of an integer column lie from low to high, or else where they do not. */
    record IntegerRange(int column, long low, long high, boolean inside) implements Criterion {
        @Override
        public IntStream columns() {
            return IntStream.of(column);
        }

        @Override
        public Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
            if (holes.get(column)) {
                return Verdict.NONE;
            }
            Bounds known = bounds.apply(column);
            boolean anyInside = Math.max(low, known.low()) <= Math.min(high, known.high());
            boolean anyOutside = known.low() < low || known.high() > high;
            return inside ? Verdict.of(anyInside, anyOutside) : Verdict.of(anyOutside, anyInside);
        }

        @Override
        public void test(Piece piece, byte[] mask, int depth) {
            int count = piece.elements();
            if (piece.isHole(column)) {
                Arrays.fill(mask, 0, count, (byte) 0);
                return;
            }
            long[] keys = piece.keys(column);
            long least = low;
            long greatest = high;
            int flip = inside ? 0 : 1;
            for (int i = 0; i < count; i++) {
                mask[i] = (byte) (((keys[i] >= least ? 1 : 0) & (keys[i] <= greatest ? 1 : 0)) ^ flip);
            }
        }
    }

    /**
     * Compares two columns by their exact values.
     *
     * @param outcomes the sum of those outcomes for which it is true
     */
    record Pair(int left, int right, int outcomes) implements Criterion {
        static final int LESS = 1;
        static final int EQUAL = 2;
        static final int GREATER = 4;
        static final int UNORDERED = 8;

        /** Below this, a double holds every integer. */
        private static final double EXACT_INTEGERS = 0x1p53;

        @Override
        public IntStream columns() {
            return IntStream.of(left, right);
        }

        @Override
        public Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
            return holes.get(left) || holes.get(right) ? Verdict.NONE : Verdict.SOME;
        }

        @Override
        public void test(Piece piece, byte[] mask, int depth) {
            int count = piece.elements();
            if (piece.isHole(left) || piece.isHole(right)) {
                Arrays.fill(mask, 0, count, (byte) 0);
                return;
            }
            double[] first = piece.doubles(left);
            double[] second = piece.doubles(right);
            long[] firstKeys = Numbers.isFloating(piece.type(left)) ? new long[0] : piece.keys(left);
            long[] secondKeys = Numbers.isFloating(piece.type(right)) ? new long[0] : piece.keys(right);
            for (int i = 0; i < count; i++) {
                double a = first[i];
                double b = second[i];
                int outcome = a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
                // Rounding keeps the order of two numbers, unless it makes them equal.
                if (outcome == EQUAL && Math.abs(a) >= EXACT_INTEGERS && firstKeys.length + secondKeys.length > 0) {
                    int order = exact(piece.type(left), a, firstKeys, i)
                            .compareTo(exact(piece.type(right), b, secondKeys, i));
                    outcome = order < 0 ? LESS : order > 0 ? GREATER : EQUAL;
                }
                mask[i] = (byte) ((outcome & outcomes) != 0 ? 1 : 0);
            }
        }

        private static BigDecimal exact(DataType<?, ?> type, double rounded, long[] keys, int i) {
            return keys.length == 0 ? new BigDecimal(rounded) : new BigDecimal(Numbers.integer(type, keys[i]));
        }
    }
}
