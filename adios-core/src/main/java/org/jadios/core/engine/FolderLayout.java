package org.jadios.core.engine;

import java.util.List;

/** What the core must know of a format whose dataset is a folder, in order to replace or continue one safely. */
public interface FolderLayout {
    /** Returns the name of the file without which the folder is no dataset. */
    String indexName();

    /** Returns the names of the files that every append or repair changes in place, the index last. */
    List<String> metadataNames();

    /** Returns the names of the files that are looked at to recognize a dataset. */
    default List<String> recognizedBy() {
        return List.of(indexName());
    }

    /** Returns whether a file in the folder belongs to the dataset. All others are the user's, and are never touched. */
    boolean isContent(String fileName);
}
