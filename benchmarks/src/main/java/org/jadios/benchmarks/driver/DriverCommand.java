package org.jadios.benchmarks.driver;

/**
 * The commands that {@code bin/bench} sends to the processes that it measures, each as a line with the command's name
 * on one Unix socket per rank. A rank first sends its number and its process id, and then answers each command with one
 * number on a line. {@code adios2_driver.cpp} and {@code h5py_driver.py} implement the same commands.
 *
 * <p>A driver's arguments are the number of ranks, the plans' path without the rank, the socket, the folder of raw
 * files, and the dataset. If commands follow, it runs those and ends. It then opens no socket, which would prepare a JVM
 * for its first call, and writes the answers to a file: the socket's path followed by the rank.
 *
 * <p>Waiting on a socket uses no CPU, whereas ranks that waited in MPI would spin while other contestants are timed.
 */
public enum DriverCommand {
    /** Fill the arrays from the rank's raw file. */
    LOAD,
    /** Delete the file that holds memory ready, if it exists: the raw files' folder with {@code .memory} appended. */
    FREE_MEMORY,
    /** Write the dataset, and answer with the nanoseconds from open to close. */
    WRITE,
    /** Fill the arrays with NaN. */
    CLEAR,
    /** Read into the arrays, and answer with the nanoseconds from open to close. */
    READ,
    /** Answer with the digest of the arrays. */
    DIGEST,
    /** Answer with the bits of a double: the largest difference between the arrays and the rank's raw file. */
    LARGEST_ERROR,
    /** Answer with the nanoseconds spent in the library before the last open: creating an IO and its variables. */
    SETUP_TIME,
    /** Answer with the milliseconds that the JIT compiler has worked. */
    COMPILED,
    /** Write the next step, opening before the first and closing after the last. Answer with the clock at endStep. */
    EMIT,
    /** Follow the dataset to its end, answering with the monotonic clock after each step was read. */
    FOLLOW
}
