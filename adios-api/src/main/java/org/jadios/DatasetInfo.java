package org.jadios;

import java.nio.file.Path;
import java.util.List;

/** Facts about a dataset as a whole, as they were when it was opened. Immutable. */
public interface DatasetInfo {
    /** Returns the path that was opened. */
    Path path();

    /** Returns {@code BP5}, {@code BP4}, {@code BP3} or {@code HDF5}. */
    String format();

    /** Returns the version of the format, such as {@code 5.2}, or an empty string. */
    String formatVersion();

    /**
     * Returns how an HDF5 file is arranged: {@code Steps}, {@code Plain} or {@code NetCDF}. Another program's file is
     * {@code Plain} unless it has ADIOS2's groups for steps. For other formats it is an empty string.
     */
    default String layout() {
        return "";
    }

    /** Returns the writing library as the dataset names it, such as {@code ADIOS-BP v2.9.2}, or an empty string. */
    String producer();

    /** Returns whether the writer was column-major. Its dimensions are shown reversed, so all reads are row-major. */
    boolean columnMajor();

    /** Returns whether the writer asked for all its steps to be shown as one. */
    boolean flattened();

    /** Returns whether the dataset is marked as open: its writer is still running, or died. */
    boolean unclosed();

    /**
     * Returns what a user should know, such as an unfinished last step that was left out, or the damage that salvage
     * has read past. Each is also logged.
     */
    List<String> notices();
}
