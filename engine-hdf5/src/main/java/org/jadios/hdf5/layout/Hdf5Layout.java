package org.jadios.hdf5.layout;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jadios.core.config.EngineParameter;
import org.jadios.parameter.ConfigEntry;

/** The ways in which jadios can arrange steps, variables and attributes in an HDF5 file. */
public enum Hdf5Layout {
    /** A group for each step, as ADIOS2 writes and reads. */
    STEPS("Steps"),
    /** Each variable once, at its own path, as most other programs expect. */
    PLAIN("Plain"),
    /** netCDF-4, with the steps along an unlimited first dimension. */
    NETCDF("NetCDF");

    /** The parameter by which a user chooses one. */
    public static final EngineParameter<Optional<Hdf5Layout>> PARAMETER =
            new EngineParameter<>("Layout", Optional.empty(), new Parser());

    /** A class, because a lambda would slow down a process's first open. */
    private static final class Parser implements Function<ConfigEntry, Optional<Hdf5Layout>> {
        @Override
        public Optional<Hdf5Layout> apply(ConfigEntry entry) {
            return Optional.of(entry.choice(Arrays.stream(values())
                    .map(layout -> Map.entry(layout.title, layout))
                    .toList()));
        }
    }

    private final String title;

    Hdf5Layout(String title) {
        this.title = title;
    }

    /** Returns the layout that a file's name suggests. */
    public static Hdf5Layout forFileName(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        if (lowerCase.endsWith(".nc") || lowerCase.endsWith(".nc4")) {
            return NETCDF;
        }
        return lowerCase.endsWith(".vtkhdf") ? PLAIN : STEPS;
    }

    /** Returns the name as users write it, and as it is stored. */
    @Override
    public String toString() {
        return title;
    }
}
