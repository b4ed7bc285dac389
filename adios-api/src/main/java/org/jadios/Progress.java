package org.jadios;

/** A callback that receives the progress of a long call. */
@FunctionalInterface
public interface Progress {
    /** Called on the caller's thread with the work done so far and in all, in the same unit. */
    void advanced(long done, long total);
}
