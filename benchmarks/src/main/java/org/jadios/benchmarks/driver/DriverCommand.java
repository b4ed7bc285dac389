package org.jadios.benchmarks.driver;

/**
 * What a contestant's ranks are told, as a line with the name on a Unix socket each. A rank first sends its number and
 * its process id, and answers each order with one number on a line. Waiting on a socket costs no CPU, whereas ranks
 * that waited in MPI would spin through the other contestants' turns. {@code adios2_driver.cpp} obeys the same orders.
 */
public enum DriverCommand {
    /** Fill the arrays from the rank's raw file. */
    LOAD,
    /** Write the dataset, and answer with the nanoseconds from open to close. */
    WRITE,
    /** Fill the arrays with NaN. */
    CLEAR,
    /** Read into the arrays, and answer with the nanoseconds from open to close. */
    READ,
    /** Answer with the digest of the arrays. */
    DIGEST,
    /** Answer with the milliseconds that the JIT compiler has worked. */
    COMPILED,
    /** Write the next step, opening before the first and closing after the last. Answer with the clock at endStep. */
    EMIT,
    /** Follow the dataset to its end, answering with the monotonic clock after each step was read. */
    FOLLOW
}
