package org.jadios.storage;

/**
 * What a storage says about a file or folder at one moment.
 *
 * @param size the number of bytes in a file
 * @param identity equal for as long as the path names the same file, also while that is written in place or renamed
 * @param version equal for as long as the file is neither replaced nor written, like an object store's ETag
 */
public record FileStatus(Type type, long size, Object identity, Object version) {
    /** What is at a path. */
    public enum Type {
        FILE,
        FOLDER,
        /** A device, a pipe or the like. */
        OTHER
    }
}
