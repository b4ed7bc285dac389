package org.jadios.core.kernel;

/**
 * Folds a long run of floating-point numbers into a row of lows and a row of highs, lane by lane.
 *
 * <p>The JIT does not vectorise a running minimum that skips NaN. It does vectorise {@link Math#min} between whole
 * arrays, provided that all are indexed alike, which is why each row is first copied to index 0. A NaN spreads to its
 * lane, and the caller must then scan the run itself.
 */
final class Lanes {
    private static final int WIDTH = 512;

    /** A shorter run would not pay for scanning the two rows. */
    static final int SHORTEST = 16 * WIDTH;

    private static final ThreadLocal<Lanes> OF_THREAD = ThreadLocal.withInitial(Lanes::new);

    private final double[] doubleRow = new double[WIDTH];
    private final double[] doubleLows = new double[WIDTH];
    private final double[] doubleHighs = new double[WIDTH];
    private final float[] floatRow = new float[2 * WIDTH];
    private final float[] floatLows = new float[2 * WIDTH];
    private final float[] floatHighs = new float[2 * WIDTH];

    /** The least and greatest of a run, both NaN if any element is. */
    record Range(double least, double greatest) {}

    private Lanes() {}

    /** Folds at least {@link #SHORTEST} entries. */
    static Range fold(double[] array, int from, int to) {
        Lanes lanes = OF_THREAD.get();
        double[] lows = lanes.doubleLows;
        double[] highs = lanes.doubleHighs;
        // Starting with the last row covers the entries that whole rows leave over.
        System.arraycopy(array, to - lows.length, lows, 0, lows.length);
        System.arraycopy(lows, 0, highs, 0, lows.length);
        for (int at = from; at < to - lows.length; at += lows.length) {
            System.arraycopy(array, at, lanes.doubleRow, 0, lows.length);
            widen(lanes.doubleRow, lows, highs);
        }
        double least = lows[0];
        double greatest = highs[0];
        for (int i = 0; i < lows.length; i++) {
            least = Math.min(least, lows[i]);
            greatest = Math.max(greatest, highs[i]);
        }
        return new Range(least, greatest);
    }

    /** Folds at least {@link #SHORTEST} entries. */
    static Range fold(float[] array, int from, int to) {
        Lanes lanes = OF_THREAD.get();
        float[] lows = lanes.floatLows;
        float[] highs = lanes.floatHighs;
        System.arraycopy(array, to - lows.length, lows, 0, lows.length);
        System.arraycopy(lows, 0, highs, 0, lows.length);
        for (int at = from; at < to - lows.length; at += lows.length) {
            System.arraycopy(array, at, lanes.floatRow, 0, lows.length);
            widen(lanes.floatRow, lows, highs);
        }
        float least = lows[0];
        float greatest = highs[0];
        for (int i = 0; i < lows.length; i++) {
            least = Math.min(least, lows[i]);
            greatest = Math.max(greatest, highs[i]);
        }
        return new Range(least, greatest);
    }

    private static void widen(double[] row, double[] lows, double[] highs) {
        for (int i = 0; i < row.length; i++) {
            lows[i] = Math.min(lows[i], row[i]);
            highs[i] = Math.max(highs[i], row[i]);
        }
    }

    private static void widen(float[] row, float[] lows, float[] highs) {
        for (int i = 0; i < row.length; i++) {
            lows[i] = Math.min(lows[i], row[i]);
            highs[i] = Math.max(highs[i], row[i]);
        }
    }
}
