package org.jadios.benchmarks.comparison;

/** One contestant's times and resource usage in a benchmark row: its first round, and the rounds after warm-up. */
record ContestantResult(Contestant contestant, double firstSeconds, Measurements seconds, ResourceUsage usage) {}
