package org.jadios.core.publish;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.FileStatus;
import org.jadios.storage.ForwardingPath;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * A stream's path to a dataset in an object store, or to a file of one, that a writer has yet to publish. While the writer's draft
 * exists, the dataset is that draft's index alone, which lists no steps. The published index has the same identity, so the stream
 * goes on in it.
 */
final class AwaitedPath extends ForwardingPath {
    private final StoragePath draftIndex;

    /** Shared by the dataset's paths. */
    private final AtomicBoolean draftIsGone;

    private final boolean isFolder;

    static StoragePath of(StoragePath dataset, StoragePath draftIndex) {
        return new AwaitedPath(dataset, draftIndex, new AtomicBoolean(), true);
    }

    private AwaitedPath(StoragePath target, StoragePath draftIndex, AtomicBoolean draftIsGone, boolean isFolder) {
        super(target);
        this.draftIndex = draftIndex;
        this.draftIsGone = draftIsGone;
        this.isFolder = isFolder;
    }

    @Override
    public StoragePath resolve(String name) {
        return isFolder && !name.equals(LockFiles.IN_FOLDER)
                ? new AwaitedPath(target.resolve(name), draftIndex, draftIsGone, false)
                : target.resolve(name);
    }

    /** Returns the status of the draft's index, or null from the moment that it is gone. */
    private @Nullable FileStatus draft() {
        FileStatus status = isFolder || draftIsGone.get() ? null : draftIndex.status();
        if (status == null && !isFolder && !draftIsGone.getAndSet(true)) {
            target.expire();
        }
        return status;
    }

    private boolean isIndex() {
        return name().equals(draftIndex.name());
    }

    @Override
    public @Nullable FileStatus status() {
        FileStatus draft = draft();
        return draft == null ? target.status() : isIndex() ? draft : null;
    }

    @Override
    public Object identity() {
        // That of a file which is about to be read costs no request.
        return isIndex() || draft() != null ? super.identity() : target.identity();
    }

    @Override
    public byte[] readStart(int limit) {
        try (InputFile input = openInput()) {
            ByteBuffer start = ByteBuffer.allocate((int) Math.min(limit, input.size()));
            input.read(0, start);
            return Arrays.copyOf(start.array(), start.position());
        }
    }

    @Override
    public InputFile openInput() {
        FileStatus draft = draft();
        if (draft == null) {
            return target.openInput();
        }
        if (!isIndex()) {
            throw new NotFoundException(target + " is missing");
        }
        try {
            return new AwaitedIndex(draftIndex.readStart((int) draft.size()), draft.identity());
        } catch (AdiosException e) {
            target.expire();
            if (draft() != null) {
                throw e;
            }
            return target.openInput();
        }
    }

    private final class AwaitedIndex implements InputFile {
        private final byte[] header;
        private final Object identity;
        private @Nullable InputFile published;
        private volatile boolean open = true;

        AwaitedIndex(byte[] header, Object identity) {
            this.header = header;
            this.identity = identity;
        }

        private synchronized @Nullable InputFile published() {
            if (published == null && draft() == null) {
                if (!identity.equals(identity())) {
                    throw new AdiosException(target + " was overwritten or removed while it was being read");
                }
                published = target.openInput();
            }
            return published;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            InputFile file = published();
            if (file != null) {
                file.read(position, into);
            } else if (position < header.length) {
                into.put(header, (int) position, Math.min(into.remaining(), header.length - (int) position));
            }
        }

        @Override
        public long size() {
            InputFile file = published();
            return file != null ? file.size() : header.length;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public synchronized void close() {
            open = false;
            if (published != null) {
                published.close();
            }
        }
    }
}
