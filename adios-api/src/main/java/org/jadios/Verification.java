package org.jadios;

import java.util.List;

/** The result of {@link AdiosIO#verify}: what was checked in a dataset, and any damage that was found. Immutable. */
public interface Verification {
    /** Returns the number of steps that were checked. */
    long stepCount();

    /** Returns the bytes of array data that were read and compared with their checksums. */
    long checkedBytes();

    /** Returns a line for each damaged part, naming the variable, step, file and offset where they are known. */
    List<String> damage();

    /** Returns a line for each part that has no checksums or cannot be decoded, and so may be damaged unnoticed. */
    List<String> unchecked();

    /**
     * Returns remarks that are not damage, such as that the writer never closed the dataset, or that a rank probably
     * left out its offset.
     */
    List<String> notices();

    /** Returns whether no damage was found. */
    default boolean isIntact() {
        return damage().isEmpty();
    }
}
