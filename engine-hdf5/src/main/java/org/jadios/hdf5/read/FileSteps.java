package org.jadios.hdf5.read;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.core.engine.StoredStep;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jspecify.annotations.Nullable;

/** The steps of an HDF5 file at one moment, in whichever layout it has. */
public interface FileSteps {
    /** Returns the root group that these steps were found in. */
    RootGroup root();

    /** Returns the layout, which for another program's file without step groups is Plain. */
    Hdf5Layout layout();

    /** Returns the number of finished steps. */
    long stepCount();

    /** Returns one step's variables. */
    StoredStep step(long step);

    /** Returns the attributes in force at a step, or for step -1 those of a file without steps. */
    Map<String, Attribute> attributes(long step);

    /** Implements {@link org.jadios.core.engine.MetadataSource#attributesAfter}. */
    @Nullable
    Map<String, Attribute> attributesAfter(long earlier, long step);

    /** Returns a number that differs between a step and any other that is written in its place. */
    long fingerprint(long step);

    /** Returns whether jadios wrote the first step, or created a file that has none. */
    boolean isByJadios();

    /** Returns a line for each thing in the file that a reader does not show. */
    List<String> notices();

    /** Returns a line for each attribute or object of another program that is damaged, and costs nothing else. */
    List<String> isolatedDamage();
}
