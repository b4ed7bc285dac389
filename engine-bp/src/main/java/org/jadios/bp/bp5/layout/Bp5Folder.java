package org.jadios.bp.bp5.layout;

import java.util.List;
import org.jadios.NotFoundException;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.storage.StoragePath;

/** The names of the files in a BP5 dataset's folder. */
public record Bp5Folder(StoragePath path) {
    private static final List<String> NAMES = List.of("md.idx", "md.0", "mmd.0", "profiling.json");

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
        return path.resolve("jadios.lock");
    }

    /** Returns the file that exists while an old dataset is being removed, and makes its remains free to replace. */
    public StoragePath removalMark() {
        return path.resolve("jadios.removing");
    }

    /** Returns whether a file in the folder is one that a BP5 or BP4 writer stores its output in. */
    public static boolean isContent(StoragePath file) {
        String name = file.name();
        return NAMES.contains(name) || name.matches("data\\.(0|[1-9][0-9]*)");
    }

    /** Returns whether the folder has an index of BP5, even a damaged or unfinished one. */
    public boolean hasBp5Index() {
        try {
            return index().isFile()
                    && IndexHeader.isBp5(
                            index().readStart(IndexHeader.SIZE), formats().exists());
        } catch (NotFoundException removedMeanwhile) {
            return false;
        }
    }

    /** Returns everything in the folder. */
    public List<StoragePath> entries() {
        return path.list();
    }
}
