package org.jadios.benchmarks.comparison;

/** One entrant's figures in a row: the first round in a new process, and the rounds after warm-up. */
record ContestantResult(Contestant contestant, double firstSeconds, Measurements seconds, ResourceUsage usage) {}
