package org.jadios.tests.faults;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.FaultyDisk.Event;

/**
 * Records what a run stores in one dataset, and works out what a crash at any point could leave. It promises only what
 * POSIX does: a file's bytes last once the file is synced, and a name once the folder that holds it is synced.
 */
@SuppressWarnings("ByteBufferBackingArray") // Folders.content wraps whole arrays.
final class Journal implements FaultyDisk.Listener {
    /** What a crash does to a change that was not synced. */
    enum Fate {
        KEPT,
        LOST,
        /** Half of a write arrives. */
        TORN,
        /** The file grows, but the new bytes never arrive. */
        ZEROED
    }

    /**
     * One change.
     *
     * @param version tells apart the files that had this name
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Change(Action action, Path file, int version, int position, byte[] bytes) {}

    private record Inode(String name, int version) {}

    private final Path dataset;
    private final boolean existed;
    private final Map<String, ByteBuffer> initial;
    private final List<Change> changes = new ArrayList<>();
    private final Map<Path, Integer> versions = new HashMap<>();

    /** Starts from the dataset as it is now, taken to be durable. */
    Journal(Path dataset) {
        this.dataset = dataset;
        initial = Folders.content(dataset);
        existed = !initial.isEmpty();
    }

    @Override
    public synchronized void before(Event event) {
        if (event.action().stores()) {
            byte[] bytes = new byte[event.bytes().remaining()];
            event.bytes().get(0, bytes);
            int version = versions.merge(event.file(), event.action() == Action.CREATE ? 1 : 0, Integer::sum);
            changes.add(new Change(event.action(), event.file(), version, Math.toIntExact(event.position()), bytes));
        }
    }

    /** Returns the number of changes so far. */
    synchronized int size() {
        return changes.size();
    }

    /** Returns the files, unless there is no folder, when the process dies in the last of the first n changes. */
    Optional<SortedMap<String, ByteBuffer>> afterKill(int n, Fate last) {
        List<Fate> fates = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            fates.add(i == n - 1 ? last : Fate.KEPT);
        }
        return replay(fates);
    }

    /** Returns the files, unless there is no folder, when the power fails after n changes. */
    Optional<SortedMap<String, ByteBuffer>> afterPowerCut(int n, Supplier<Fate> unsynced) {
        List<Fate> fates = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            Change change = changes.get(i);
            boolean synced = changes.subList(i, n).stream().anyMatch(later -> secures(later, change));
            fates.add(synced ? Fate.KEPT : unsynced.get());
        }
        return replay(fates);
    }

    private static boolean secures(Change sync, Change change) {
        boolean ofBytes = change.action == Action.WRITE || change.action == Action.TRUNCATE;
        return sync.action == Action.SYNC
                && (ofBytes
                        ? sync.file.equals(change.file) && sync.version == change.version
                        : sync.file.equals(change.file.getParent()));
    }

    private Optional<SortedMap<String, ByteBuffer>> replay(List<Fate> fates) {
        Map<Inode, byte[]> inodes = new HashMap<>();
        Map<String, Inode> names = new HashMap<>();
        initial.forEach((name, bytes) -> {
            names.put(name, new Inode(name, 0));
            inodes.put(new Inode(name, 0), bytes.array());
        });
        boolean folder = existed;
        for (int i = 0; i < fates.size(); i++) {
            Change change = changes.get(i);
            Inode inode = new Inode(change.file.getFileName().toString(), change.version);
            byte[] old = inodes.getOrDefault(inode, new byte[0]);
            if (fates.get(i) == Fate.LOST || change.action == Action.SYNC) {
                continue;
            }
            if (change.file.equals(dataset)) {
                folder = change.action == Action.CREATE_FOLDER;
                continue;
            }
            switch (change.action) {
                case CREATE -> names.put(inode.name, inode);
                case DELETE -> names.remove(inode.name);
                case TRUNCATE -> inodes.put(inode, Arrays.copyOf(old, Math.min(old.length, change.position)));
                case WRITE -> inodes.put(inode, written(old, change, fates.get(i)));
                default -> throw new AssertionError("Not modelled: " + change);
            }
        }
        SortedMap<String, ByteBuffer> files = new TreeMap<>();
        names.forEach((name, inode) -> files.put(name, ByteBuffer.wrap(inodes.getOrDefault(inode, new byte[0]))));
        return folder ? Optional.of(files) : Optional.empty();
    }

    private static byte[] written(byte[] old, Change write, Fate fate) {
        int length = fate == Fate.TORN ? write.bytes.length / 2 : write.bytes.length;
        byte[] bytes = Arrays.copyOf(old, Math.max(old.length, write.position + length));
        if (fate != Fate.ZEROED) {
            System.arraycopy(write.bytes, 0, bytes, write.position, length);
        }
        return bytes;
    }

    /** Describes the last of the first n changes. */
    String describe(int n) {
        if (n == 0) {
            return "before any change";
        }
        Change last = changes.get(n - 1);
        return "at change %s (%s %s, %s bytes at %s)"
                .formatted(n, last.action, last.file.getFileName(), last.bytes.length, last.position);
    }
}
