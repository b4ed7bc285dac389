package org.jadios.benchmarks.comparison;

/**
 * The CPU time, system calls, memory and storage that a benchmark contestant used, summed over its ranks. NaN stands
 * for not measured.
 *
 * @param cpuSeconds of all threads, in the median round
 * @param calls the system calls that read or wrote, in the median round
 * @param peakBytes the peak of resident memory
 * @param addedBytes the part of that peak beyond the idle process and its arrays
 * @param storedBytes the size of the dataset
 */
record ResourceUsage(double cpuSeconds, double calls, double peakBytes, double addedBytes, double storedBytes) {
    static final ResourceUsage UNKNOWN = new ResourceUsage(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
}
