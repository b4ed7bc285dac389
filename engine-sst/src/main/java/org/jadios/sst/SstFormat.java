package org.jadios.sst;

import java.util.List;
import org.jadios.bp.bp5.record.Bp5Types;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.Staging;
import org.jadios.sst.net.SstParameters;

/** The engine {@code SST}: streams steps from a running job to others, which may use ADIOS2 in place of jadios. */
public final class SstFormat implements Format {
    @Override
    public String name() {
        return "SST";
    }

    @Override
    public List<EngineParameter<?>> parameters() {
        return SstParameters.ALL;
    }

    @Override
    public Declaration asStored(Declaration declaration) {
        return Bp5Types.asStored(declaration);
    }

    @Override
    public Staging staging() {
        return SstStaging.INSTANCE;
    }
}
