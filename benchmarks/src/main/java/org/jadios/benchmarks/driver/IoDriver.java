package org.jadios.benchmarks.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/** Does one rank's part of a benchmark job with one I/O library. Each method carries out a {@link DriverCommand}. */
interface IoDriver {
    void load(Path rawFile) throws IOException;

    long write(Path dataset) throws IOException;

    void clear();

    long read(Path dataset) throws IOException;

    /** Gives the contents of the arrays, in the order of the transfers. */
    void values(DoubleConsumer out);

    default long emit(Path dataset) {
        throw new UnsupportedOperationException("This contestant has no steps");
    }

    default void follow(Path dataset, LongConsumer arrival) {
        throw new UnsupportedOperationException("This contestant has no steps");
    }
}
