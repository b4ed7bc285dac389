package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jadios.storage.ByteSource;
import org.jadios.storage.FileStatus;
import org.jadios.storage.ObjectOutput;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;
import org.jadios.storage.remote.RemotePath;

/** An object store in the heap with S3's rules, whose every change a test can count, fail, or hold back. */
final class MemoryStore {
    @SuppressWarnings("ArrayRecordComponent")
    private record Stored(byte[] bytes, FileStatus status) {}

    private final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>();
    private final Set<Client.MemoryUpload> uploads = ConcurrentHashMap.newKeySet();
    private final AtomicLong sentBytes = new AtomicLong();

    private final boolean ignoresConditions;

    MemoryStore() {
        this(false);
    }

    MemoryStore(boolean ignoresConditions) {
        this.ignoresConditions = ignoresConditions;
    }

    /** Stands between one program and the store. */
    interface Network {
        /** Decides on a request that changes an object, and runs it if it gets through. */
        void change(String key, Runnable request);

        /** Comes before each request that changes none. */
        default void read(String key) {}
    }

    /** Returns a dataset as a program sees it that has a perfect network. */
    Path path(String key) {
        return path(key, (changed, request) -> request.run());
    }

    Path path(String key, Network network) {
        return new Client(network).at(key).toPath();
    }

    MemoryStore copy() {
        MemoryStore copy = new MemoryStore();
        copy.objects.putAll(objects);
        return copy;
    }

    List<String> keys() {
        return List.copyOf(objects.keySet());
    }

    byte[] bytes(String key) {
        return objects.get(key).bytes;
    }

    int unfinishedUploads() {
        return uploads.size();
    }

    /** Returns how many bytes have been sent since the last call. */
    long takeSentBytes() {
        return sentBytes.getAndSet(0);
    }

    /** Stores an object as a program other than jadios would. */
    void put(String key, byte[] bytes) {
        objects.put(key, stored(bytes, null));
    }

    void copyTo(Path folder) {
        objects.forEach((key, object) -> {
            try {
                Files.createDirectories(folder.resolve(key).getParent());
                Files.write(folder.resolve(key), object.bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Equal contents have equal versions, as on S3. */
    private static Stored stored(byte[] bytes, String identity) {
        try {
            String version =
                    HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
            return new Stored(
                    bytes,
                    new FileStatus(FileStatus.Type.FILE, bytes.length, identity == null ? version : identity, version));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private final class Client implements Storage {
        private final Network network;

        Client(Network network) {
            this.network = network;
        }

        @Override
        public String scheme() {
            return ignoresConditions ? "careless" : "objects";
        }

        @Override
        public Set<Capability> capabilities() {
            return Set.of(Capability.LIST, Capability.CREATE, Capability.CONDITIONAL_REPLACE);
        }

        @Override
        public Costs costs() {
            return new Costs(Duration.ofMillis(20), 90_000_000, 4);
        }

        @Override
        public StoragePath path(URI location) {
            return at(location.getPath().substring(1));
        }

        Key at(String key) {
            return new Key(key);
        }

        private final class Key implements RemotePath {
            private final String key;

            Key(String key) {
                this.key = key;
            }

            private String prefix() {
                return key.isEmpty() ? "" : key + "/";
            }

            @Override
            public Storage storage() {
                return Client.this;
            }

            @Override
            public String name() {
                return key.substring(key.lastIndexOf('/') + 1);
            }

            @Override
            public RemotePath parent() {
                return key.isEmpty() ? null : at(key.substring(0, Math.max(0, key.lastIndexOf('/'))));
            }

            @Override
            public RemotePath resolve(String name) {
                return name.isEmpty() || name.equals("/") ? this : at(prefix() + name.replace("/", ""));
            }

            @Override
            public Range readRange(long position, int length, IntFunction<ByteBuffer> buffers) {
                network.read(key);
                Stored object = objects.get(key);
                if (object == null) {
                    return null;
                }
                int from = (int) Math.min(position, object.bytes.length);
                int count = Math.min(length, object.bytes.length - from);
                return new Range(object.status, buffers.apply(count).put(0, object.bytes, from, count));
            }

            @Override
            public FileStatus fileStatus() {
                network.read(key);
                Stored object = objects.get(key);
                return object == null ? null : object.status;
            }

            @Override
            public boolean probeFolder() {
                return key.isEmpty() || !list().isEmpty();
            }

            @Override
            public List<StoragePath> list() {
                network.read(prefix());
                return objects.keySet().stream()
                        .filter(other -> other.startsWith(prefix()))
                        .map(other -> other.substring(prefix().length()).split("/", -1)[0])
                        .distinct()
                        .<StoragePath>map(this::resolve)
                        .toList();
            }

            @Override
            public void delete() {
                network.change(key, () -> objects.remove(key));
            }

            @Override
            public SequentialOutput create() {
                return ObjectOutput.sequential(this, new MemoryUpload(this, found -> true, StoredObject.newIdentity()));
            }

            @Override
            public Upload upload(Object version, String identity) {
                return new MemoryUpload(
                        this,
                        found -> ignoresConditions
                                || Objects.equals(version, found == null ? null : found.status.version()),
                        identity);
            }

            @Override
            public List<Upload.Unfinished> unfinishedUploads() {
                network.read(key);
                return uploads.stream()
                        .filter(upload -> upload.path.key.equals(key) || upload.path.key.startsWith(prefix()))
                        .<Upload.Unfinished>map(upload -> upload)
                        .toList();
            }

            @Override
            public boolean equals(Object other) {
                return other instanceof Key that && toString().equals(that.toString());
            }

            @Override
            public int hashCode() {
                return key.hashCode();
            }

            @Override
            public String toString() {
                return scheme() + "://test/" + key;
            }
        }

        private final class MemoryUpload implements Upload, Upload.Unfinished {
            private final Key path;
            private final Predicate<Stored> condition;
            private final String identity;
            private final NavigableMap<Integer, byte[]> parts = new ConcurrentSkipListMap<>();

            MemoryUpload(Key path, Predicate<Stored> condition, String identity) {
                this.path = path;
                this.condition = condition;
                this.identity = identity;
            }

            private byte[] receive(ByteSource content) {
                sentBytes.addAndGet(content.size());
                return content.toBuffer().array();
            }

            private Object store(byte[] bytes) {
                Stored next = stored(bytes, identity);
                AtomicBoolean done = new AtomicBoolean();
                network.change(path.key, () -> {
                    synchronized (objects) {
                        if (condition.test(objects.get(path.key)) && (parts.isEmpty() || uploads.remove(this))) {
                            objects.put(path.key, next);
                            done.set(true);
                        }
                    }
                });
                return done.get() ? next.status.version() : null;
            }

            @Override
            public Object commit(ByteSource content) {
                return store(receive(content));
            }

            @Override
            public void sendPart(int number, ByteSource content) {
                network.read(path.key);
                uploads.add(this);
                parts.put(number, receive(content));
            }

            @Override
            public void copyPart(int number, long position, long length) {
                network.read(path.key);
                uploads.add(this);
                parts.put(number, Arrays.copyOfRange(bytes(path.key), (int) position, (int) (position + length)));
            }

            @Override
            public Object commitParts() {
                assertThat(parts.lastKey()).isEqualTo(parts.size() - 1);
                ByteArrayOutputStream whole = new ByteArrayOutputStream();
                parts.headMap(parts.lastKey())
                        .values()
                        .forEach(part -> assertThat(part.length).isGreaterThanOrEqualTo(SMALLEST_PART));
                parts.values().forEach(whole::writeBytes);
                return store(whole.toByteArray());
            }

            @Override
            public void close() {
                if (uploads.contains(this)) {
                    network.read(path.key);
                    discard();
                }
            }

            @Override
            public StoragePath path() {
                return path;
            }

            @Override
            public void discard() {
                uploads.remove(this);
            }
        }
    }
}
