package org.jadios.benchmarks.comparison;

import java.io.IOException;

/** Runs the timed rounds of one contestant in a benchmark row. */
interface RoundRunner {
    Contestant contestant();

    /** Does a round, with its preparation and its check, and returns the seconds of the timed part. */
    double round() throws IOException, InterruptedException;

    /** Returns the total time that the measured process's JIT compiler has worked, or 0 if it has none. */
    double compiledSeconds() throws IOException;

    /** Makes the final checks, and returns the resources used in the last {@code rounds} rounds. */
    ResourceUsage finish(int rounds) throws IOException, InterruptedException;
}
