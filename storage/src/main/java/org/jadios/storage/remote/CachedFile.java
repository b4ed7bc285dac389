package org.jadios.storage.remote;

import static org.jadios.storage.remote.PageCache.PAGE;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.storage.FileStatus;
import org.jadios.storage.InputFile;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One remote file as one reader sees it. Small reads are widened to pages, which are kept, and the longer a run of them gets, the
 * further it is read ahead. Large ones go straight into the caller's buffer. Every reply tells its version, so nothing is
 * ever returned from a file that has replaced the one that was opened. Thread-safe.
 */
final class CachedFile {
    private static final int LARGEST_WIDENED = 2 * PAGE;
    private static final int MOST_PAGES_AHEAD = 32;

    private final RemotePath path;
    private final ReaderCache cache;

    /** The pages that are on their way, so that threads which need the same one make one request. */
    private final Map<Long, CompletableFuture<Void>> coming = new HashMap<>();

    private volatile Seen seen = new Seen(null, new Object(), new Object(), 0);
    private int openInputs;

    /**
     * The latest answer.
     *
     * @param status null if the file is missing, or was never asked about
     * @param pin the same for as long as the file keeps the identity of its first answer
     * @param content the same for as long as it keeps its version
     * @param askedAt when the request was sent, or 0 if there was none
     */
    private record Seen(@Nullable FileStatus status, Object pin, Object content, long askedAt) {}

    /** The answers before this time do not count. */
    private volatile long expiredAt;

    CachedFile(RemotePath path, ReaderCache cache) {
        this.path = path;
        this.cache = cache;
    }

    static NotFoundException notFound(StoragePath path) {
        return new NotFoundException("Cannot read " + path + ": no such file");
    }

    RemotePath path() {
        return path;
    }

    private boolean isFresh(Seen answer) {
        return cache.isFresh(answer.askedAt) && answer.askedAt > expiredAt;
    }

    /** Returns the status if the file is known to exist. Makes no request. */
    @Nullable
    FileStatus knownStatus() {
        Seen answer = seen;
        return isFresh(answer) ? answer.status : null;
    }

    void expireIfOlder() {
        if (!cache.isNewest(seen.askedAt)) {
            expiredAt = cache.now();
        }
    }

    /** Returns what stands for the file's identity. Before the first answer, that is whichever it will tell. */
    Object pin() {
        if (seen.askedAt > 0 && status(PAGE) == null) {
            return new Object();
        }
        return seen.pin;
    }

    /** Returns the file's status. A first request for it also fetches the given number of bytes from the start. */
    @Nullable
    FileStatus status(int head) {
        Seen answer = seen;
        if (isFresh(answer)) {
            return answer.status;
        }
        if (cache.isBelowFile(path)) {
            return null;
        }
        long askedAt = cache.now();
        try {
            if (answer.status != null) {
                return note(path.fileStatus(), askedAt).status;
            }
            return fetchPages(0, head).status;
        } catch (RefusedException e) {
            if (!meansAbsence(answer)) {
                throw e;
            }
            return null;
        }
    }

    /** A server that may not be listed refuses what is missing. But so does one whose token has run out, for all files alike. */
    private boolean meansAbsence(Seen last) {
        RemotePath folder = path.parent();
        boolean othersAreRead =
                last.status == null ? cache.hasReadAny() : folder != null && cache.isKnownFolder(folder);
        return othersAreRead && !cache.isListedFile(path);
    }

    /** Returns the start of whichever version the file has, since one that is read this way may change or go at any time. */
    byte[] readStart(int limit) {
        Seen answer = seen;
        byte[] page = isFresh(answer) ? PageCache.get(answer.content, 0) : null;
        if (page != null && (limit <= page.length || page.length < PAGE)) {
            return Arrays.copyOf(page, Math.min(limit, page.length));
        }
        ByteBuffer[] start = new ByteBuffer[1];
        try {
            answer =
                    fetchPages(0, Math.multiplyExact((limit - 1) / PAGE + 1, PAGE), (reply, bytes) -> start[0] = bytes);
        } catch (RefusedException e) {
            throw meansAbsence(answer) ? notFound(path) : e;
        }
        if (answer.status == null) {
            throw notFound(path);
        }
        return Arrays.copyOf(start[0].array(), Math.min(limit, start[0].remaining()));
    }

    /** Takes in an answer, and returns it with its pin and content. One that was overtaken by a later request is not kept. */
    private synchronized Seen note(@Nullable FileStatus status, long askedAt) {
        Seen old = seen;
        boolean sameFile = old.askedAt == 0
                || (status != null && old.status != null && status.identity().equals(old.status.identity()));
        boolean sameVersion = Objects.equals(status, old.status);
        Seen answer =
                new Seen(status, sameFile ? old.pin : new Object(), sameVersion ? old.content : new Object(), askedAt);
        if (askedAt > old.askedAt) {
            seen = answer;
        }
        if (old.askedAt == 0) {
            cache.noteFirstReply();
        } else if (!sameVersion && isFresh(old)) {
            // What is known of the other files may be older than this, which no reader of a file system expects.
            cache.expire();
        }
        if (status != null) {
            cache.noteFileIn(path.parent(), askedAt);
        }
        return answer;
    }

    private Seen fetchPages(long firstPage, int length) {
        return fetchPages(firstPage, length, (answer, bytes) -> {});
    }

    private Seen fetchPages(long firstPage, int length, BiConsumer<Seen, ByteBuffer> use) {
        long askedAt = cache.now();
        RemotePath.Range range = path.readRange(firstPage * PAGE, length, ByteBuffer::allocate);
        Seen answer = note(range == null ? null : range.status(), askedAt);
        ByteBuffer bytes = range == null ? ByteBuffer.allocate(0) : range.bytes();
        PageCache.put(answer.content, firstPage, bytes);
        use.accept(answer, bytes);
        return answer;
    }

    /** Opens the file without a request. */
    InputFile open() {
        Input input = new Input(pin(), seen.status != null);
        synchronized (this) {
            openInputs++;
        }
        return input;
    }

    private final class Input implements InputFile {
        private final Object pin;
        private final AtomicBoolean open = new AtomicBoolean(true);
        private volatile boolean existed;

        Input(Object pin, boolean existed) {
            this.pin = pin;
            this.existed = existed;
        }

        /** Returns the status of an answer, after checking that it is about the file that was opened. */
        @SuppressWarnings("ReferenceEquality")
        private FileStatus check(Seen answer) {
            if (answer.status == null && !existed) {
                throw notFound(path);
            }
            if (answer.status == null || answer.pin != pin) {
                throw new AdiosException(path + " was overwritten or removed while it was being read");
            }
            existed = true;
            return answer.status;
        }

        @Override
        public long size() {
            checkOpen();
            if (status(PAGE) == null && seen.askedAt == 0) {
                // The server's refusal was taken for absence, but here the user needs the true reason.
                fetchPages(0, PAGE);
            }
            return check(seen).size();
        }

        @Override
        public void read(long position, ByteBuffer into) {
            checkOpen();
            while (into.hasRemaining()) {
                int start = into.position();
                Seen answer = seen;
                if (isFresh(answer) && copyCached(answer, position, into)) {
                    return;
                }
                position += into.position() - start;
                if (answer.status != null
                        && !isFresh(answer)
                        && PageCache.get(answer.content, position / PAGE) != null) {
                    // The pages stay if the version has.
                    long askedAt = cache.now();
                    answer = note(path.fileStatus(), askedAt);
                    start = into.position();
                    if (copyCached(answer, position, into)) {
                        return;
                    }
                    position += into.position() - start;
                }
                if (into.remaining() > LARGEST_WIDENED) {
                    readDirectly(position, into);
                    return;
                }
                if (readWidened(answer, position, into)) {
                    return;
                }
            }
        }

        @Override
        public boolean stream(long position, int length, RangeConsumer consumer) {
            checkOpen();
            long askedAt = cache.now();
            return path.streamRange(position, length, status -> check(note(status, askedAt)), consumer);
        }

        /** Copies pages for as long as they are cached, and returns whether the read is done. */
        private boolean copyCached(Seen answer, long position, ByteBuffer into) {
            long end = Math.min(check(answer).size(), position + into.remaining());
            for (long at = position; at < end; ) {
                byte[] page = PageCache.get(answer.content, at / PAGE);
                if (page == null) {
                    return false;
                }
                int count = (int) Math.min(end - at, PAGE - at % PAGE);
                into.put(page, (int) (at % PAGE), count);
                at += count;
            }
            return true;
        }

        private void readDirectly(long position, ByteBuffer into) {
            long askedAt = cache.now();
            RemotePath.Range range =
                    path.readRange(position, into.remaining(), count -> into.slice(into.position(), count));
            check(note(range == null ? null : range.status(), askedAt));
            into.position(
                    into.position() + Objects.requireNonNull(range).bytes().remaining());
        }

        /** Returns false, having read nothing, if it has waited for another thread's request for the first page. */
        private boolean readWidened(Seen answer, long position, ByteBuffer into) {
            long first = position / PAGE;
            long end = endOfReadAhead(answer, first, (position + into.remaining() - 1) / PAGE + 1);
            CompletableFuture<Void> mine = new CompletableFuture<>();
            CompletableFuture<Void> other;
            synchronized (coming) {
                other = coming.get(first);
                for (long page = first; other == null && page < end; page++) {
                    coming.putIfAbsent(page, mine);
                }
            }
            if (other != null) {
                other.join();
                return false;
            }
            try {
                fetchPages(first, (int) (end - first) * PAGE, (reply, bytes) -> {
                    check(reply);
                    int skipped = (int) Math.min(position % PAGE, bytes.remaining());
                    into.put(bytes.slice(skipped, Math.min(into.remaining(), bytes.remaining() - skipped)));
                });
                return true;
            } finally {
                synchronized (coming) {
                    coming.values().removeIf(mine::equals);
                }
                mine.complete(null);
            }
        }

        /** Adds as many pages as are cached just before the first. */
        private long endOfReadAhead(Seen answer, long first, long end) {
            int run = 0;
            while (run < MOST_PAGES_AHEAD && PageCache.get(answer.content, first - run - 1) != null) {
                run++;
            }
            long ahead = end;
            while (ahead < end + run && PageCache.get(answer.content, ahead) == null) {
                ahead++;
            }
            return ahead;
        }

        private void checkOpen() {
            if (!open.get()) {
                throw new AdiosException("Cannot read " + path + ": it is closed");
            }
        }

        @Override
        public boolean isOpen() {
            return open.get();
        }

        @Override
        public void close() {
            synchronized (CachedFile.this) {
                if (open.getAndSet(false) && --openInputs == 0) {
                    path.release();
                }
            }
        }
    }
}
