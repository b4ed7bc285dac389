package org.jadios.benchmarks.scaling;

import java.io.Serializable;
import org.jadios.benchmarks.comparison.MarkdownTable;

/** One value that a scaling probe measured at one job size, with the limit on the value or on its growth. */
record ProbeMeasurement(String name, double value, Rule rule, double bound) implements Serializable {
    /** How the bound applies. */
    enum Rule {
        NONE,
        /** To the value's growth, divided by the growth of the job. */
        GROWTH_OVER_JOB,
        GROWTH,
        VALUE
    }

    static ProbeMeasurement plain(String name, double value) {
        return new ProbeMeasurement(name, value, Rule.NONE, 0);
    }

    /** Should grow no faster than the job, with room for caches that the larger job outgrows. */
    static ProbeMeasurement linear(String name, double value) {
        return new ProbeMeasurement(name, value, Rule.GROWTH_OVER_JOB, 1.5);
    }

    /** Should hardly grow. */
    static ProbeMeasurement flat(String name, double value) {
        return new ProbeMeasurement(name, value, Rule.GROWTH, 3);
    }

    static ProbeMeasurement atMost(String name, double value, double bound) {
        return new ProbeMeasurement(name, value, Rule.VALUE, bound);
    }

    /** Returns whether this value from the largest job meets its limit, given the value from the smallest. */
    String verdict(ProbeMeasurement smallest, double jobGrowth) {
        if (rule == Rule.NONE) {
            return "";
        }
        double limit = rule == Rule.GROWTH_OVER_JOB ? bound * jobGrowth : bound;
        boolean met = rule == Rule.VALUE ? Math.max(value, smallest.value) <= limit : value <= limit * smallest.value;
        return (rule == Rule.VALUE ? "at most " : "growth at most ") + MarkdownTable.number(limit) + ": "
                + (met ? "met" : "**missed**");
    }
}
