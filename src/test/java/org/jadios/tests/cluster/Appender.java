package org.jadios.tests.cluster;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.jadios.tests.faults.Workload;

/** A program that appends a number of steps, which may be 0, to each of some datasets, and prints the run of each step. */
public final class Appender {
    private Appender() {}

    public static void main(String[] args) {
        int steps = Integer.parseInt(args[0]);
        Stream.of(args).skip(1).map(Path::of).parallel().forEach(dataset -> {
            if (steps > 0) {
                Workload.PLAIN.append(dataset, 2, steps);
            }
            System.out.println(Workload.PLAIN.runs(dataset));
        });
    }
}
