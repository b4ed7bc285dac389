package org.jadios.benchmarks.workload;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What the ranks of one contestant do in a round, and the engine parameters that they set. */
public record Job(Dataset dataset, Access access, int ranks, Put put, Map<String, String> parameters)
        implements Serializable {
    /** How a writer hands over its arrays. */
    public enum Put {
        DEFERRED,
        /** So that the array could be reused at once. */
        IMMEDIATE,
        /** Deferred, and on the disk when the round ends. */
        DURABLE
    }

    /** Returns the job of writing a dataset. */
    public static Job writing(Dataset dataset, Put put) {
        return new Job(dataset, Access.OWN_BLOCKS, dataset.writers(), put, Map.of());
    }

    /** Returns the job of reading parts of a dataset. */
    public static Job reading(Dataset dataset, Access access, int ranks) {
        return new Job(dataset, access, ranks, Put.DEFERRED, Map.of());
    }

    /** Returns this job with other engine parameters. */
    public Job with(Map<String, String> others) {
        return new Job(dataset, access, ranks, put, Map.copyOf(others));
    }

    /** Returns one rank's puts or gets. */
    public List<Transfer> transfers(int rank) {
        return access.transfers(dataset, rank, ranks);
    }
}
