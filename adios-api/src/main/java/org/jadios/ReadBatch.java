package org.jadios;

import java.util.function.Supplier;

/**
 * Collects several gets and runs them together, on several threads or through a few reading ranks. Used by one thread,
 * and run once.
 */
public interface ReadBatch {
    /** Adds a get into a new array, which the supplier returns once the batch has run. Local. */
    <A> Supplier<A> add(Variable<A> variable, Selection selection);

    /** Adds a get into an array of exactly the selected size, which is borrowed until the batch has run. Local. */
    <A> void add(Variable<A> variable, Selection selection, A into);

    /** Adds a get into the given memory, which is borrowed until the batch has run. Local. */
    <A> void add(Variable<A> variable, Selection selection, Memory<A> into);

    /** Runs the gets. Local. */
    void run();

    /**
     * Runs every rank's gets so that at most {@code readers} ranks open files and send the others their bytes. A rank
     * may have no gets. Collective.
     */
    void runAggregated(int readers);
}
