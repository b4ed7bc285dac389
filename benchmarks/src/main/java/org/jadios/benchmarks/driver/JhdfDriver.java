package org.jadios.benchmarks.driver;

import io.jhdf.HdfFile;
import java.nio.file.Path;

/**
 * Runs a read benchmark with the jhdf library, on an HDF5 file that jadios wrote. It reads whole datasets into new
 * arrays, since jhdf cannot fill an existing one.
 */
final class JhdfDriver extends IoDriver {
    JhdfDriver(DriverPlan plan) {
        super(plan, null);
    }

    @Override
    long write(Path dataset) {
        throw new UnsupportedOperationException("jhdf takes part in reading only");
    }

    @Override
    long read(Path dataset) {
        long start = System.nanoTime();
        try (HdfFile file = new HdfFile(dataset)) {
            for (int i = 0; i < arrays.length; i++) {
                DriverPlan.Transfer get = plan.transfers[i];
                String path = "/Step" + get.step + "/" + names[get.variable];
                arrays[i] = (double[]) file.getDatasetByPath(path).getDataFlat();
            }
        }
        return System.nanoTime() - start;
    }
}
