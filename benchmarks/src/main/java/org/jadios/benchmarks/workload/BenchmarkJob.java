package org.jadios.benchmarks.workload;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Describes what a contestant's ranks write or read in one round of a benchmark, and with which engine parameters. */
public record BenchmarkJob(
        DatasetSpec dataset, AccessPattern access, int ranks, Put put, Map<String, String> parameters) {
    /** How a writer hands over its arrays. */
    public enum Put {
        DEFERRED,
        /** A put after which the array can be reused at once. */
        IMMEDIATE,
        /** Deferred, and on the disk when the round ends. */
        DURABLE,
        /** Deferred, with each library's defaults: jadios syncs, and the others do not. */
        DEFAULTS
    }

    /** Returns the job of writing a dataset. */
    public static BenchmarkJob writing(DatasetSpec dataset, Put put) {
        return new BenchmarkJob(dataset, AccessPattern.OWN_BLOCKS, dataset.writers(), put, Map.of());
    }

    /** Returns the job of reading parts of a dataset. */
    public static BenchmarkJob reading(DatasetSpec dataset, AccessPattern access, int ranks) {
        return new BenchmarkJob(dataset, access, ranks, Put.DEFERRED, Map.of());
    }

    /** Returns this job with further engine parameters, which replace those of the same name. */
    public BenchmarkJob with(Map<String, String> others) {
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(others);
        return new BenchmarkJob(dataset, access, ranks, put, Map.copyOf(all));
    }

    /** Returns one rank's puts or gets. */
    public List<ArrayTransfer> transfers(int rank) {
        return access.transfers(dataset, rank, ranks);
    }
}
