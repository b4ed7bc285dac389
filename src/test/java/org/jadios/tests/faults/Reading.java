package org.jadios.tests.faults;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jadios.AdiosException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.tests.faults.Workload.Probe;

/**
 * What a reader made of a dataset that may be damaged. Making one fails the test on any wrong answer, and on any
 * exception that is not the library's.
 *
 * @param steps the number shown, or -1 if the dataset did not open
 * @param failedSteps those in which some question got an error
 */
record Reading(long steps, SortedSet<Long> failedSteps, List<AdiosException> errors, List<String> notices) {
    static Reading of(Workload workload, Path dataset, LongUnaryOperator runOfStep) {
        List<AdiosException> errors = new ArrayList<>();
        SortedSet<Long> failed = new TreeSet<>();
        try (ReadEngine in = workload.io().openReader(dataset)) {
            long steps = in.stepCount();
            for (long step = 0; step < steps; step++) {
                for (Probe probe : workload.probes(in, runOfStep.applyAsLong(step), step)) {
                    try {
                        probe.check();
                    } catch (AdiosException e) {
                        errors.add(e);
                        failed.add(step);
                    }
                }
            }
            if (failed.isEmpty() && steps > 0) {
                new Probe(
                                "steps of T",
                                () -> in.steps(in.variable("T", DataType.FLOAT64)),
                                LongStream.range(0, steps).toArray())
                        .check();
            }
            return new Reading(steps, failed, errors, in.info().notices());
        } catch (AdiosException e) {
            errors.add(e);
            return new Reading(-1, failed, errors, List.of());
        }
    }
}
