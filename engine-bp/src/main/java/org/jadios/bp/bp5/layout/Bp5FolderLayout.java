package org.jadios.bp.bp5.layout;

import java.util.List;
import org.jadios.core.engine.FolderLayout;

/** Tells the core which files of a folder make up a BP5 dataset, or a BP4 one, which has the same names. */
public final class Bp5FolderLayout implements FolderLayout {
    @Override
    public String indexName() {
        return "md.idx";
    }

    @Override
    public List<String> metadataNames() {
        return List.of("jadios.synced", "mmd.0", "md.0", "md.idx");
    }

    @Override
    public List<String> recognizedBy() {
        return List.of("md.idx", "md.0", "mmd.0", "s3.json");
    }

    @Override
    public boolean isContent(String fileName) {
        return metadataNames().contains(fileName)
                || fileName.equals("profiling.json")
                || Bp5Folder.subfileNumber(fileName) >= 0;
    }
}
