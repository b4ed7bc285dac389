package org.jadios;

import java.io.Serializable;

/**
 * A part of the work of a {@link Query}, which {@link AdiosIO#openPart} reads without the dataset's metadata. It can be sent
 * to another process of the same release of jadios, and is not meant to be stored. Immutable.
 */
public interface QueryPart extends Serializable {
    /** Returns the step that the part lies in. */
    long step();

    /** Returns how many bytes its elements have before the condition is applied, and without compression. */
    long bytes();
}
