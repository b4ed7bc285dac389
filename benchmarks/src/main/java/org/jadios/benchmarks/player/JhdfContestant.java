package org.jadios.benchmarks.player;

import io.jhdf.HdfFile;
import java.nio.file.Path;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Job;
import org.jadios.benchmarks.workload.Transfer;

/** jhdf, reading whole arrays of a file that jadios wrote. It returns new arrays, having no call that fills one. */
final class JhdfContestant extends HeapContestant {
    JhdfContestant(Job job) {
        super(job.transfers(0));
    }

    @Override
    public long write(Path dataset) {
        throw new UnsupportedOperationException("jhdf takes part in reading only");
    }

    @Override
    public long read(Path dataset) {
        long start = System.nanoTime();
        try (HdfFile file = new HdfFile(dataset)) {
            for (int i = 0; i < arrays.length; i++) {
                Transfer get = transfers.get(i);
                String path = "/Step" + get.step() + "/" + Dataset.name(get.variable());
                arrays[i] = (double[]) file.getDatasetByPath(path).getDataFlat();
            }
        }
        return System.nanoTime() - start;
    }
}
