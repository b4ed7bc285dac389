package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A path that checks a writer's {@link Lease} before every change, as do the paths and files that come from it. */
final class LeasedPath extends ForwardingPath {
    private final Lease lease;

    LeasedPath(StoragePath target, Lease lease) {
        super(target);
        this.lease = lease;
    }

    @Override
    protected void beforeChange() {
        lease.check();
    }

    @Override
    protected StoragePath wrap(StoragePath derived) {
        return new LeasedPath(derived, lease);
    }

    /** The cached path is only for reading, so it needs no guard. */
    @Override
    public StoragePath cached() {
        return target.cached();
    }

    @Override
    public boolean isFile() {
        return target.isFile();
    }

    @Override
    public OutputFile openOutput() {
        return new LeasedFile(super.openOutput(), lease);
    }

    @Override
    public @Nullable OutputFile createNew() {
        OutputFile file = super.createNew();
        return file == null ? null : new LeasedFile(file, lease);
    }

    private record LeasedFile(OutputFile file, Lease lease) implements OutputFile {
        @Override
        public void write(long position, ByteBuffer bytes) {
            lease.check();
            file.write(position, bytes);
        }

        @Override
        public void truncate(long size) {
            lease.check();
            file.truncate(size);
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public void sync() {
            file.sync();
        }

        @Override
        public boolean canLock() {
            return file.canLock();
        }

        @Override
        public long whileLocked(LongSupplier work) {
            return file.whileLocked(work);
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
