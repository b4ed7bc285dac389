package org.jadios.benchmarks.comparison;

import java.util.List;
import org.jadios.benchmarks.workload.BenchmarkJob;

/**
 * Defines one benchmark, which is one row of the report: its job, what is timed, the implementations that jadios is
 * compared with, and the targets that jadios should meet.
 */
public record BenchmarkRow(
        String name,
        String title,
        Timed timed,
        BenchmarkJob job,
        List<Implementation> peers,
        List<PerformanceTarget> targets) {
    /** Returns whether the first call of a new process is measured too, which it is where it has a target. */
    boolean timesFirstCalls() {
        return targets.stream().anyMatch(target -> target.figure() == PerformanceTarget.Figure.FIRST_SPEED);
    }

    /** What the clock measures. */
    public enum Timed {
        WRITE,
        READ,
        /** A read after the dataset was dropped from the page cache. */
        COLD_READ,
        /** {@code bpls -l}, as a whole process. */
        LISTING,
        /** {@code bpls -d}, as a whole process. */
        DUMP,
        /** From the call of {@code endStep} until a following reader in another process has the values. */
        LATENCY
    }
}
