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
 * Records what a run stores in one folder, and works out what a crash at any point could leave. It promises only what POSIX
 * does: a file's bytes last once the file is synced, a name once the folder that holds it is synced, and a rename happens
 * whole or not at all.
 */
@SuppressWarnings("ByteBufferBackingArray") // Folders.content wraps whole arrays.
final class Journal implements FaultyDisk.Listener {
    /** The number of the folder above the recorded one. */
    private static final int ABOVE = 0;

    /** What a crash does to a change that was not synced. */
    enum Fate {
        KEPT,
        LOST,
        /** Half of a write arrives. */
        TORN,
        /** The file grows, but the new bytes never arrive. */
        ZEROED
    }

    /** A name in the folder of the given number. */
    private record Link(int folder, String name) {}

    /**
     * One change.
     *
     * @param inode the number of the file or folder, which stays with it when it is renamed
     * @param from the name that the change removes, or null
     * @param to the name that it adds, or null
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Change(Action action, Path file, int inode, Link from, Link to, int position, byte[] bytes) {}

    private final Path root;
    private boolean wholeSectors;
    private final Map<Link, Integer> initialLinks = new HashMap<>();
    private final Map<Integer, byte[]> initialFiles = new HashMap<>();
    private final List<Boolean> isFolder = new ArrayList<>(List.of(true));
    private final List<Change> changes = new ArrayList<>();

    /** What each path named last. A file that is open keeps the path under which it was opened. */
    private final Map<Path, Integer> inodes = new HashMap<>();

    /** Starts from the folder as it is now, taken to be durable. */
    Journal(Path root) {
        this.root = root;
        inodes.put(root.getParent(), ABOVE);
        SortedMap<String, ByteBuffer> initial = Folders.content(root);
        if (!initial.isEmpty()) {
            initialLinks.put(linkOf(root), newInode(root, true));
        }
        initial.forEach((name, bytes) -> {
            int inode = newInode(root.resolve(name), name.endsWith("/"));
            initialLinks.put(linkOf(root.resolve(name)), inode);
            initialFiles.put(inode, bytes.array());
        });
    }

    private int newInode(Path path, boolean folder) {
        isFolder.add(folder);
        inodes.put(path, isFolder.size() - 1);
        return isFolder.size() - 1;
    }

    private Link linkOf(Path path) {
        return new Link(inodes.get(path.getParent()), path.getFileName().toString());
    }

    @Override
    public synchronized void before(Event event) {
        Action action = event.action();
        Path file = event.file();
        if (!action.stores() || Folders.isOwnerFile(file)) {
            return;
        }
        byte[] bytes = new byte[event.bytes().remaining()];
        event.bytes().get(0, bytes);
        boolean creates = action == Action.CREATE || action == Action.CREATE_FOLDER;
        int inode = creates ? newInode(file, action == Action.CREATE_FOLDER) : inodes.get(file);
        Link from = action == Action.DELETE || action == Action.RENAME ? linkOf(file) : null;
        Link to = creates ? linkOf(file) : action == Action.RENAME ? linkOf(event.target()) : null;
        if (action == Action.RENAME) {
            Map.copyOf(inodes).forEach((path, moved) -> {
                if (path.startsWith(file)) {
                    inodes.put(event.target().resolve(file.relativize(path)), moved);
                }
            });
        }
        changes.add(new Change(action, file, inode, from, to, Math.toIntExact(event.position()), bytes));
    }

    /** Makes a write within one sector of 512 bytes arrive whole or not at all. HDF5's commit relies on that; BP5's does not. */
    void keepSectorsWhole() {
        wholeSectors = true;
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
            List<Change> later = changes.subList(i, n);
            boolean synced = (change.from == null && change.to == null)
                    ? syncs(later, change.inode)
                    : (change.from == null || syncs(later, change.from.folder))
                            && (change.to == null || syncs(later, change.to.folder));
            fates.add(synced ? Fate.KEPT : unsynced.get());
        }
        return replay(fates);
    }

    private static boolean syncs(List<Change> later, int inode) {
        return later.stream().anyMatch(change -> change.action == Action.SYNC && change.inode == inode);
    }

    private Optional<SortedMap<String, ByteBuffer>> replay(List<Fate> fates) {
        Map<Integer, byte[]> files = new HashMap<>(initialFiles);
        Map<Link, Integer> links = new HashMap<>(initialLinks);
        for (int i = 0; i < fates.size(); i++) {
            Change change = changes.get(i);
            if (fates.get(i) == Fate.LOST) {
                continue;
            }
            byte[] old = files.getOrDefault(change.inode, new byte[0]);
            if (change.action == Action.TRUNCATE) {
                files.put(change.inode, Arrays.copyOf(old, Math.min(old.length, change.position)));
            } else if (change.action == Action.WRITE) {
                files.put(change.inode, written(old, change, fates.get(i)));
            }
            if (change.from != null) {
                links.remove(change.from);
            }
            if (change.to != null) {
                links.put(change.to, change.inode);
            }
        }
        return Optional.ofNullable(links.get(new Link(ABOVE, root.getFileName().toString())))
                .map(folder -> collect(folder, "", links, files));
    }

    private SortedMap<String, ByteBuffer> collect(
            int folder, String prefix, Map<Link, Integer> links, Map<Integer, byte[]> files) {
        SortedMap<String, ByteBuffer> content = new TreeMap<>();
        links.forEach((link, inode) -> {
            if (link.folder == folder) {
                String name = prefix + link.name + (isFolder.get(inode) ? "/" : "");
                content.put(name, ByteBuffer.wrap(files.getOrDefault(inode, new byte[0])));
                content.putAll(collect(inode, name, links, files));
            }
        });
        return content;
    }

    private byte[] written(byte[] old, Change write, Fate fate) {
        boolean whole = wholeSectors && write.position % 512 + write.bytes.length <= 512;
        int length = (fate == Fate.TORN && !whole) ? write.bytes.length / 2 : write.bytes.length;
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
