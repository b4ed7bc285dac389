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
        scratch = new int[rows / 2];
    }

    /** Returns the row numbers in the rising order of each row's first {@code keys} numbers. Equal rows keep their order. */
    public static int[] of(long[] table, int rows, int width, int keys) {
        RowOrder sorter = new RowOrder(table, rows, width, keys);
        if (rows > 0) {
            sorter.sort(0, rows);
        }
        return sorter.order;
    }

    /** A merge sort, which takes linear time for rows that are in order already. */
    private void sort(int from, int to) {
        if (to - from == 1) {
            order[from] = from;
            return;
        }
        int middle = from + (to - from) / 2;
        sort(from, middle);
        sort(middle, to);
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
