package org.jadios.storage;

import org.jspecify.annotations.Nullable;

/**
 * A new content for one object of an object store, on its way there. It is committed either whole, or as the parts that have
 * been sent, and only if the object still has the version that {@link StoragePath#upload} was given. Until then readers see what
 * was there before.
 *
 * <p>A commit returns the new {@link FileStatus#version}, or null if it changed nothing because the object had another. An
 * implementation that repeats a request must find out whether the other version is its own. If a commit throws, it may still
 * have happened, or happen later.
 */
public interface Upload extends AutoCloseable {
    /** The least size of each part but the last. */
    int SMALLEST_PART = 5 << 20;

    /** The greatest number of parts. */
    int MOST_PARTS = 10_000;

    /** Stores the given bytes as the object. Not for an upload that has parts. */
    @Nullable
    Object commit(ByteSource content);

    /** Sends a part. They are numbered from 0, and may be sent in any order, by several threads. */
    void sendPart(int number, ByteSource content);

    /** Like {@link #sendPart}, for a range of the object as it is now, which the store copies by itself. */
    void copyPart(int number, long position, long length);

    /** Stores the parts as the object. */
    @Nullable
    Object commitParts();

    /** Discards the parts, unless they were committed. */
    @Override
    void close();

    /** An upload in parts that was neither committed nor closed. No listing shows its parts, but they take up room. */
    interface Unfinished {
        /** Returns the object that it was to become. */
        StoragePath path();

        /** Frees its parts. */
        void discard();
    }
}
