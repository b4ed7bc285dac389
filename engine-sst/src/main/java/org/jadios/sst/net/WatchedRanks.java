package org.jadios.sst.net;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.Communicator;
import org.jadios.DataType;

/**
 * Chooses the ranks of a job that show signs of life to the writer's rank 0, beside the job's own rank 0. If one of them
 * froze unwatched, its job would stand still but go on answering.
 */
public final class WatchedRanks {
    /** Each costs the writer's rank 0 a connection. */
    private static final int MOST = 1024;

    private static final long PROCESS = SstNode.newHandle();

    private WatchedRanks() {}

    /** Returns whether this rank is the first of another process than rank 0's. Of very many, some are chosen. Collective. */
    public static boolean include(Communicator comm) {
        List<long[]> processes = comm.allGather(DataType.INT64, new long[] {PROCESS});
        Set<Long> seen = new HashSet<>();
        int place = 0;
        for (int rank = 0; rank < processes.size(); rank++) {
            if (seen.add(processes.get(rank)[0]) && rank == comm.rank()) {
                place = seen.size() - 1;
            }
        }
        return place > 0 && place % ((seen.size() + MOST - 1) / MOST) == 0;
    }
}
