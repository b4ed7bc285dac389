package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.AdiosException;

/**
 * A reader's path whose open files can be made to show what other hosts have written since they were opened. A network
 * file system compares its cache with the server when a file is opened, and otherwise only now and then. So after {@link
 * #revalidate}, each file that came from this path is opened once more, and closed again, before it is next used.
 */
public final class RevalidatingPath extends ForwardingPath {
    /** The number of calls of {@link #revalidate}. Shared by all paths that come from one. */
    private final AtomicLong requests;

    /** Creates a path that behaves like the given one. */
    public RevalidatingPath(StoragePath target) {
        this(target, new AtomicLong());
    }

    private RevalidatingPath(StoragePath target, AtomicLong requests) {
        super(target);
        this.requests = requests;
    }

    /** Has every open file checked before its next use. Makes no request itself. */
    public void revalidate() {
        requests.incrementAndGet();
    }

    @Override
    protected StoragePath wrap(StoragePath derived) {
        return new RevalidatingPath(derived, requests);
    }

    @Override
    public boolean isFile() {
        return target.isFile();
    }

    @Override
    public Object identity() {
        return target.identity();
    }

    @Override
    public InputFile openInput() {
        long answered = requests.get();
        return new RevalidatingFile(target.openInput(), answered);
    }

    private final class RevalidatingFile implements InputFile {
        private final InputFile file;
        private volatile long answered;

        RevalidatingFile(InputFile file, long answered) {
            this.file = file;
            this.answered = answered;
        }

        private InputFile current() {
            long asked = requests.get();
            if (answered != asked) {
                try {
                    target.openInput().close();
                } catch (AdiosException e) {
                    // The name is gone, and the open file is all there is to read.
                }
                answered = asked;
            }
            return file;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            current().read(position, into);
        }

        @Override
        public boolean stream(long position, int length, RangeConsumer consumer) {
            return current().stream(position, length, consumer);
        }

        @Override
        public long size() {
            return current().size();
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
