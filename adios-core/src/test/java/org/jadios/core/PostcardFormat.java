package org.jadios.core;

import java.util.List;
import org.jadios.UnsupportedException;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WriteRequest;
import org.jadios.parameter.ConfigEntry;
import org.jadios.storage.StoragePath;

/** An engine that the core knows nothing about. It stores nothing: opening a writer fails with the parameters it got. */
public final class PostcardFormat implements Format {
    private static final EngineParameter<Integer> STAMPS = new EngineParameter<>("Stamps", 1, ConfigEntry::count);

    /** One of ADIOS2's parameters, which jadios ignores unless an engine declares it. */
    private static final EngineParameter<Integer> QUEUE = new EngineParameter<>("QueueLimit", 0, ConfigEntry::count);

    @Override
    public String name() {
        return "Postcard";
    }

    @Override
    public List<String> aliases() {
        return List.of("Mail");
    }

    @Override
    public List<String> fileEndings() {
        return List.of(".card");
    }

    @Override
    public List<EngineParameter<?>> parameters() {
        return List.of(STAMPS, QUEUE);
    }

    @Override
    public boolean recognizes(StoragePath dataset) {
        return false;
    }

    @Override
    public StepSink openSink(WriteRequest request) {
        throw new UnsupportedException("a postcard with %s stamps and a queue of %s"
                .formatted(request.settings().get(STAMPS), request.settings().get(QUEUE)));
    }

    @Override
    public MetadataSource openMetadata(StoragePath dataset, Settings settings) {
        throw new AssertionError("No dataset is a postcard");
    }

    @Override
    public DataSource openData(StoragePath dataset, Settings settings) {
        throw new AssertionError("No dataset is a postcard");
    }

    @Override
    public RepairPlan planRepair(StoragePath dataset) {
        throw new AssertionError("No dataset is a postcard");
    }
}
