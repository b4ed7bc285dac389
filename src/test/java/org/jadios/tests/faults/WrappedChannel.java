package org.jadios.tests.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.FaultyDisk.Call;
import org.jadios.tests.faults.FaultyDisk.Event;
import org.jadios.tests.faults.FaultyDisk.TornWrite;

/** An open file of a {@link FaultyDisk}. */
final class WrappedChannel extends FileChannel {
    private final FaultyDisk disk;
    private final Path file;
    private final FileChannel real;
    private volatile boolean written;

    WrappedChannel(FaultyDisk disk, Path file, FileChannel real) {
        this.disk = disk;
        this.file = file;
        this.real = real;
    }

    /** An interrupt closes the real channel, and this one must then say that it is closed. */
    private <T> T pass(Call<T> call) throws IOException {
        try {
            return call.run();
        } finally {
            if (!real.isOpen()) {
                close();
            }
        }
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        int read = pass(() -> disk.perform(Action.READ, file, position, () -> real.read(into, position)));
        disk.countRead(read);
        return read;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        int read = read(into, position());
        position(position() + Math.max(0, read));
        return read;
    }

    @Override
    public long read(ByteBuffer[] into, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            if (into[i].hasRemaining()) {
                return read(into[i]);
            }
        }
        return 0;
    }

    @Override
    public int write(ByteBuffer bytes, long position) throws IOException {
        written = true;
        Event event = new Event(Action.WRITE, file, position, bytes.slice().asReadOnlyBuffer());
        try {
            return pass(() -> disk.perform(event, () -> real.write(bytes, position)));
        } catch (TornWrite torn) {
            real.write(bytes.slice().limit(torn.written), position);
            throw new IOException(torn.getMessage(), torn);
        }
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        int count = write(bytes, position());
        position(position() + count);
        return count;
    }

    @Override
    public long write(ByteBuffer[] bytes, int offset, int length) throws IOException {
        long count = 0;
        for (int i = offset; i < offset + length; i++) {
            count += write(bytes[i]);
        }
        return count;
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        if (size < size()) {
            pass(() -> disk.perform(Action.TRUNCATE, file, size, () -> real.truncate(size)));
        }
        return this;
    }

    /** Nothing is really synced: a listener that models a power cut needs only to hear of it. */
    @Override
    public void force(boolean metadata) throws IOException {
        if (!Folders.isOwnerFile(file)) {
            disk.syncDelay.run();
        }
        pass(() -> disk.perform(Action.SYNC, file, 0, real::size));
    }

    @Override
    public long position() throws IOException {
        return pass(real::position);
    }

    @Override
    public FileChannel position(long position) throws IOException {
        pass(() -> real.position(position));
        return this;
    }

    @Override
    public long size() throws IOException {
        return pass(real::size);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        return pass(() -> real.transferTo(position, count, target));
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(count, 1 << 16));
        return source.read(piece) <= 0 ? 0 : write(piece.flip(), position);
    }

    /** What goes through a mapping is not seen by listeners. */
    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        return pass(() -> real.map(mode, position, size));
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        return pass(() -> real.lock(position, size, shared));
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return pass(() -> real.tryLock(position, size, shared));
    }

    @Override
    protected void implCloseChannel() throws IOException {
        disk.countClose();
        real.close();
        if (written) {
            disk.perform(Action.CLOSE, file, 0, () -> file);
        }
    }
}
