package org.jadios.benchmarks.driver;

/**
 * The commands that {@code bin/bench} sends to the processes that it measures, each as a line with the command's name
 * on one Unix socket per rank. A rank first sends its number and its process id, and then answers each command with one
 * number on a line. {@code adios2_driver.cpp} implements the same commands.
 *
 * <p>Waiting on a socket uses no CPU, whereas ranks that waited in MPI would spin while other contestants are timed.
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
