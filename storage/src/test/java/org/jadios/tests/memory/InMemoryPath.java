package org.jadios.tests.memory;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.storage.FileStatus;
import org.jadios.storage.HeldLock;
import org.jadios.storage.InputFile;
import org.jadios.storage.OutputFile;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Storage;
import org.jadios.storage.Storage.Capability;
import org.jadios.storage.StoragePath;
import org.jadios.storage.TemporaryFile;

/**
 * A file or folder of {@link InMemoryStorage}.
 *
 * @param key the absolute name, which is never looked up on a disk
 */
record InMemoryPath(Storage storage, Path key) implements StoragePath {
    /** An {@link InMemoryFile} for each file, and a plain object for each folder. It also guards the locks. */
    private static final Map<Path, Object> ENTRIES = new HashMap<>(Map.of(Path.of("/"), new Object()));

    private static final Map<InMemoryFile, HeldLock> LOCKS = new HashMap<>();

    static void deleteAll(Path folder) {
        synchronized (ENTRIES) {
            ENTRIES.keySet().removeIf(entry -> entry.startsWith(folder));
        }
    }

    private InMemoryPath at(Path other) {
        return new InMemoryPath(storage, other);
    }

    private Object entry() {
        synchronized (ENTRIES) {
            return ENTRIES.get(key);
        }
    }

    private AdiosException failure(String action, String reason) {
        return new AdiosException("Cannot " + action + " " + this + ": " + reason);
    }

    @Override
    public String name() {
        return String.valueOf(key.getFileName());
    }

    @Override
    public StoragePath parent() {
        return key.getParent() == null ? null : at(key.getParent());
    }

    @Override
    public StoragePath resolve(String name) {
        return at(key.resolve(name));
    }

    @Override
    public StoragePath resolveSibling(String name) {
        return at(key.resolveSibling(name));
    }

    @Override
    public FileStatus status() {
        Object entry = entry();
        if (entry instanceof InMemoryFile file) {
            return file.status();
        }
        return entry == null ? null : new FileStatus(FileStatus.Type.FOLDER, 0, entry, entry);
    }

    @Override
    public InputFile openInput() {
        Object entry = entry();
        if (entry instanceof InMemoryFile file) {
            return file.new Opened(toString());
        }
        throw entry == null ? new NotFoundException(this + " is missing") : failure("open", "it is a folder");
    }

    @Override
    public List<StoragePath> list() {
        require(Capability.LIST);
        synchronized (ENTRIES) {
            if (!isFolder()) {
                throw failure("list", "no such folder");
            }
            return ENTRIES.keySet().stream()
                    .filter(entry -> key.equals(entry.getParent()))
                    .<StoragePath>map(this::at)
                    .toList();
        }
    }

    private void requireRoomForFile() {
        if (isFolder() || !parent().isFolder()) {
            throw failure("create", isFolder() ? "it is a folder" : "no such folder");
        }
    }

    private InMemoryFile put(InMemoryFile file) {
        synchronized (ENTRIES) {
            requireRoomForFile();
            ENTRIES.put(key, file);
            return file;
        }
    }

    private InMemoryFile existingOrNew() {
        synchronized (ENTRIES) {
            return entry() instanceof InMemoryFile file ? file : put(new InMemoryFile());
        }
    }

    @Override
    public SequentialOutput create() {
        require(Capability.CREATE);
        InMemoryFile draft = new InMemoryFile();
        return new SequentialOutput() {
            @Override
            public void write(ByteBuffer bytes) {
                draft.append(bytes);
            }

            @Override
            public void commit() {
                put(draft);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void delete() {
        require(Capability.CREATE);
        synchronized (ENTRIES) {
            if (isFolder() && !list().isEmpty()) {
                throw failure("delete", "the folder is not empty");
            }
            ENTRIES.remove(key);
        }
    }

    @Override
    public void createFolder() {
        synchronized (ENTRIES) {
            if (isFile()) {
                throw failure("create", "a file is in the way");
            }
            if (!exists()) {
                parent().createFolder();
                ENTRIES.put(key, new Object());
            }
        }
    }

    @Override
    public boolean replaceIfUnchanged(Object version, ByteBuffer content) {
        require(Capability.CONDITIONAL_REPLACE);
        InMemoryFile draft = new InMemoryFile();
        draft.append(content);
        synchronized (ENTRIES) {
            boolean unchanged = Objects.equals(version, exists() ? status().version() : null);
            if (unchanged) {
                put(draft);
            }
            return unchanged;
        }
    }

    @Override
    public void renameTo(StoragePath target) {
        require(Capability.RENAME);
        InMemoryPath to = (InMemoryPath) target;
        synchronized (ENTRIES) {
            if (!exists()) {
                throw failure("rename", "no such file or folder");
            }
            to.requireRoomForFile();
            for (Path entry : List.copyOf(ENTRIES.keySet())) {
                if (entry.startsWith(key)) {
                    ENTRIES.put(to.key.resolve(key.relativize(entry)), ENTRIES.remove(entry));
                }
            }
        }
    }

    @Override
    public OutputFile openOutput() {
        require(Capability.WRITE_IN_PLACE);
        return existingOrNew().new Opened(toString());
    }

    @Override
    public TemporaryFile openTemporary() {
        require(Capability.WRITE_IN_PLACE);
        if (!isFolder()) {
            throw failure("write a temporary file in", "no such folder");
        }
        return new InMemoryFile().new Opened("a temporary file in " + this);
    }

    @Override
    public HeldLock tryLock() {
        require(Capability.LOCK);
        synchronized (ENTRIES) {
            InMemoryFile file = existingOrNew();
            HeldLock lock = new Lock(key, file);
            return LOCKS.putIfAbsent(file, lock) == null ? lock : null;
        }
    }

    @Override
    public boolean isUnlocked() {
        synchronized (ENTRIES) {
            return storage.capabilities().contains(Capability.LOCK)
                    && entry() instanceof InMemoryFile file
                    && !LOCKS.containsKey(file);
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof InMemoryPath that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key.toString();
    }

    private static final class Lock implements HeldLock {
        private final Path key;
        private final InMemoryFile file;

        Lock(Path key, InMemoryFile file) {
            this.key = key;
            this.file = file;
        }

        @Override
        public void release() {
            synchronized (ENTRIES) {
                LOCKS.remove(file, this);
            }
        }

        @Override
        public void deleteAndRelease() {
            synchronized (ENTRIES) {
                if (LOCKS.remove(file, this)) {
                    ENTRIES.remove(key, file);
                }
            }
        }
    }
}
