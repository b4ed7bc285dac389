package org.jadios.core.series;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.publish.Ownership;
import org.jadios.core.series.ExaminedFile.State;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.storage.Storage.Capability;
import org.jadios.storage.StoragePath;

/**
 * Rank 0's hold on a series from a writer's open to its close. It has the lock, decides which numbers may be written, and removes
 * the files that a new one replaces or rotates out, only ever once that one is on disk.
 */
final class SeriesOwner {
    private final Series series;
    private final Settings settings;
    private final FileRemoval removal;
    private final Ownership ownership;
    private final SeriesReplacement replacement;
    private final boolean appends;

    /** The files that stay, by rising number. Until the first is written, only those that were found. */
    private final List<SeriesFile> files = new ArrayList<>();

    /** The files that an append or a draft drops, whatever it writes. */
    private final List<SeriesFile> dropped = new ArrayList<>();

    /** The numbers of the files that are known to be whole, and of those that rotation has given up on. */
    private final Set<Long> whole = new HashSet<>();

    private final Set<Long> spared = new HashSet<>();

    /** The numbers of the files that an append has found damaged, which their metadata alone may not show. */
    private final Set<Long> useless = new HashSet<>();

    /** The number that the next must exceed. */
    private long last = -1;

    private boolean hasWritten;

    /** Whether the files that have been written are still in the folder of a draft. */
    private boolean unpublished;

    /** Whether publishing has failed after it began to move files, which only the close puts right. */
    private boolean halfPublished;

    /** Takes the lock. With {@code keptFiles}, an append goes on after that many. */
    SeriesOwner(Series series, Settings settings, Mode mode, OptionalLong keptFiles) {
        this.series = series;
        this.settings = settings;
        appends = mode == Mode.APPEND;
        unpublished = mode == Mode.DRAFT;
        if (unpublished && !series.pattern().storage().capabilities().contains(Capability.RENAME)) {
            throw new UnsupportedException(
                    "its storage cannot rename files, so a whole series cannot be replaced in one step."
                            + " Write the series to a file system and copy it, or write its files one by one with openWriter");
        }
        removal = new FileRemoval(series);
        ownership = series.lock();
        replacement = new SeriesReplacement(series, ownership.lease());
        try {
            replacement.settle();
            removal.clearHidden();
            removal.clearUnpublished(list());
            files.addAll(list());
            if (unpublished) {
                keep(0);
            } else {
                keptFiles.ifPresent(this::keep);
                series.closedMark().delete();
            }
        } catch (RuntimeException | Error e) {
            ownership.releaseAfter(e);
            throw e;
        }
    }

    /** Fails on files of another padding, beside which a writer could make a second file of one number. */
    private List<SeriesFile> list() {
        for (String name : series.entries()) {
            if (series.numberIn(name) >= 0 && !series.spells(series.named(name))) {
                throw new UsageException(
                        "the folder has %s, which this pattern would write as %s. Give the pattern that padding"
                                .formatted(
                                        name, series.file(series.numberIn(name)).name()));
            }
        }
        return series.list(notice -> {});
    }

    private void keep(long count) {
        if (count > files.size()) {
            throw new UsageException("it cannot keep %s steps, as it has %s files".formatted(count, files.size()));
        }
        List<SeriesFile> rest = files.subList((int) count, files.size());
        dropped.addAll(rest);
        rest.clear();
        dropped.forEach(this::checkReplaceable);
        last = files.isEmpty() ? -1 : files.get(files.size() - 1).number();
    }

    private State stateOf(SeriesFile file) {
        return ExaminedFile.stateOf(file, series.formats(), settings);
    }

    /** Returns the number of the next file: the one that is asked for if that may be written, or for -1 the first that is free. */
    long admit(long asked) {
        checkUsable();
        long number = asked >= 0 ? asked : firstFree();
        if (number <= last) {
            throw new UsageException(
                    "the numbers must rise, and it has " + series.file(last).name() + " already");
        }
        if (!hasWritten) {
            for (SeriesFile file : files) {
                if (file.number() >= number && appends) {
                    checkUseless(file);
                } else if (file.number() >= number) {
                    checkReplaceable(file);
                }
            }
        }
        return number;
    }

    private void checkUsable() {
        ownership.lease().check();
        if (halfPublished) {
            throw new UsageException("publishing has failed, so the writer can only be closed");
        }
    }

    private long firstFree() {
        if (appends && last < 0) {
            for (int i = files.size() - 1; i >= 0; i--) {
                if (stateOf(files.get(i)) != State.UNFINISHED) {
                    return files.get(i).number() + 1;
                }
            }
        }
        return last + 1;
    }

    /** An append may only write over, or in front of, files that a restart would pass over too. */
    private void checkUseless(SeriesFile file) {
        if (stateOf(file) == State.SEVERAL_STEPS
                || NewestFile.damageOf(series, file, settings, 0, 1).isEmpty()) {
            throw new UsageException(("it has %s already, and an append only adds later files. To go back, give"
                            + " openAppender the number of files to keep, or use openWriter")
                    .formatted(file.name()));
        }
        useless.add(file.number());
    }

    private void checkReplaceable(SeriesFile file) {
        Optional<String> obstacle =
                stateOf(file) == State.SEVERAL_STEPS ? Optional.of("it holds several steps") : removal.obstacle(file);
        if (obstacle.isPresent()) {
            throw new UsageException("%s would have to go, but %s. Move it away, or choose another pattern"
                    .formatted(file.name(), obstacle.get()));
        }
    }

    /** Called once a file is whole and on disk. */
    void written(SeriesFile file) {
        last = file.number();
        whole.add(last);
        if (unpublished) {
            hasWritten = true;
            files.add(file);
            return;
        }
        int place = files.size();
        while (place > 0 && files.get(place - 1).number() > last) {
            place--;
        }
        if (place > 0 && files.get(place - 1).number() == last) {
            files.remove(--place);
        }
        files.add(place, file);
        if (!hasWritten) {
            hasWritten = true;
            if (!appends) {
                List<SeriesFile> later = files.subList(place + 1, files.size());
                dropped.addAll(later);
                later.clear();
            }
            dropped.removeIf(old -> old.number() == last);
            removeDropped();
        }
        if (settings.keepNewest() > 0) {
            rotate(place);
        }
    }

    /** Puts the files of a draft in place of all old ones. */
    void publish() {
        if (!unpublished) {
            return;
        }
        checkUsable();
        Set<SeriesFile> found = new HashSet<>(dropped);
        List<SeriesFile> old = list();
        for (SeriesFile file : old) {
            if (!found.contains(file)) {
                throw new UsageException(file.name() + " has appeared since the open, and would have to go");
            }
            checkReplaceable(file);
        }
        Series draft = series.draft();
        for (SeriesFile file : files) {
            StoragePath ready = draft.named(file.name()).path();
            if (file.path().exists() && file.path().isFolder() == ready.isFolder()) {
                ready.copyPermissionsFrom(file.path());
            }
        }
        halfPublished = true;
        replacement.publish(old);
        halfPublished = false;
        unpublished = false;
        hasWritten = true;
        reportRemoved(old);
        if (settings.keepNewest() > 0) {
            rotate(files.size() - 1);
        }
    }

    /** The last goes first, so that a crash leaves no gap in the old run. */
    private void removeDropped() {
        for (int i = dropped.size() - 1; i >= 0; i--) {
            ownership.lease().confirm();
            checkReplaceable(dropped.get(i));
            removal.remove(dropped.get(i));
        }
        if (!dropped.isEmpty()) {
            series.folder().syncFolder();
        }
        reportRemoved(dropped);
    }

    private void reportRemoved(List<SeriesFile> removed) {
        if (!removed.isEmpty()) {
            Failures.warn("%s: removed the %s file(s) from %s to %s, which this run replaces"
                    .formatted(
                            series.pattern(),
                            removed.size(),
                            removed.get(0).name(),
                            removed.get(removed.size() - 1).name()));
        }
    }

    /** Removes the files before the newest few that are whole. A failure leaves more files than asked for, and the run goes on. */
    private void rotate(int newest) {
        int kept = 0;
        List<SeriesFile> old = new ArrayList<>();
        for (int i = newest; i >= 0; i--) {
            SeriesFile file = files.get(i);
            if (kept == settings.keepNewest()) {
                old.add(0, file);
            } else if (isWhole(file)) {
                kept++;
            }
        }
        for (SeriesFile file : old) {
            Optional<String> reason;
            try {
                reason = rotateOut(file);
            } catch (AdiosException e) {
                reason = Optional.of(Failures.describe(e));
            }
            if (reason.isEmpty()) {
                files.remove(file);
                whole.remove(file.number());
            } else if (spared.add(file.number())) {
                Failures.warn("KeepNewest leaves " + file.path() + ": " + reason.get());
            }
        }
    }

    private boolean isWhole(SeriesFile file) {
        try {
            return whole.contains(file.number())
                    ? file.path().exists()
                    : !useless.contains(file.number()) && stateOf(file) == State.WHOLE && whole.add(file.number());
        } catch (AdiosException cannotTell) {
            return false;
        }
    }

    /** Returns why the file stays, if it does. */
    private Optional<String> rotateOut(SeriesFile file) {
        try (ExaminedFile found = ExaminedFile.of(file, series.formats(), settings)) {
            if (found.state() == State.GONE) {
                return Optional.empty();
            } else if (found.state() == State.DAMAGED || found.state() == State.SEVERAL_STEPS) {
                return Optional.of(found.problem());
            }
        }
        Optional<String> obstacle = removal.obstacle(file);
        if (obstacle.isEmpty()) {
            ownership.lease().confirm();
            removal.remove(file);
        }
        return obstacle;
    }

    /** Tells streams that no more files will come, or discards a draft, and gives up the lock. */
    void close() {
        if (unpublished) {
            try {
                replacement.settle();
            } finally {
                ownership.releaseUnchanged();
            }
            return;
        }
        boolean marked = false;
        try {
            ownership.lease().confirm();
            series.markClosed(series.list(notice -> {}));
            marked = true;
        } finally {
            ownership.release(marked);
        }
    }
}
