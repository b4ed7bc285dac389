package org.jadios.core.config;

import java.util.List;
import org.jadios.UnsupportedException;

/**
 * The engines of jadios's own modules, any of which a program may leave off its class path. This table only serves to
 * tell a user who asks for a missing one which artifact to add. An engine works without an entry here.
 */
public enum OptionalEngine implements EngineDeclaration {
    BP5("engine-bp"),
    BP4("engine-bp"),
    BP3("engine-bp"),
    HDF5("engine-hdf5"),
    SST("engine-sst");

    private final String module;

    OptionalEngine(String module) {
        this.module = module;
    }

    @Override
    public List<String> aliases() {
        return this == BP5 ? List.of("FileStream") : List.of();
    }

    @Override
    public List<String> fileEndings() {
        return this == HDF5 ? List.of(".h5", ".hdf5", ".hdf", ".vtkhdf", ".nc", ".nc4") : List.of();
    }

    @Override
    public boolean canWrite() {
        return this != BP4 && this != BP3;
    }

    /** Returns the Maven group and artifact that hold the engine. */
    public String artifact() {
        return "org.jadios:" + module;
    }

    /** Returns the error for a program that needs this engine and does not have it. */
    public UnsupportedException missing() {
        return new UnsupportedException("the %s engine is not on the class path: add %s".formatted(name(), artifact()));
    }
}
