package org.jadios.benchmarks.driver;

import io.jhdf.HdfFile;
import java.nio.file.Path;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;

/**
 * Runs a read benchmark with the jhdf library, on an HDF5 file that jadios wrote. It reads whole datasets into new
 * arrays, since jhdf cannot fill an existing one.
 */
final class JhdfDriver extends HeapArrayDriver {
    JhdfDriver(BenchmarkJob job) {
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
                ArrayTransfer get = transfers.get(i);
                String path = "/Step" + get.step() + "/" + DatasetSpec.name(get.variable());
                arrays[i] = (double[]) file.getDatasetByPath(path).getDataFlat();
            }
        }
        return System.nanoTime() - start;
    }
}
