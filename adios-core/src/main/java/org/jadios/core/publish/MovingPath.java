package org.jadios.core.publish;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jadios.NotFoundException;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.FileStatus;
import org.jadios.storage.ForwardingPath;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * A reader's path to a dataset, or to a file of one, that a writer may be moving from its draft to its final name. Files
 * move one way only, so trying the places in that order finds a file wherever it is at the moment.
 */
final class MovingPath extends ForwardingPath {
    /** The places that the dataset passes before its final one. */
    private final List<StoragePath> earlierPlaces;

    /** How many of those are known to be gone. Shared by the dataset's paths. */
    private final AtomicInteger passed;

    /** The file within a dataset that is a folder, or null for the dataset itself. */
    private final @Nullable String entry;

    MovingPath(List<StoragePath> earlierPlaces, StoragePath dataset) {
        this(earlierPlaces, new AtomicInteger(), null, dataset);
    }

    private MovingPath(
            List<StoragePath> earlierPlaces, AtomicInteger passed, @Nullable String entry, StoragePath target) {
        super(target);
        this.earlierPlaces = earlierPlaces;
        this.passed = passed;
        this.entry = entry;
    }

    @Override
    public StoragePath resolve(String name) {
        return entry == null ? new MovingPath(earlierPlaces, passed, name, target.resolve(name)) : target.resolve(name);
    }

    @Override
    public @Nullable FileStatus status() {
        FileStatus moving = inEarlierPlaces(StoragePath::status);
        return moving != null || isMissingFromDraft() ? moving : target.status();
    }

    @Override
    public InputFile openInput() {
        InputFile moving = inEarlierPlaces(StoragePath::openInput);
        return moving != null ? moving : finalPlace().openInput();
    }

    @Override
    public byte[] readStart(int limit) {
        byte[] moving = inEarlierPlaces(file -> file.readStart(limit));
        return moving != null ? moving : finalPlace().readStart(limit);
    }

    private StoragePath finalPlace() {
        if (isMissingFromDraft()) {
            throw new NotFoundException(target + " is missing");
        }
        return target;
    }

    @Override
    public Optional<Path> nativePath() {
        StoragePath moving = inEarlierPlaces(file -> file.exists() ? file : null);
        return (moving != null ? moving : target).nativePath();
    }

    private <T> @Nullable T inEarlierPlaces(Function<StoragePath, @Nullable T> request) {
        for (int i = passed.get(); i < earlierPlaces.size(); i++) {
            StoragePath place = earlierPlaces.get(i);
            T answer = unlessMissing(request, entry == null ? place : place.resolve(entry));
            if (answer != null) {
                return answer;
            }
            if (!place.exists()) {
                passed.compareAndSet(i, i + 1);
            }
        }
        return null;
    }

    /** While a draft exists it has all of the new run's files, and one of the same name in the dataset is the old run's. */
    private boolean isMissingFromDraft() {
        return entry != null && earlierPlaces.size() > 1 && passed.get() == 0 && !entry.equals(LockFiles.IN_FOLDER);
    }

    private static <T> @Nullable T unlessMissing(Function<StoragePath, @Nullable T> request, StoragePath file) {
        try {
            return request.apply(file);
        } catch (NotFoundException movedOn) {
            return null;
        }
    }
}
