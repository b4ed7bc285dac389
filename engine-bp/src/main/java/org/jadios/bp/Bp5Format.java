package org.jadios.bp;

import java.util.List;
import java.util.Set;
import org.jadios.bp.bp4.Bp4Metadata;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.Bp5FolderLayout;
import org.jadios.bp.bp5.read.Bp5Data;
import org.jadios.bp.bp5.read.Bp5Metadata;
import org.jadios.bp.bp5.read.S3Subfiles;
import org.jadios.bp.bp5.record.Bp5Step;
import org.jadios.bp.bp5.record.Bp5Types;
import org.jadios.bp.bp5.task.Bp5Tasks;
import org.jadios.bp.bp5.write.Bp5Repair;
import org.jadios.bp.bp5.write.Bp5Sink;
import org.jadios.bp.bp5.write.Leftovers;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/** Reads and writes BP5, the default format of ADIOS2 since 2.9. */
public final class Bp5Format implements Format {
    @Override
    public String name() {
        return "BP5";
    }

    @Override
    public List<String> aliases() {
        return List.of("FileStream");
    }

    @Override
    public List<String> fileEndings() {
        return List.of(".bp");
    }

    @Override
    public List<EngineParameter<?>> parameters() {
        return List.of(S3Subfiles.PREFIX);
    }

    @Override
    public boolean isDefault() {
        return true;
    }

    @Override
    public Set<Storage.Capability> capabilitiesForWriting() {
        return Set.of(Storage.Capability.WRITE_IN_PLACE);
    }

    @Override
    public boolean writesObjects() {
        return true;
    }

    @Override
    public boolean recognizes(StoragePath dataset) {
        return new Bp5Folder(dataset).hasBp5Index();
    }

    @Override
    public boolean canReplace(StoragePath dataset) {
        return Leftovers.areAllOf(new Bp5Folder(dataset)) || Bp4Metadata.recognizes(dataset);
    }

    @Override
    public FolderLayout folderLayout() {
        return new Bp5FolderLayout();
    }

    @Override
    public Declaration asStored(Declaration declaration) {
        return Bp5Types.asStored(declaration);
    }

    @Override
    public MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        return new Bp5Metadata(new Bp5Folder(dataset), settings.verifyChecksums());
    }

    @Override
    public List<Class<?>> classesOfFirstGet() {
        return Bp5Step.decoderClasses();
    }

    @Override
    public DataSource openData(StoragePath dataset, Settings settings) {
        return new Bp5Data(new Bp5Folder(dataset), settings);
    }

    @Override
    public List<Class<?>> classesOfFirstStep() {
        return Bp5Sink.classesOfFirstStep();
    }

    @Override
    public StepSink openSink(WriteRequest request) {
        return Bp5Sink.open(request);
    }

    @Override
    public TaskFormat tasks() {
        return Bp5Tasks.create();
    }

    @Override
    public RepairPlan planRepair(StoragePath dataset) {
        return new Bp5Repair(new Bp5Folder(dataset));
    }
}
