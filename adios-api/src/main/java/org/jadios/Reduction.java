package org.jadios;

/** How the ranks' contributions are combined. */
public enum Reduction {
    /** Their sum. */
    SUM,
    /** The least of them. */
    MIN,
    /** The greatest of them. */
    MAX
}
