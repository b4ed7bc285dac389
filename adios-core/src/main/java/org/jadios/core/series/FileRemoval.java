package org.jadios.core.series;

import java.util.List;
import java.util.Optional;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.core.publish.Ownership;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;

/**
 * Removes files of a series, and what a dead writer left among them. A folder first gets a hidden name, so that neither a reader
 * nor a crash finds it half removed. In an object store it first loses its index instead.
 */
final class FileRemoval {
    private static final String REMOVED = ".removed";
    private static final String LOCK = ".lock";

    private final Series series;

    FileRemoval(Series series) {
        this.series = series;
    }

    /** Returns why the file must stay, unless it is a dataset and nothing else, that nobody has shown an interest in. */
    Optional<String> obstacle(SeriesFile file) {
        StoragePath path = file.path();
        if (!path.realPath().equals(series.folder().realPath().resolve(file.name()))) {
            return Optional.of("it is a symbolic link");
        }
        if (hasLiveWriter(file)) {
            return Optional.of("it is being written");
        }
        if (DatasetView.published(path).replacing()) {
            return Optional.of("its writer died while publishing it");
        }
        Format format = file.format(series.formats());
        if (format == null) {
            return file.isBlank(series.formats()) ? Optional.empty() : Optional.of("it is not a dataset");
        }
        FolderLayout layout = format.folderLayout();
        if (!format.canWrite()) {
            return Optional.of("it is " + format.name() + ", so another program wrote it");
        }
        if (path.isWriteProtected() || file.mainFile(format).isWriteProtected()) {
            return Optional.of("it is write-protected");
        }
        return layout == null
                ? Optional.empty()
                : path.list().stream()
                        .map(StoragePath::name)
                        .filter(name -> !layout.isContent(name) && !isOwn(name))
                        .findFirst()
                        .map(name -> "it also holds " + name);
    }

    /** Returns whether the core or an engine keeps a file of that name in a dataset's folder. */
    private static boolean isOwn(String name) {
        return name.matches("jadios\\.(lock.*|synced|replacing|retired|copy|draft-[0-9a-f]{16})");
    }

    private static boolean hasLiveWriter(SeriesFile file) {
        return new WriterWatch(file.path().isFolder() ? LockFiles.inFolder(file.path()) : LockFiles.beside(file.path()))
                .liveToken()
                .isPresent();
    }

    /** Removes a file that has no {@link #obstacle}. */
    void remove(SeriesFile file) {
        StoragePath path = file.path();
        if (!path.isFolder()) {
            path.delete();
            clearBeside(file);
            return;
        }
        if (path.storage().capabilities().contains(Storage.Capability.RENAME)) {
            StoragePath hidden = path.resolveSibling("." + file.name() + REMOVED);
            deleteTree(hidden);
            path.renameTo(hidden);
            series.folder().syncFolder();
            deleteTree(hidden);
        } else {
            if (path.storage().isObjectStore()) {
                ObjectLeftovers.remove(path, series.formats());
                // Some stores go on listing a folder that has become empty, until it is deleted too.
                path.list().forEach(FileRemoval::deleteTree);
            }
            deleteTree(path);
        }
    }

    /** Removes what was half removed, and the drafts and locks of files that are not there. */
    void clearHidden() {
        for (String name : series.entries()) {
            if (!hiddenFile(name, REMOVED).isEmpty()) {
                deleteTree(series.folder().resolve(name));
            } else if (!hiddenFile(name, LOCK).isEmpty()) {
                SeriesFile file = series.named(hiddenFile(name, LOCK));
                if (!file.path().exists()) {
                    clearBeside(file);
                }
            }
        }
    }

    /** Finishes the files that were half published, and removes the folders of those that never were. */
    void clearUnpublished(List<SeriesFile> files) {
        for (SeriesFile file : files) {
            if (DatasetView.published(file.path()).replacing()) {
                finishPublishing(file);
            } else if (file.path().isFolder()
                    && file.isBlank(series.formats())
                    && obstacle(file).isEmpty()
                    && (holdsOnlyOwnFiles(file) || ObjectLeftovers.areUnpublished(file.path(), series.formats()))) {
                remove(file);
            }
        }
    }

    private void finishPublishing(SeriesFile file) {
        Format format = file.format(series.formats());
        if (format != null && !hasLiveWriter(file)) {
            Ownership.take(DatasetPaths.of(format, file.path()), true, 1).releaseUnchanged();
        }
    }

    private static boolean holdsOnlyOwnFiles(SeriesFile file) {
        return file.path().list().stream().allMatch(entry -> isOwn(entry.name()));
    }

    /** Returns the file of the series that a hidden name with the given ending belongs to, or an empty string. */
    private String hiddenFile(String name, String ending) {
        String within = name.startsWith(".") && name.endsWith(ending) && name.length() > ending.length()
                ? name.substring(1, name.length() - ending.length())
                : "";
        return series.numberIn(within) < 0 ? "" : within;
    }

    /** Removes the lock and draft that a dead writer left beside a file that is not there. */
    private static void clearBeside(SeriesFile file) {
        if (LockFiles.beside(file.path()).exists() && !hasLiveWriter(file)) {
            Ownership.take(new DatasetPaths(file.path().realPath(), null), false, 1)
                    .release(true);
        }
    }

    /** Follows no symbolic link. */
    static void deleteTree(StoragePath path) {
        StoragePath parent = path.parent();
        if (path.isFolder()
                && parent != null
                && path.realPath().equals(parent.realPath().resolve(path.name()))) {
            path.list().forEach(FileRemoval::deleteTree);
        }
        path.delete();
    }
}
