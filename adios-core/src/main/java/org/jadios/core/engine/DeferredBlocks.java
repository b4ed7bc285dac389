package org.jadios.core.engine;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The deferred puts of one rank, for an engine to store. They are kept in columns, so that a put of a whole array costs no
 * object. An engine that cares reads the columns; {@link #get} makes the objects for any other.
 */
public final class DeferredBlocks extends AbstractList<StepSink.Deferred> {
    private final boolean minMax;
    private PutVariable[] variables = {};
    private int[] blocks = {};
    private long[] sizes = {};

    /** For each block, a Java array or a {@link PutData}. */
    private Object[] sources = {};

    private boolean[] isArray = {};
    private int count;
    private boolean allPlain = true;

    /** Starts an empty list, whose arrays have their min/max taken if the settings ask for that. */
    public DeferredBlocks(boolean minMax) {
        this.minMax = minMax;
    }

    /** Returns the given blocks in columns. */
    public static DeferredBlocks of(List<StepSink.Deferred> list) {
        if (list instanceof DeferredBlocks columns) {
            return columns;
        }
        DeferredBlocks columns = new DeferredBlocks(false);
        columns.addAll(list);
        return columns;
    }

    /** Adds a block whose stored elements, of that many bytes, are the entries of a Java array as they are. */
    public void addArray(PutVariable variable, int block, Object array, long size) {
        if (count == sources.length) {
            grow();
        }
        variables[count] = variable;
        blocks[count] = block;
        sizes[count] = size;
        isArray[count] = true;
        sources[count++] = array;
        allPlain &= size > 0 && variable.compression() == null;
    }

    private void grow() {
        int length = Math.max(16, Math.multiplyExact(count, 2));
        variables = Arrays.copyOf(variables, length);
        blocks = Arrays.copyOf(blocks, length);
        sizes = Arrays.copyOf(sizes, length);
        sources = Arrays.copyOf(sources, length);
        isArray = Arrays.copyOf(isArray, length);
    }

    @Override
    public boolean add(StepSink.Deferred block) {
        addArray(block.variable(), block.block(), block.data(), block.data().size());
        isArray[count - 1] = false;
        return true;
    }

    /** Lets go of the program's arrays, and keeps room for as many blocks again. */
    @Override
    public void clear() {
        sources = new Object[count];
        count = 0;
        allPlain = true;
    }

    @Override
    public int size() {
        return count;
    }

    @Override
    public StepSink.Deferred get(int index) {
        return new StepSink.Deferred(variables[index], blocks[index], data(index));
    }

    /** Returns whether no block is empty or to be compressed. */
    public boolean allPlain() {
        return allPlain;
    }

    /** Returns the variable of a put. */
    public PutVariable variable(int index) {
        return variables[index];
    }

    /** Returns the number of a put's block among this rank's blocks of its variable. */
    public int block(int index) {
        return blocks[index];
    }

    /** Returns the stored bytes of a put. */
    public long bytes(int index) {
        return sizes[index];
    }

    /** Returns the Java array whose entries are a put's stored elements as they are, or null if there is none. */
    public @Nullable Object array(int index) {
        return isArray[index] ? sources[index] : null;
    }

    /** Returns whether the min/max of those arrays are to be taken. */
    public boolean takesMinMax() {
        return minMax;
    }

    /** Returns the elements of any put. */
    public PutData data(int index) {
        return isArray[index]
                ? new WholeArray(variables[index].declaration().type(), sources[index], sizes[index], minMax)
                : (PutData) sources[index];
    }
}
