package org.jadios;

/**
 * Writes a dataset step by step: {@link #beginStep}, puts, {@link #endStep}. Used by one thread at a time.
 *
 * <p>A put involves no other rank. If one fails, {@code endStep} fails on every rank and stores nothing of that step. After a step
 * that was refused for that reason, or because the ranks disagreed on a variable's type or shape, the next can begin.
 * After a failure of the storage in a collective call, the engine can only be closed.
 */
public interface WriteEngine extends AutoCloseable {
    /** Begins the next step and returns its number. Collective. */
    long beginStep();

    /**
     * Begins the next step, which in a series goes to the file of the given number, and returns that number. The numbers must
     * rise. In any other dataset this is {@link #beginStep()}. Collective.
     */
    default long beginStep(long fileNumber) {
        return beginStep();
    }

    /**
     * Sets the shape of a global array for this step, before its first put. Ranks that put it must agree. If no rank
     * puts a block, the step keeps the array with its shape and one empty block. The extents
     * are copied. Local.
     */
    void setShape(Variable<?> variable, long... extents);

    /**
     * Puts a block: a box of a global array, or the extents of a local or joined block as {@link Box#ofCount}. The
     * memory may be reused at once. Local.
     */
    <A> void put(Variable<A> variable, Box box, Memory<A> data);

    /** Puts a whole array as the given box. The array may be reused at once. Local. */
    <A> void put(Variable<A> variable, Box box, A data);

    /**
     * Puts a block whose extents follow from the memory: rows of a joined array, a local block (1-D unless the memory
     * is a region), or all of a global array. The memory may be reused at once. Local.
     */
    <A> void put(Variable<A> variable, Memory<A> data);

    /**
     * Puts a whole array as rows of a joined array, a 1-D local block or all of a global array. The array may be reused
     * at once. Local.
     */
    <A> void put(Variable<A> variable, A data);

    /** Puts a value. A rank's second put in a step replaces its first. Local. */
    <V> void put(Value<V> variable, V value);

    /**
     * Like {@link #put(Variable, Box, Memory)}, but borrows the memory until {@link #flush} or {@link #endStep}. Local.
     */
    <A> void putDeferred(Variable<A> variable, Box box, Memory<A> data);

    /**
     * Like {@link #put(Variable, Box, Object)}, but borrows the array until {@link #flush} or {@link #endStep}. Local.
     */
    <A> void putDeferred(Variable<A> variable, Box box, A data);

    /** Like {@link #put(Variable, Memory)}, but borrows the memory until {@link #flush} or {@link #endStep}. Local. */
    <A> void putDeferred(Variable<A> variable, Memory<A> data);

    /** Like {@link #put(Variable, Object)}, but borrows the array until {@link #flush} or {@link #endStep}. Local. */
    <A> void putDeferred(Variable<A> variable, A data);

    /**
     * Puts a block of any size in little memory, by asking the source for one piece after another until it returns.
     * Local.
     */
    void putPieces(Variable<?> variable, Box box, PieceSource source);

    /** Writes out buffered data, after which the arrays of deferred puts may be reused. Commits nothing. Collective. */
    void flush();

    /**
     * Commits the step, which readers then see whole; no other call commits. The arrays of deferred puts may be reused
     * afterwards. With {@code AsyncWrite} the commit follows in the background, and the next collective call reports a
     * failure. Collective.
     */
    void endStep();

    /** Returns whether the steps can be opened afterwards. False for the engines {@code SST} and {@code Null}. Local. */
    default boolean storesSteps() {
        return true;
    }

    /**
     * Closes the dataset, and returns when all ranks have all steps on disk, unless {@code Durability} is {@code None}.
     * Inside a step it drops that step and throws. Closing again does nothing.
     *
     * <p>Collective, and a failure on any rank is thrown on all, however slow its disk. But this rank may be closing on
     * account of an exception, so it waits only five seconds for the others to <em>call</em> {@code close}. Their data does
     * not depend on that, and a rank that calls it later closes as usual.
     */
    @Override
    void close();
}
