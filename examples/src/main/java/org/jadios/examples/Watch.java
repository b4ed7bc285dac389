package org.jadios.examples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;

/** The watch example. It follows the dataset of a running {@link Heat} example, and prints each step's statistics. */
final class Watch {
    private Watch() {}

    static void run(Communicator comm, AdiosIO io, Path dataset, Duration timeout) {
        io.setParameter("OpenTimeoutSecs", Long.toString(timeout.toSeconds()));
        try (StreamEngine in = io.openStream(dataset)) {
            StepStatus status;
            long steps = 0;
            while ((status = in.beginStep(timeout)) == StepStatus.OK) {
                analyse(comm, in);
                steps++;
            }
            if (status == StepStatus.WRITER_DIED) {
                throw new AdiosException("The writer of " + dataset + " ended without closing it");
            }
            if (status == StepStatus.NOT_READY) {
                throw new AdiosException("No new step came to " + dataset + " in " + timeout.toSeconds() + " seconds");
            }
            if (comm.rank() == 0) {
                System.out.println("The writer closed " + dataset + " after " + steps + " steps");
            }
        }
    }

    private static void analyse(Communicator comm, StreamEngine in) {
        double[] myRows = in.get(in.variable("T", DataType.FLOAT64), Selection.share(comm));
        DoubleSummaryStatistics mine = Arrays.stream(myRows).summaryStatistics();
        double min = comm.allReduce(mine.getMin(), Reduction.MIN);
        double max = comm.allReduce(mine.getMax(), Reduction.MAX);
        double mean = comm.allReduce(mine.getSum(), Reduction.SUM) / comm.allReduce(mine.getCount(), Reduction.SUM);
        if (comm.rank() == 0) {
            System.out.printf(
                    Locale.ROOT, "Step %d: min %.3f K, mean %.3f K, max %.3f K%n", in.currentStep(), min, mean, max);
        }
    }
}
