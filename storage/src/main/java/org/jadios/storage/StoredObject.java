package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jadios.AdiosException;
import org.jspecify.annotations.Nullable;

/**
 * A writer's view of one object in an object store. It replaces the object by a sequence of new bytes and ranges of the old ones,
 * provided that nobody else has changed it. The store copies long ranges by itself, so that appending sends at most {@link
 * Upload#SMALLEST_PART} bytes more than what is new. Used by one thread at a time.
 */
public final class StoredObject {
    /** A content up to this size is sent in one request. */
    private static final long PART = 8 << 20;

    private static final long LONGEST_COPY = 256 << 20;

    private final StoragePath path;
    private @Nullable Object version;
    private String identity;
    private long size;

    /** All the bytes, if they are known and too few to be copied by the store. */
    private @Nullable ByteBuffer known;

    /** What has fetched the object's start along with its status, until it is replaced. */
    private @Nullable StoragePath snapshot;

    private StoredObject(StoragePath path, @Nullable Object version, String identity, long size) {
        this.path = path;
        this.version = version;
        this.identity = identity;
        this.size = size;
    }

    /** Returns the object as it is now, which may be missing. */
    public static StoredObject find(StoragePath path) {
        return find(path, path.cached());
    }

    /** Returns the object as a {@linkplain StoragePath#cached cached} path to it has seen it. */
    public static StoredObject find(StoragePath path, StoragePath snapshot) {
        FileStatus status = snapshot.isFile() ? snapshot.status() : null;
        if (status == null) {
            return missing(path);
        }
        StoredObject object =
                new StoredObject(path, status.version(), status.identity().toString(), status.size());
        object.snapshot = snapshot;
        return object;
    }

    /** Returns an object that is taken to be missing. Makes no request. */
    public static StoredObject missing(StoragePath path) {
        return new StoredObject(path, null, newIdentity(), 0);
    }

    /** Returns an identity that no object has had. */
    public static String newIdentity() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ System.nanoTime());
    }

    /** Returns the workers with which to make many requests to a path's storage. */
    public static Workers requestsTo(StoragePath path) {
        return Workers.forRequests(Math.max(4, path.storage().costs().concurrentRequests()));
    }

    /** Deletes objects, several at a time. */
    public static void deleteAll(List<StoragePath> objects) {
        if (!objects.isEmpty()) {
            requestsTo(objects.get(0))
                    .forEach(objects.size(), i -> objects.get((int) i).delete());
        }
    }

    /** Returns whether the object is there. */
    public boolean exists() {
        return version != null;
    }

    /** Returns its size, which is 0 if it is missing. */
    public long size() {
        return size;
    }

    /** Returns its identity, which a replacement keeps if readers may go on with what they have read. */
    public String identity() {
        return identity;
    }

    /** Returns the present bytes from one position up to another, as a piece of the next replacement. */
    public ByteSource range(long from, long to) {
        return new OldRange(from, to);
    }

    private final class OldRange implements ByteSource {
        final long from;
        final long to;

        OldRange(long from, long to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public long size() {
            return to - from;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            if (known == null && size < Upload.SMALLEST_PART) {
                known = ByteBuffer.allocate((int) size);
                try {
                    download(0, known.duplicate());
                } catch (RuntimeException e) {
                    known = null;
                    throw e;
                }
            }
            if (known != null) {
                into.put(known.slice((int) (from + position), into.remaining()));
            } else {
                download(from + position, into);
            }
        }
    }

    private void download(long position, ByteBuffer into) {
        try (InputFile input = (snapshot == null ? path : snapshot).openInput()) {
            input.read(position, into);
        }
        if (into.hasRemaining()) {
            throw changed(path);
        }
    }

    /** Returns the failure of a writer that finds an object other than it had left it. */
    static AdiosException changed(StoragePath path) {
        return new AdiosException(path + " was written or removed by another program while this one had it open");
    }

    /** Replaces the object, and gives it the identity. Fails if another program has changed it. */
    public void replace(String newIdentity, ByteSource... pieces) {
        try (Replacement replacement = prepare(newIdentity, pieces)) {
            replacement.commit();
        }
    }

    /** Does all of {@link #replace} but the last request. */
    public Replacement prepare(String newIdentity, ByteSource... pieces) {
        List<ByteSource> parts = divide(pieces);
        Upload upload = path.upload(version, newIdentity);
        if (parts.size() == 1 && !(parts.get(0) instanceof OldRange)) {
            return new Replacement(upload, newIdentity, parts, true);
        }
        try {
            requestsTo(path).forEach(parts.size(), number -> {
                ByteSource part = parts.get((int) number);
                if (part instanceof OldRange old) {
                    upload.copyPart((int) number, old.from, old.size());
                } else {
                    upload.sendPart((int) number, part);
                }
            });
        } catch (RuntimeException | Error e) {
            try (upload) {
                throw e;
            }
        }
        return new Replacement(upload, newIdentity, parts, false);
    }

    /** Returns at least one part. Those that the store can copy are ranges, and the others need no request to be read. */
    private List<ByteSource> divide(ByteSource... pieces) {
        long total = new JoinedBytes(List.of(pieces)).size();
        long least = total / (Upload.MOST_PARTS / 2);
        List<ByteSource> parts = new ArrayList<>();
        List<ByteSource> toSend = new ArrayList<>();
        for (ByteSource piece : pieces) {
            if (!(piece instanceof OldRange old)) {
                toSend.add(piece);
                continue;
            }
            long waiting = new JoinedBytes(toSend).size();
            long copyFrom = old.from + (waiting == 0 ? 0 : Math.max(0, Upload.SMALLEST_PART - waiting));
            if (old.to - copyFrom < Upload.SMALLEST_PART) {
                toSend.add(ByteSource.of(old.toBuffer()));
                continue;
            }
            if (waiting > 0) {
                toSend.add(ByteSource.of(range(old.from, copyFrom).toBuffer()));
                addParts(parts, new JoinedBytes(List.copyOf(toSend)), Math.max(PART, least));
            }
            toSend.clear();
            long count = Math.max(1, (old.to - copyFrom) / Math.max(LONGEST_COPY, least));
            long length = (old.to - copyFrom) / count;
            for (long i = 0; i < count; i++) {
                parts.add(range(copyFrom + i * length, i == count - 1 ? old.to : copyFrom + (i + 1) * length));
            }
        }
        ByteSource rest = new JoinedBytes(toSend);
        if (rest.size() > 0 || parts.isEmpty()) {
            addParts(parts, rest, Math.max(PART, least));
        }
        return parts;
    }

    /** The last part takes what is left over, so that none is shorter than the given size unless all the bytes are. */
    private static void addParts(List<ByteSource> parts, ByteSource bytes, long partSize) {
        long count = Math.max(1, bytes.size() / partSize);
        for (long i = 0; i < count; i++) {
            parts.add(bytes.range(i * partSize, i == count - 1 ? bytes.size() : (i + 1) * partSize));
        }
    }

    /** A new content that one request makes the object. */
    public final class Replacement implements AutoCloseable {
        private final Upload upload;
        private final String newIdentity;
        private final ByteSource content;
        private final boolean whole;

        private Replacement(Upload upload, String newIdentity, List<ByteSource> parts, boolean whole) {
            this.upload = upload;
            this.newIdentity = newIdentity;
            this.content = new JoinedBytes(parts);
            this.whole = whole;
        }

        /** Makes that request. Fails if another program has changed the object. */
        public void commit() {
            ByteBuffer bytes = content.size() < Upload.SMALLEST_PART ? content.toBuffer() : null;
            Object stored =
                    whole ? upload.commit(bytes == null ? content : ByteSource.of(bytes)) : upload.commitParts();
            if (stored == null) {
                throw changed(path);
            }
            version = stored;
            identity = newIdentity;
            size = content.size();
            known = bytes;
            snapshot = null;
        }

        @Override
        public void close() {
            upload.close();
        }
    }
}
