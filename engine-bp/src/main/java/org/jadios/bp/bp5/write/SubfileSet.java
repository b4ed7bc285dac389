package org.jadios.bp.bp5.write;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;

/** The data files that a BP5 folder has at one moment, as rank 0 examines and changes them when a writer opens or closes. */
final class SubfileSet {
    private final Bp5Folder folder;
    private final NavigableSet<Integer> numbers = new TreeSet<>();
    private final Set<String> names = new HashSet<>();

    SubfileSet(Bp5Folder folder) {
        this.folder = folder;
        for (StoragePath entry : folder.entries()) {
            int number = Bp5Folder.subfileNumber(entry.name());
            if (number >= 0) {
                numbers.add(number);
            } else {
                names.add(entry.name());
            }
        }
    }

    /** Returns the names of the folder's other entries. */
    Set<String> names() {
        return names;
    }

    List<StoragePath> paths() {
        return pathsFrom(0);
    }

    List<StoragePath> pathsFrom(int first) {
        return numbers.tailSet(first).stream().map(folder::subfile).toList();
    }

    /** Returns the number after the highest. */
    int firstUnused() {
        return numbers.isEmpty() ? 0 : numbers.last() + 1;
    }

    /** Returns the subfiles that none of a dataset's first steps uses, or none if damage leaves any doubt. */
    List<StoragePath> unusedBy(ExistingDataset survey, long steps) {
        NavigableSet<Integer> unused = new TreeSet<>(numbers);
        try {
            for (long step = 0; step < steps; step++) {
                if (hasOwnMap(survey, step)) {
                    usedBy(survey.index.map(step)).forEach(unused::remove);
                }
            }
            for (long step = 0; step < steps && !unused.isEmpty(); step++) {
                if (hasOwnMap(survey, step)) {
                    // Its checksum covers the map.
                    survey.metadata.commit(step);
                }
            }
        } catch (DamagedException e) {
            return List.of();
        }
        return unused.stream().map(folder::subfile).toList();
    }

    private static boolean hasOwnMap(ExistingDataset survey, long step) {
        return step == 0 || !survey.index.shareMap(step - 1, step);
    }

    /**
     * Returns the number of the first subfile that an append writes to. It goes on in the files of the last step, unless
     * anyone else may write them: a hard-linked copy, or a predecessor that may return. Then it starts new ones.
     */
    int firstForAppend(WriterMap last, boolean predecessorMayReturn) {
        int first = numbers.isEmpty() ? 0 : usedBy(last).first();
        boolean shared = predecessorMayReturn;
        for (int number : numbers) {
            shared = shared || (number >= first && folder.subfile(number).hasHardLinks());
        }
        return shared && !numbers.isEmpty() ? numbers.last() + 1 : first;
    }

    private static NavigableSet<Integer> usedBy(WriterMap map) {
        NavigableSet<Integer> used = new TreeSet<>();
        for (int writer = 0; writer < map.writers(); writer++) {
            used.add((int) map.subfile(writer));
        }
        return used;
    }

    /** Shortens subfiles to the given lengths. One that a hard-linked copy shares keeps its spare bytes. */
    void truncate(Map<Long, Long> lengths) {
        for (Map.Entry<Long, Long> entry : lengths.entrySet()) {
            StoragePath path = folder.subfile(entry.getKey());
            long length = entry.getValue();
            if (length == 0) {
                path.delete();
            } else if (!path.hasHardLinks()) {
                try (OutputFile subfile = path.openOutput()) {
                    subfile.truncate(length);
                }
            }
        }
    }

    /** Creates, empty, those of some consecutive subfiles that do not exist. */
    void createMissing(int first, int count) {
        for (int number = first; number < first + count; number++) {
            if (numbers.add(number)) {
                folder.subfile(number).openOutput().close();
            }
        }
    }

    void deleteAll() {
        for (int number : numbers) {
            folder.subfile(number).delete();
        }
    }

    /** Brings to disk what a writer that was killed has left in this host's cache. */
    void syncAll() {
        for (int number : numbers) {
            try (OutputFile subfile = folder.subfile(number).openOutput()) {
                subfile.sync();
            }
        }
    }

    /** Fails if a file that the map names is gone. Writing to a deleted file gives no error by itself. */
    void checkHas(WriterMap map) {
        for (int number : usedBy(map)) {
            if (!numbers.contains(number)) {
                throw new AdiosException(folder.subfile(number) + " was removed while it was being written");
            }
        }
    }
}
