package org.jadios.bp;

import org.jadios.UnsupportedException;
import org.jadios.bp.bp4.Bp3Metadata;
import org.jadios.bp.bp4.Bp4Data;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.StoragePath;

/** Reads BP3, the format of ADIOS 1 and of ADIOS2 before 2.5. */
public final class Bp3Format implements Format {
    @Override
    public String name() {
        return "BP3";
    }

    @Override
    public boolean canWrite() {
        return false;
    }

    @Override
    public boolean recognizes(StoragePath dataset) {
        return Bp3Metadata.recognizes(dataset);
    }

    @Override
    public MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        return new Bp3Metadata(dataset);
    }

    @Override
    public DataSource openData(StoragePath dataset, Settings settings) {
        return Bp4Data.ofBp3(dataset, settings.maxOpenFiles());
    }

    @Override
    public StepSink openSink(WriteRequest request) {
        throw new UnsupportedException(
                "jadios reads BP3 but does not write it: use BP5, to which `jadios convert` copies");
    }

    @Override
    public RepairPlan planRepair(StoragePath dataset) {
        throw new UnsupportedException("Cannot repair " + dataset
                + ": it is BP3, which has an index only once it is closed, so there is no torn step to drop");
    }
}
