package org.jadios.core.kernel;

/** Sorts the rows of a table that is held in one {@code long[]}, without an object for each row. */
public final class RowOrder {
    private final long[] table;
    private final int width;
    private final int keys;
    private final int[] order;
    private final int[] scratch;

    private RowOrder(long[] table, int rows, int width, int keys) {
        this.table = table;
        this.width = width;
        this.keys = keys;
        order = new int[rows];
        scratch = new int[rows];
    }

    /** Returns the row numbers in the rising order of each row's first {@code keys} numbers. Equal rows keep their order. */
    public static int[] of(long[] table, int rows, int width, int keys) {
        RowOrder sorter = new RowOrder(table, rows, width, keys);
        sorter.sort();
        return sorter.order;
    }

    /** Merges the runs of rows that are in order already. It does not recurse, which would keep the JIT busy for long. */
    private void sort() {
        int[] ends = new int[order.length];
        int runs = 0;
        for (int from = 0; from < order.length; from = ends[runs++]) {
            ends[runs] = takeRun(from);
        }
        for (; runs > 1; runs = (runs + 1) / 2) {
            for (int run = 0, from = 0; run < runs; run += 2) {
                int to = ends[Math.min(run + 1, runs - 1)];
                if (run + 1 < runs) {
                    merge(from, ends[run], to);
                }
                ends[run / 2] = to;
                from = to;
            }
        }
    }

    /** Numbers the rows from the given one on, as far as they are in order, and returns the row after those. */
    private int takeRun(int from) {
        int row = from;
        do {
            order[row] = row;
            row++;
        } while (row < order.length && !isBefore(row, row - 1));
        return row;
    }

    private void merge(int from, int middle, int to) {
        if (!isBefore(order[middle], order[middle - 1])) {
            return;
        }
        int length = middle - from;
        System.arraycopy(order, from, scratch, 0, length);
        for (int left = 0, right = middle, next = from; left < length; next++) {
            order[next] = right < to && isBefore(order[right], scratch[left]) ? order[right++] : scratch[left++];
        }
    }

    private boolean isBefore(int row, int other) {
        for (int key = 0; key < keys; key++) {
            long mine = table[row * width + key];
            long theirs = table[other * width + key];
            if (mine != theirs) {
                return mine < theirs;
            }
        }
        return false;
    }
}
