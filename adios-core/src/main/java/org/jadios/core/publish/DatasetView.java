package org.jadios.core.publish;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RankMessage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;

/**
 * Where a reader finds a dataset's files. That is under its name, except while one dataset replaces another. Rank 0 works
 * it out, and sends it to the other ranks.
 *
 * @param replacing whether a new dataset has been published, but its files are not all in place
 * @param draftToken that of the live writer whose draft a stream follows, or empty
 */
public record DatasetView(boolean replacing, String draftToken) {
    /** Returns the view of the dataset that is valid now. */
    public static DatasetView published(StoragePath dataset) {
        return new DatasetView(
                dataset.isFolder() && FolderReplacement.newFiles(dataset).exists(), "");
    }

    /** Has a remote storage ask at once for all that tells where a dataset is, and which format it has. */
    public static void prefetch(StoragePath dataset, List<Format> formats) {
        prefetch(dataset, formats, false);
    }

    /** Like {@link #prefetch(StoragePath, List)}, for a writer, who need not see the index before the other metadata files. */
    public static void prefetchForWriter(StoragePath dataset, List<Format> formats) {
        prefetch(dataset, formats, true);
    }

    private static void prefetch(StoragePath dataset, List<Format> formats, boolean forWriter) {
        if (dataset.nativePath().isEmpty()) {
            Set<String> names = new LinkedHashSet<>();
            for (Format format : formats) {
                FolderLayout layout = format.folderLayout();
                if (layout != null) {
                    names.addAll(forWriter ? layout.recognizedBy() : List.of(layout.indexName()));
                }
            }
            if (forWriter) {
                names.add("/");
            }
            names.add(FolderReplacement.newFiles(dataset).name());
            names.add(FolderReplacement.newFiles(dataset).name() + "/");
            dataset.prefetch(List.copyOf(names));
        }
    }

    /** Returns the token of a live writer that has a draft of the given format, or else nothing. */
    public static String liveDraft(Format format, StoragePath dataset) {
        DatasetPaths paths = DatasetPaths.of(format, dataset);
        return new WriterWatch(paths.lockFile())
                .liveToken()
                .filter(token -> format.recognizes(paths.draft(token)))
                .orElse("");
    }

    /** Returns the path through which to recognize the dataset's format. */
    public StoragePath path(StoragePath dataset) {
        return replacing ? new MovingPath(List.of(FolderReplacement.newFiles(dataset)), dataset) : dataset;
    }

    /** Returns the path through which to read the dataset. */
    public StoragePath path(Format format, StoragePath dataset) {
        if (draftToken.isEmpty()) {
            return path(dataset);
        }
        DatasetPaths paths = DatasetPaths.of(format, dataset);
        StoragePath draft = paths.draft(draftToken);
        FolderLayout layout = paths.layout();
        if (layout != null && dataset.storage().isObjectStore()) {
            return AwaitedPath.of(dataset, draft.resolve(layout.indexName()));
        }
        return new MovingPath(
                paths.layout() == null ? List.of(draft) : List.of(draft, FolderReplacement.newFiles(dataset)), dataset);
    }

    /** Adds this view to a message. */
    public RankMessage.Out writeTo(RankMessage.Out message) {
        return message.putBoolean(replacing).putString(draftToken);
    }

    /** Takes from a message what {@link #writeTo} added. */
    public static DatasetView readFrom(RankMessage.In message) {
        return new DatasetView(message.getBoolean(), message.getString());
    }
}
