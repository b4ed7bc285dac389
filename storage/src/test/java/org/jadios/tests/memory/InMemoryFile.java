package org.jadios.tests.memory;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jadios.AdiosException;
import org.jadios.storage.FileStatus;
import org.jadios.storage.OutputFile;
import org.jadios.storage.TemporaryFile;

/** The bytes of one file of {@link InMemoryStorage}. Whoever has it open keeps it, also when its name is deleted. */
final class InMemoryFile {
    private final Object turn = new Object();
    private byte[] bytes = {};
    private int size;
    private Object version = new Object();

    synchronized FileStatus status() {
        return new FileStatus(FileStatus.Type.FILE, size, this, version);
    }

    synchronized void append(ByteBuffer from) {
        write(size, from);
    }

    private synchronized void write(long position, ByteBuffer from) {
        if (!from.hasRemaining()) {
            return;
        }
        int end = Math.toIntExact(position + from.remaining());
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
        }
        from.get(bytes, (int) position, from.remaining());
        size = Math.max(size, end);
        version = new Object();
    }

    private synchronized void read(long position, ByteBuffer into) {
        if (position < size) {
            into.put(bytes, (int) position, (int) Math.min(into.remaining(), size - position));
        }
    }

    private synchronized void truncate(long length) {
        if (length < size) {
            size = (int) length;
            bytes = Arrays.copyOf(bytes, size);
            version = new Object();
        }
    }

    /** One opening of the file, for reading and writing. */
    final class Opened implements OutputFile, TemporaryFile {
        private final String name;
        private volatile boolean open = true;

        Opened(String name) {
            this.name = name;
        }

        private InMemoryFile file() {
            if (!open) {
                throw new AdiosException(name + " is closed");
            }
            return InMemoryFile.this;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            file().read(position, into);
        }

        @Override
        public void write(long position, ByteBuffer from) {
            file().write(position, from);
        }

        @Override
        public long size() {
            return file().status().size();
        }

        @Override
        public void truncate(long length) {
            file().truncate(length);
        }

        @Override
        public void sync() {}

        @Override
        public boolean canLock() {
            return true;
        }

        @Override
        public long whileLocked(LongSupplier work) {
            synchronized (turn) {
                return work.getAsLong();
            }
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
        }
    }
}
