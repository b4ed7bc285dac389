package org.jadios;

/** The operation with which {@link Communicator#allReduce} combines the ranks' values. */
public enum Reduction {
    /** Their sum. */
    SUM,
    /** The least of them. */
    MIN,
    /** The greatest of them. */
    MAX
}
