package org.jadios.tests.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The real file system, watched and made to fail. Everything that is done through a path from {@link #wrap}, on any
 * thread, is told to this disk's listeners first. Give each thread rank a disk of its own to tell the ranks apart:
 *
 * <pre>{@code
 * FaultyDisk disk = new FaultyDisk();
 * if (comm.rank() == 2) {
 *     disk.failWrites(name -> name.startsWith("data."));
 * }
 * try (WriteEngine out = io.openWriter(disk.wrap(dataset))) { ... }
 * List<String> names = disk.opened();
 * }</pre>
 */
public final class FaultyDisk {
    /** The message of every failure that the methods of this class inject. */
    public static final String FAILURE = "No space left on device";

    private final WrappedFileSystem fileSystem = new WrappedFileSystem(this);
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final List<String> opened = Collections.synchronizedList(new ArrayList<>());
    private final AtomicLong stillOpen = new AtomicLong();
    private final AtomicLong bytesRead = new AtomicLong();

    volatile Runnable syncDelay = () -> {};

    /** What can happen to a file or a folder. */
    public enum Action {
        OPEN,
        READ,
        CREATE,
        CREATE_FOLDER,
        WRITE,
        TRUNCATE,
        SYNC,
        CLOSE,
        DELETE,
        RENAME;

        /** Returns whether the action changes what is stored, or when it is. */
        public boolean stores() {
            return this != OPEN && this != READ && this != CLOSE;
        }
    }

    /**
     * Something that is about to happen.
     *
     * @param file the absolute path on the real file system
     * @param position where a read or a write starts, or the new length
     * @param bytes those of a write, valid only during the call
     * @param target the new path of a rename, else the file's own
     */
    public record Event(Action action, Path file, long position, ByteBuffer bytes, Path target) {
        Event(Action action, Path file, long position, ByteBuffer bytes) {
            this(action, file, position, bytes, file);
        }

        /** Returns the name of the file, without its folder. */
        public String name() {
            return String.valueOf(file.getFileName());
        }
    }

    /** Hears of events, and stops one by throwing. Events that store come one at a time, in the order of their effect. */
    public interface Listener {
        void before(Event event) throws IOException;
    }

    /** Thrown by a listener to let only the start of a write through. */
    public static final class TornWrite extends IOException {
        private static final long serialVersionUID = 1;

        final int written;

        public TornWrite(int written) {
            super(FAILURE);
            this.written = written;
        }
    }

    interface Call<T> {
        T run() throws IOException;
    }

    /** Returns a path to the same file that goes through this disk. It equals what other disks make of that path. */
    public Path wrap(Path real) {
        return new WrappedPath(fileSystem, real);
    }

    /** Adds a listener. */
    public FaultyDisk listen(Listener listener) {
        listeners.add(listener);
        return this;
    }

    /** Runs a delay before each sync of a dataset's file. Unlike a listener, it holds up no other thread. */
    void delaySyncs(Runnable delay) {
        syncDelay = delay;
    }

    /** Removes all listeners, and so all faults. */
    public void heal() {
        listeners.clear();
    }

    /** From now on, fails every write to a file whose name is accepted. */
    public FaultyDisk failWrites(Predicate<String> name) {
        return listen(event -> {
            if (event.action() == Action.WRITE && name.test(event.name())) {
                throw new IOException(FAILURE);
            }
        });
    }

    /** Fails one write: the nth from now, counted from 0, of those to files whose name is accepted. */
    public FaultyDisk failWrite(Predicate<String> name, long nth) {
        AtomicLong seen = new AtomicLong();
        return listen(event -> {
            if (event.action() == Action.WRITE && name.test(event.name()) && seen.getAndIncrement() == nth) {
                throw new IOException(FAILURE);
            }
        });
    }

    /** Takes the given number of further bytes, tears the write that passes it, and fails all later ones. */
    public FaultyDisk fillAfter(long bytes) {
        AtomicLong free = new AtomicLong(bytes);
        return listen(event -> {
            if (event.action() == Action.WRITE) {
                long left = free.getAndAdd(-event.bytes().remaining());
                if (left < event.bytes().remaining()) {
                    throw new TornWrite((int) Math.max(0, left));
                }
            }
        });
    }

    /** Returns the name of the file or folder of each successful open so far, in order. */
    public List<String> opened() {
        return List.copyOf(opened);
    }

    /** Returns the number of files that were opened and not closed. */
    public long stillOpen() {
        return stillOpen.get();
    }

    /** Returns the number of bytes read so far. */
    public long bytesRead() {
        return bytesRead.get();
    }

    void countOpen(Path real) {
        opened.add(String.valueOf(real.getFileName()));
        stillOpen.incrementAndGet();
    }

    void countClose() {
        stillOpen.decrementAndGet();
    }

    void countRead(int bytes) {
        bytesRead.addAndGet(Math.max(0, bytes));
    }

    <T> T perform(Action action, Path real, long position, Call<T> call) throws IOException {
        return perform(new Event(action, real.toAbsolutePath(), position, ByteBuffer.allocate(0)), call);
    }

    <T> T perform(Event event, Call<T> call) throws IOException {
        if (!event.action().stores()) {
            return announced(event, call);
        }
        synchronized (this) {
            return announced(event, call);
        }
    }

    private <T> T announced(Event event, Call<T> call) throws IOException {
        for (Listener listener : listeners) {
            listener.before(event);
        }
        return call.run();
    }
}
