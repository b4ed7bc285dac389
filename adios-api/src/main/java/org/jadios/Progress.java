package org.jadios;

/** Hears how far a long call has come. */
@FunctionalInterface
public interface Progress {
    /** Called on the caller's thread with the work done so far and in all, in the same unit. */
    void advanced(long done, long total);
}
