package org.jadios.core.series;

import java.util.List;
import org.jadios.UsageException;
import org.jadios.storage.Lease;
import org.jadios.storage.StoragePath;

/**
 * Replaces all files of a series by those of its draft, so that a crash at any point leaves all the old ones or all the new.
 * The hidden folders that exist tell the stage, and a sync separates the stages:
 *
 * <ol>
 *   <li>The old files move into the folder {@link Series#retired}.
 *   <li>One rename, of the draft's folder to {@link Series#replacing}, makes the new files the valid ones.
 *   <li>The new files move up.
 *   <li>The retired folder takes the draft's name, which marks it as waste, and is deleted.
 * </ol>
 *
 * <p>Readers refuse the series while either of the two folders exists. {@link #settle} undoes the first stage or finishes the
 * others. It deletes nothing that is in sight, since another program may have written that after the crash.
 */
final class SeriesReplacement {
    private final Series series;
    private final Lease lease;
    private final StoragePath draft;

    /** The caller holds the lock of the series. */
    SeriesReplacement(Series series, Lease lease) {
        this.series = series;
        this.lease = lease;
        draft = series.draft().folder();
    }

    /** Puts the draft, whose files are on disk, in place of the given files. */
    void publish(List<SeriesFile> old) {
        lease.confirm();
        draft.createFolder();
        draft.syncFolder();
        series.retired().createFolder();
        series.folder().syncFolder();
        move(old.stream().map(SeriesFile::path).toList(), series.folder(), series.retired());
        lease.confirm();
        draft.renameTo(series.replacing());
        settle();
    }

    /** Leaves the series with all its old files or all its new ones, and without a draft. */
    void settle() {
        lease.confirm();
        if (series.replacing().exists()) {
            finish();
        } else if (series.retired().exists()) {
            move(series.retired().list(), series.retired(), series.folder());
            series.retired().delete();
            series.folder().syncFolder();
        }
        FileRemoval.deleteTree(draft);
    }

    private void finish() {
        series.folder().syncFolder();
        series.closedMark().delete();
        new FileRemoval(series).clearHidden();
        move(series.replacing().list(), series.replacing(), series.folder());
        if (series.retired().exists()) {
            series.retired().renameTo(draft);
            series.folder().syncFolder();
        }
        series.replacing().delete();
        series.folder().syncFolder();
    }

    private void move(List<StoragePath> files, StoragePath from, StoragePath to) {
        for (StoragePath file : files) {
            if (to.resolve(file.name()).exists()) {
                throw new UsageException(
                        "%s is in the way of %s, which an interrupted writer was moving there. Move one of them away"
                                .formatted(to.resolve(file.name()), file));
            }
        }
        for (StoragePath file : files) {
            lease.confirm();
            file.renameTo(to.resolve(file.name()));
        }
        to.syncFolder();
        from.syncFolder();
    }
}
