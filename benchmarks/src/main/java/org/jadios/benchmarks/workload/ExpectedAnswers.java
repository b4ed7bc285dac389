package org.jadios.benchmarks.workload;

import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * What a contestant must answer in the jobs that ask a question about each step, as a {@link ValueDigest} of a few numbers for
 * each: see {@link AccessPattern#STATISTICS} and {@link AccessPattern#COUNT_ABOVE}.
 */
public final class ExpectedAnswers {
    private ExpectedAnswers() {}

    /** Returns the value that 1% of the blocks exceed somewhere, rounded up to a whole block. */
    public static double threshold(DatasetSpec dataset) {
        double[] maxima = dataset.puts(0).stream()
                .mapToDouble(block -> summary(block).getMax())
                .sorted()
                .toArray();
        return maxima[maxima.length - 1 - (maxima.length + 99) / 100];
    }

    /** Returns the digest of the right answers. */
    public static long digest(BenchmarkJob job) {
        ValueDigest digest = new ValueDigest();
        double threshold = job.access() == AccessPattern.COUNT_ABOVE ? threshold(job.dataset()) : 0;
        for (ArrayTransfer array : job.transfers(0)) {
            DoubleSummaryStatistics terms = new DoubleSummaryStatistics();
            if (job.access() == AccessPattern.COUNT_ABOVE) {
                SyntheticField.generate(List.of(array), value -> terms.accept(value > threshold ? 1 : 0));
                digest.accept(terms.getSum());
            } else {
                DoubleSummaryStatistics all = summary(array);
                double mean = all.getAverage();
                SyntheticField.generate(List.of(array), value -> terms.accept((value - mean) * (value - mean)));
                addStatistics(digest, all.getMin(), all.getMax(), mean, Math.sqrt(terms.getAverage()));
            }
        }
        return digest.value();
    }

    /** Adds one step's statistics, with the two that depend on the order of summing rounded to four decimals. */
    public static void addStatistics(ValueDigest digest, double min, double max, double mean, double deviation) {
        digest.accept(min);
        digest.accept(max);
        digest.accept(Math.rint(mean * 1e4));
        digest.accept(Math.rint(deviation * 1e4));
    }

    private static DoubleSummaryStatistics summary(ArrayTransfer array) {
        DoubleSummaryStatistics summary = new DoubleSummaryStatistics();
        SyntheticField.generate(List.of(array), summary);
        return summary;
    }
}
