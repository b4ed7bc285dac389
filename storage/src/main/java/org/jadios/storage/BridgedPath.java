package org.jadios.storage;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Path} that stands for a {@link StoragePath} outside the operating system's files, so that the public API and its
 * callers need one kind of name only. No file system is installed in the JVM for it, so it clashes with nobody's.
 */
final class BridgedPath implements Path {
    private final StoragePath stored;

    /** The parts of a relative path, for which {@link #stored} only gives the storage. Null for an absolute one. */
    private final @Nullable List<String> relative;

    BridgedPath(StoragePath stored) {
        this(stored, null);
    }

    private BridgedPath(StoragePath stored, @Nullable List<String> relative) {
        this.stored = stored;
        this.relative = relative;
    }

    /** Returns the file or folder. A relative path counts from the root. */
    StoragePath stored() {
        return relative == null ? stored : resolve(root(), relative);
    }

    private StoragePath root() {
        StoragePath root = stored;
        for (StoragePath above = root.parent(); above != null; above = above.parent()) {
            root = above;
        }
        return root;
    }

    private static StoragePath resolve(StoragePath folder, List<String> names) {
        StoragePath path = folder;
        for (String name : names) {
            path = path.resolve(name);
        }
        return path;
    }

    private List<String> names() {
        if (relative != null) {
            return relative;
        }
        List<String> names = new ArrayList<>();
        StoragePath path = stored;
        for (StoragePath above = path.parent(); above != null; above = above.parent()) {
            names.add(0, path.name());
            path = above;
        }
        return names;
    }

    private static List<String> namesOf(Path path) {
        List<String> names = new ArrayList<>();
        path.forEach(name -> names.add(name.toString()));
        names.removeIf(String::isEmpty);
        return names;
    }

    /** Returns a path of the same storage, which is absolute if the text begins with a slash. */
    Path parse(String text) {
        List<String> names = Arrays.stream(text.split("/", -1))
                .filter(name -> !name.isEmpty())
                .toList();
        return text.startsWith("/") ? new BridgedPath(resolve(root(), names)) : new BridgedPath(stored, names);
    }

    @Override
    public FileSystem getFileSystem() {
        return new BridgedFileSystem(root());
    }

    @Override
    public boolean isAbsolute() {
        return relative == null;
    }

    @Override
    public @Nullable Path getRoot() {
        return isAbsolute() ? new BridgedPath(root()) : null;
    }

    @Override
    public @Nullable Path getFileName() {
        return getNameCount() == 0 ? null : getName(getNameCount() - 1);
    }

    @Override
    public @Nullable Path getParent() {
        if (relative != null) {
            return relative.size() < 2 ? null : subpath(0, relative.size() - 1);
        }
        StoragePath parent = stored.parent();
        return parent == null ? null : new BridgedPath(parent);
    }

    @Override
    public int getNameCount() {
        return names().size();
    }

    @Override
    public Path getName(int index) {
        return subpath(index, index + 1);
    }

    @Override
    public Path subpath(int begin, int end) {
        if (begin < 0 || begin >= end || end > getNameCount()) {
            throw new IllegalArgumentException(this + " has no parts from " + begin + " to " + end);
        }
        return new BridgedPath(stored, List.copyOf(names().subList(begin, end)));
    }

    @Override
    public boolean startsWith(Path other) {
        return other instanceof BridgedPath start
                && Objects.equals(getRoot(), start.getRoot())
                && Collections.indexOfSubList(names(), start.names()) == 0;
    }

    @Override
    public boolean endsWith(Path other) {
        if (!(other instanceof BridgedPath end) || end.isAbsolute()) {
            return equals(other);
        }
        int start = getNameCount() - end.getNameCount();
        return start >= 0 && Collections.lastIndexOfSubList(names(), end.names()) == start;
    }

    /** A dot is an ordinary part of a key, so nothing is removed. */
    @Override
    public Path normalize() {
        return this;
    }

    @Override
    public Path resolve(Path other) {
        if (other.isAbsolute()) {
            return other;
        }
        return relative == null
                ? new BridgedPath(resolve(stored, namesOf(other)))
                : new BridgedPath(
                        stored,
                        Stream.concat(relative.stream(), namesOf(other).stream())
                                .toList());
    }

    @Override
    public Path relativize(Path other) {
        if (!(other instanceof BridgedPath to) || !Objects.equals(getRoot(), to.getRoot())) {
            throw new IllegalArgumentException(other + " does not have the root of " + this);
        }
        int differing = Arrays.mismatch(names().toArray(), to.names().toArray());
        int common = differing < 0 ? getNameCount() : differing;
        List<String> way = new ArrayList<>(Collections.nCopies(getNameCount() - common, ".."));
        way.addAll(to.names().subList(common, to.getNameCount()));
        return new BridgedPath(stored, List.copyOf(way));
    }

    @Override
    public URI toUri() {
        return stored().toUri();
    }

    @Override
    public Path toAbsolutePath() {
        return new BridgedPath(stored());
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        getFileSystem().provider().checkAccess(this);
        return toAbsolutePath();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException(this + " cannot be watched");
    }

    @Override
    public int compareTo(Path other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BridgedPath that
                && Objects.equals(relative, that.relative)
                && (relative != null || stored.equals(that.stored));
    }

    @Override
    public int hashCode() {
        return relative == null ? stored.hashCode() : relative.hashCode();
    }

    @Override
    public String toString() {
        return relative == null ? stored.toString() : String.join("/", relative);
    }
}
