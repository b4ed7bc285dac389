package org.jadios.benchmarks.race;

/** One entrant's figures in a row: the first round in a new process, and the rounds after warm-up. */
record Score(Entrant entrant, double firstSeconds, Samples seconds, Usage usage) {}
