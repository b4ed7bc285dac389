package org.jadios.storage;

/**
 * What a storage says about a file or folder at one moment.
 *
 * @param size the number of bytes in a file
 * @param identity equal for as long as the path names the same file, also while that is written in place or renamed
 * @param version equal for as long as the file is neither replaced nor written, like an object store's ETag. Its
 *     {@code toString} is the same on all hosts.
 */
public record FileStatus(Type type, long size, Object identity, Object version) {
    /** Returns a digest of the size and the version, which other processes and hosts compute alike. */
    public long versionDigest() {
        return size * 0x9E3779B97F4A7C15L + version.toString().hashCode();
    }

    /** What is at a path. */
    public enum Type {
        FILE,
        FOLDER,
        /** A device, a pipe or the like. */
        OTHER
    }
}
