package org.jadios.core.series;

import java.util.List;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** One file of a series, which for BP is a folder, and the number in its name. */
record SeriesFile(long number, StoragePath path) {
    String name() {
        return path.name();
    }

    /** Returns the path through which to read the dataset that is valid now. */
    StoragePath published() {
        return DatasetView.published(path).path(path);
    }

    /** Returns the format of the content, or null if it is no dataset. */
    @Nullable
    Format format(List<Format> formats) {
        DatasetView.prefetch(path, formats);
        // A writer may publish the file between the two questions of the first try.
        for (int tries = 0; tries < 2; tries++) {
            StoragePath published = published();
            for (Format format : formats) {
                if (format.recognizes(published)) {
                    return format;
                }
            }
        }
        return null;
    }

    /** Asks again about a file that had no format and then was not blank, since a writer may have published it in between. */
    @Nullable
    Format formatAnew(List<Format> formats) {
        path.expire();
        return format(formats);
    }

    /** Returns whether there is nothing under the name but, at most, what a writer has begun and not published. */
    boolean isBlank(List<Format> formats) {
        FileStatus status = path.status();
        if (status == null || status.type() != FileStatus.Type.FOLDER) {
            return status == null || status.size() == 0;
        }
        return !DatasetView.published(path).replacing()
                && (path.list().stream().allMatch(entry -> entry.name().startsWith(LockFiles.PREFIX))
                        || ObjectLeftovers.areUnpublished(path, formats));
    }

    /** Returns the file without which there is no dataset, as far as the format tells. */
    StoragePath mainFile(Format format) {
        FolderLayout layout = format.folderLayout();
        return layout == null ? path : published().resolve(layout.indexName());
    }
}
