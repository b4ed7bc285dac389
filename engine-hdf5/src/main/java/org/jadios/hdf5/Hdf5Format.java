package org.jadios.hdf5;

import java.util.List;
import java.util.Set;
import org.jadios.codec.Encoder;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.parse.LinkedFiles;
import org.jadios.hdf5.parse.SuperblockSearch;
import org.jadios.hdf5.read.Hdf5Data;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.write.Hdf5Sink;
import org.jadios.storage.FilePool;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/**
 * The HDF5 engine: recognizes, reads, writes and repairs HDF5 files.
 */
public final class Hdf5Format implements Format {
    @Override
    public String name() {
        return "HDF5";
    }

    @Override
    public List<String> fileEndings() {
        return List.of(".h5", ".hdf5", ".hdf", ".vtkhdf", ".nc", ".nc4");
    }

    @Override
    public List<EngineParameter<?>> parameters() {
        return List.of(Hdf5Layout.PARAMETER, LinkedFiles.FOLDER);
    }

    @Override
    public Set<Storage.Capability> capabilitiesForWriting() {
        return Set.of(Storage.Capability.WRITE_IN_PLACE);
    }

    @Override
    public boolean recognizes(StoragePath dataset) {
        if (!dataset.isFile()) {
            return false;
        }
        try (FilePool pool = new FilePool(1)) {
            return SuperblockSearch.find(pool, dataset) >= 0;
        }
    }

    @Override
    public MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        return new Hdf5Metadata(dataset, settings);
    }

    @Override
    public List<Class<?>> classesOfFirstGet() {
        return Hdf5Metadata.decoderClasses();
    }

    @Override
    public DataSource openData(StoragePath dataset, Settings settings) {
        return new Hdf5Data(dataset, new FilePool(settings.maxOpenFiles(), dataset), settings);
    }

    @Override
    public List<Class<?>> classesOfFirstStep() {
        return Hdf5Sink.classesOfFirstStep();
    }

    @Override
    public StepSink openSink(WriteRequest request) {
        return new Hdf5Sink(request);
    }

    @Override
    public RepairPlan planRepair(StoragePath dataset) {
        return new Hdf5Repair(dataset);
    }

    /** HDF5 has filters in place of encoders. */
    @Override
    public void prepare(Encoder encoder) {}
}
