package org.jadios.bp.bp5.layout;

import java.util.List;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.StoragePath;

/** The names of the files in a BP5 dataset's folder. */
public record Bp5Folder(StoragePath path) {
    /** The number of a data file has at most nine digits. */
    public static final int MOST_SUBFILES = 1_000_000_000;

    /** Returns the index, which has a record for each finished step. */
    public StoragePath index() {
        return path.resolve("md.idx");
    }

    /** Returns the file with each step's metadata. */
    public StoragePath metadata() {
        return path.resolve("md.0");
    }

    /** Returns the file with the formats of the metadata's records. */
    public StoragePath formats() {
        return path.resolve("mmd.0");
    }

    /** Returns a data file. */
    public StoragePath subfile(long number) {
        return path.resolve("data." + number);
    }

    /** Returns the file that a jadios writer holds locked. */
    public StoragePath lock() {
        return LockFiles.inFolder(path);
    }

    /** Returns the file of the {@link SyncMark}. */
    public StoragePath syncMark() {
        return path.resolve("jadios.synced");
    }

    /** Returns the number of the data file of the given name, or -1 if that is not the name of one. */
    public static int subfileNumber(String name) {
        String digits = name.startsWith("data.") ? name.substring("data.".length()) : "";
        if (digits.isEmpty() || digits.length() > 9 || (digits.length() > 1 && digits.charAt(0) == '0')) {
            return -1;
        }
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(digits);
    }

    /** Returns whether the folder has an index of BP5, even a damaged or unfinished one. */
    public boolean hasBp5Index() {
        try {
            if (!index().isFile()) {
                return false;
            }
            // After the index, since a writer changes that last.
            path.prefetch(
                    List.of(metadata().name(), formats().name(), s3Sidecar().name()));
            return IndexHeader.isBp5(
                    index().readStart(IndexHeader.SIZE), formats().isFile());
        } catch (NotFoundException removedMeanwhile) {
            return false;
        }
    }

    /** Returns the file in which ADIOS2 says on which S3 server it has put the data files. */
    public StoragePath s3Sidecar() {
        return path.resolve("s3.json");
    }

    /** Returns false if ADIOS2 has sent the data files to S3, and left only the metadata here. */
    public boolean holdsItsData() {
        return !s3Sidecar().isFile() || subfile(0).isFile();
    }

    /** Fails unless the folder {@link #holdsItsData}. */
    public void checkHoldsItsData() {
        if (!holdsItsData()) {
            throw new UnsupportedException(
                    "its s3.json says that ADIOS2 has put the data files on S3. jadios reads and converts such a dataset, but does not change it");
        }
    }

    /** Returns everything in the folder. */
    public List<StoragePath> entries() {
        return path.list();
    }
}
