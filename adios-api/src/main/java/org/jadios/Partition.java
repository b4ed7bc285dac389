package org.jadios;

/**
 * One rank's range of the rows of a distributed array: its offset, its count, and the total over all ranks. Immutable.
 */
public final class Partition {
    private final long offset;
    private final long count;
    private final long total;

    private Partition(long offset, long count, long total) {
        this.offset = offset;
        this.count = count;
        this.total = total;
    }

    /** Lays the ranks' rows end to end in rank order, from exactly 0. No count may be negative. Collective. */
    public static Partition exscan(Communicator comm, long count) {
        return exscan(comm, count, 0);
    }

    /**
     * Lays the ranks' rows end to end in the order of their keys, such as their places in the domain. Ranks with equal
     * keys are in rank order. Collective.
     */
    public static Partition exscan(Communicator comm, long count, long key) {
        long[] offsetAndTotal = comm.scan("Partition.exscan", count, key, 0);
        return new Partition(offsetAndTotal[0], count, offsetAndTotal[1]);
    }

    /** Returns this rank's part of an even split. Local. */
    public static Partition even(Communicator comm, long total) {
        return even(comm.rank(), comm.size(), total);
    }

    /** Returns one part of an even split, in which the first {@code total % parts} parts have one row more. */
    public static Partition even(int index, int parts, long total) {
        if (index < 0 || index >= parts || total < 0) {
            throw new UsageException("There is no part " + index + " of " + total + " rows in " + parts + " parts");
        }
        long base = total / parts;
        long longer = total % parts;
        return new Partition(base * index + Math.min(index, longer), base + (index < longer ? 1 : 0), total);
    }

    /** Returns the number of this part's first row. */
    public long offset() {
        return offset;
    }

    /** Returns the number of rows in this part. */
    public long count() {
        return count;
    }

    /** Returns the number of rows in all parts. */
    public long total() {
        return total;
    }

    @Override
    public String toString() {
        return count + " of " + total + " rows from " + offset;
    }
}
