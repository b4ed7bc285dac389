package org.jadios;

import java.util.Arrays;
import java.util.Comparator;

/** Computes, on rank 0, the exclusive prefix sums that {@code exscan} returns to the ranks. */
final class ExclusiveScan {
    private ExclusiveScan() {}

    /**
     * Turns each rank's value and key into the sum of the values before it and the sum of all, or into the same string
     * for every rank if a value is below the least allowed or a sum overflows.
     */
    static Object[] of(Object[] valuesAndKeys, long least) {
        long[][] given = Arrays.copyOf(valuesAndKeys, valuesAndKeys.length, long[][].class);
        Integer[] order = new Integer[given.length];
        Arrays.setAll(order, rank -> rank);
        Arrays.sort(order, Comparator.comparingLong(rank -> given[rank][1]));
        long[] offsets = new long[given.length];
        long sum = 0;
        for (int rank : order) {
            long value = given[rank][0];
            if (value < least) {
                return refusal(given.length, "Rank " + rank + " gave the negative count " + value);
            }
            offsets[rank] = sum;
            try {
                sum = Math.addExact(sum, value);
            } catch (ArithmeticException e) {
                return refusal(given.length, "The sum over the ranks overflows int64_t at rank " + rank);
            }
        }
        long total = sum;
        return Arrays.stream(offsets)
                .mapToObj(offset -> new long[] {offset, total})
                .toArray();
    }

    private static Object[] refusal(int ranks, String reason) {
        Object[] all = new Object[ranks];
        Arrays.fill(all, reason);
        return all;
    }
}
