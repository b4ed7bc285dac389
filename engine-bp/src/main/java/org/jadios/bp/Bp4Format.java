package org.jadios.bp;

import org.jadios.UnsupportedException;
import org.jadios.bp.bp4.Bp4Data;
import org.jadios.bp.bp4.Bp4Metadata;
import org.jadios.bp.bp4.Bp4Repair;
import org.jadios.bp.bp5.layout.Bp5FolderLayout;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.StoragePath;

/** Reads BP4, the default format of ADIOS2 2.5 to 2.8. */
public final class Bp4Format implements Format {
    @Override
    public String name() {
        return "BP4";
    }

    @Override
    public boolean canWrite() {
        return false;
    }

    @Override
    public boolean recognizes(StoragePath dataset) {
        return Bp4Metadata.recognizes(dataset);
    }

    @Override
    public FolderLayout folderLayout() {
        return new Bp5FolderLayout();
    }

    @Override
    public MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        return Bp4Metadata.open(dataset);
    }

    @Override
    public DataSource openData(StoragePath dataset, Settings settings) {
        return Bp4Data.ofBp4(dataset, settings.maxOpenFiles());
    }

    @Override
    public StepSink openSink(WriteRequest request) {
        throw new UnsupportedException(
                "jadios reads BP4 but does not write it: use BP5, to which `jadios convert` copies");
    }

    @Override
    public RepairPlan planRepair(StoragePath dataset) {
        return Bp4Repair.plan(dataset);
    }
}
