package org.jadios.storage;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A path that passes every call on to another. A subclass overrides the calls that it changes. */
public abstract class ForwardingPath implements StoragePath {
    /** The path that gets the calls. */
    protected final StoragePath target;

    /** Creates a path that behaves like the given one. */
    protected ForwardingPath(StoragePath target) {
        this.target = target;
    }

    private static StoragePath unwrap(StoragePath path) {
        return path instanceof ForwardingPath forwarding ? unwrap(forwarding.target) : path;
    }

    /** Called before each call that changes what is stored. */
    protected void beforeChange() {}

    /** Returns what stands for a path that the target has derived from itself. */
    protected StoragePath wrap(StoragePath derived) {
        return derived;
    }

    @Override
    public Storage storage() {
        return target.storage();
    }

    @Override
    public URI toUri() {
        return target.toUri();
    }

    @Override
    public String name() {
        return target.name();
    }

    @Override
    public @Nullable StoragePath parent() {
        StoragePath parent = target.parent();
        return parent == null ? null : wrap(parent);
    }

    @Override
    public StoragePath resolve(String name) {
        return wrap(target.resolve(name));
    }

    @Override
    public StoragePath resolveSibling(String name) {
        return wrap(target.resolveSibling(name));
    }

    @Override
    public StoragePath realPath() {
        return wrap(target.realPath());
    }

    @Override
    public Optional<Path> nativePath() {
        return target.nativePath();
    }

    @Override
    public @Nullable FileStatus status() {
        return target.status();
    }

    @Override
    public boolean isWriteProtected() {
        return target.isWriteProtected();
    }

    @Override
    public boolean hasHardLinks() {
        return target.hasHardLinks();
    }

    @Override
    public InputFile openInput() {
        return target.openInput();
    }

    @Override
    public byte[] readStart(int limit) {
        return target.readStart(limit);
    }

    @Override
    public void prefetch(List<String> names) {
        target.prefetch(names);
    }

    @Override
    public Map<String, Long> fileSizes() {
        return target.fileSizes();
    }

    @Override
    public void expire() {
        target.expire();
    }

    @Override
    public void expireIfOlder() {
        target.expireIfOlder();
    }

    @Override
    public List<StoragePath> list() {
        List<StoragePath> entries = new ArrayList<>();
        for (StoragePath entry : target.list()) {
            entries.add(wrap(entry));
        }
        return entries;
    }

    @Override
    public SequentialOutput create() {
        beforeChange();
        return target.create();
    }

    @Override
    public void delete() {
        beforeChange();
        target.delete();
    }

    @Override
    public void createFolder() {
        beforeChange();
        target.createFolder();
    }

    @Override
    public void syncFolder() {
        target.syncFolder();
    }

    @Override
    public boolean replaceIfUnchanged(@Nullable Object version, ByteBuffer content) {
        beforeChange();
        return target.replaceIfUnchanged(version, content);
    }

    @Override
    public Upload upload(@Nullable Object version, String identity) {
        beforeChange();
        return target.upload(version, identity);
    }

    @Override
    public List<Upload.Unfinished> unfinishedUploads() {
        return target.unfinishedUploads();
    }

    @Override
    public void renameTo(StoragePath other) {
        beforeChange();
        target.renameTo(unwrap(other));
    }

    @Override
    public void copyPermissionsFrom(StoragePath model) {
        beforeChange();
        target.copyPermissionsFrom(unwrap(model));
    }

    @Override
    public OutputFile openOutput() {
        beforeChange();
        return target.openOutput();
    }

    @Override
    public @Nullable OutputFile createNew() {
        beforeChange();
        return target.createNew();
    }

    @Override
    public TemporaryFile openTemporary() {
        return target.openTemporary();
    }

    @Override
    public @Nullable HeldLock tryLock() {
        return target.tryLock();
    }

    @Override
    public boolean isUnlocked() {
        return target.isUnlocked();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ForwardingPath that && target.equals(that.target);
    }

    @Override
    public final int hashCode() {
        return target.hashCode();
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
