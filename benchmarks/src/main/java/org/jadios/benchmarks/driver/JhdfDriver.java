package org.jadios.benchmarks.driver;

import io.jhdf.HdfFile;
import java.nio.file.Path;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;

/** jhdf, reading whole arrays of a file that jadios wrote. It returns new arrays, having no call that fills one. */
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
