package org.jadios.benchmarks.comparison;

import java.io.IOException;

/** An entrant that is ready to do rounds. */
interface RoundRunner {
    Contestant contestant();

    /** Does a round, with its preparation and its check, and returns the seconds of the timed part. */
    double round() throws IOException, InterruptedException;

    /** Returns how long a JIT compiler has worked for the coming rounds: 0 where there is none. */
    double compiledSeconds() throws IOException;

    /** Makes the last checks, and returns what was used in the given number of last rounds. */
    ResourceUsage finish(int rounds) throws IOException, InterruptedException;
}
