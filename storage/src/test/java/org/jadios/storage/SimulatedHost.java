package org.jadios.storage;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jadios.AdiosException;
import org.jadios.tests.memory.NameOnlyFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * A storage for tests that plays one host of a cluster, whose server is the local disk. Its locks hold within the host
 * only. A test can make it keep what it writes, show old bytes of the files that it has open, or lose its link.
 */
public final class SimulatedHost implements Storage, Host.Simulation {
    private static final String SCHEME = "host";
    private static final NameOnlyFileSystem NAMES = new NameOnlyFileSystem(SCHEME);
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Map<String, SimulatedHost> BY_NAME = new ConcurrentHashMap<>();

    private final Host host;
    private final Set<Object> locks = ConcurrentHashMap.newKeySet();
    private final AtomicLong calls = new AtomicLong();
    private final List<Output> outputs = new ArrayList<>();

    /** The content of each file that has been opened for reading, by identity. */
    private final Map<Object, Cached> cache = new HashMap<>();

    private volatile Predicate<String> keepsWrites = name -> false;
    private volatile Predicate<String> staysStale = name -> false;
    private volatile boolean caching;
    private volatile boolean cutOff;
    private volatile boolean lockedElsewhere;

    private static final class Cached {
        volatile byte[] bytes = new byte[0];
    }

    /** Creates the instance that {@link java.util.ServiceLoader} asks for the others. */
    public SimulatedHost() {
        this(1);
    }

    private SimulatedHost(int speed) {
        host = new Host("simulated-" + NUMBERS.incrementAndGet(), speed);
    }

    /** Starts a host on which the waits for other hosts, and the time between heartbeats, are divided by {@code speed}. */
    public static SimulatedHost start(int speed) {
        SimulatedHost started = new SimulatedHost(speed);
        BY_NAME.put(started.host.name(), started);
        return started;
    }

    /** Returns the path by which this host reaches a file or folder of the local disk. */
    public Path mount(Path real) {
        return NAMES.wrap(Path.of("/" + host.name() + real.toAbsolutePath()));
    }

    /** From now on, keeps what is written to the accepted names until that file is synced, truncated or closed. */
    public SimulatedHost keepWrites(Predicate<String> name) {
        keepsWrites = name;
        return this;
    }

    /** Sends what has been kept to the server. */
    public synchronized void writeBack() {
        outputs.forEach(Output::send);
    }

    /** From now on, shows the length and the bytes that a file had when this host last opened it, as NFS may. */
    public SimulatedHost cacheReads() {
        caching = true;
        return this;
    }

    /** From now on, not even an open refreshes the accepted names, as on GlusterFS for a second. */
    public void stayStale(Predicate<String> name) {
        staysStale = name;
    }

    /** Makes every request fail, or work again. */
    public synchronized void setCutOff(boolean lost) {
        cutOff = lost;
    }

    /** Makes the server hold a crashed host's lock on each file, until that file is deleted. */
    public SimulatedHost withLocksOfACrashedHost() {
        lockedElsewhere = true;
        return this;
    }

    /** Returns how many system calls the requests so far would have been on a file system. */
    public long calls() {
        return calls.get();
    }

    private void request(int systemCalls) {
        calls.addAndGet(systemCalls);
        if (cutOff) {
            throw new AdiosException(host.name() + " has lost its link");
        }
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public String scheme() {
        return SCHEME;
    }

    @Override
    public Set<Capability> capabilities() {
        return FileSystemStorage.INSTANCE.capabilities();
    }

    @Override
    public Costs costs() {
        return FileSystemStorage.INSTANCE.costs();
    }

    @Override
    public StoragePath path(URI location) {
        String[] parts = location.getPath().split("/", 3);
        return BY_NAME.get(parts[1]).new Mounted(StoragePath.of(Path.of("/" + parts[2])));
    }

    private final class Mounted extends ForwardingPath {
        Mounted(StoragePath real) {
            super(real);
        }

        @Override
        public Storage storage() {
            return SimulatedHost.this;
        }

        @Override
        protected StoragePath wrap(StoragePath derived) {
            return new Mounted(derived);
        }

        @Override
        protected void beforeChange() {
            request(1);
        }

        @Override
        public @Nullable FileStatus status() {
            request(1);
            return target.status();
        }

        @Override
        public byte[] readStart(int limit) {
            request(4);
            return target.readStart(limit);
        }

        @Override
        public InputFile openInput() {
            request(1);
            InputFile file = target.openInput();
            if (!caching) {
                return new Input(file, null);
            }
            synchronized (SimulatedHost.this) {
                Object identity = target.identity();
                boolean stale = cache.containsKey(identity) && staysStale.test(name());
                Cached cached = cache.computeIfAbsent(identity, unused -> new Cached());
                if (!stale) {
                    ByteBuffer content = ByteBuffer.allocate((int) file.size());
                    file.read(0, content);
                    cached.bytes = content.array();
                }
                return new Input(file, cached);
            }
        }

        @Override
        public OutputFile openOutput() {
            return opened(super.openOutput());
        }

        @Override
        public @Nullable OutputFile createNew() {
            OutputFile file = super.createNew();
            return file == null ? null : opened(file);
        }

        private OutputFile opened(OutputFile file) {
            synchronized (SimulatedHost.this) {
                outputs.add(new Output(name(), file));
                return outputs.get(outputs.size() - 1);
            }
        }

        @Override
        public void delete() {
            super.delete();
            lockedElsewhere &= !name().endsWith("lock");
        }

        @Override
        public @Nullable HeldLock tryLock() {
            request(3);
            target.openOutput().close();
            if (lockedElsewhere || !locks.add(target)) {
                return null;
            }
            return new HeldLock() {
                @Override
                public void release() {
                    locks.remove(target);
                }

                @Override
                public void deleteAndRelease() {
                    delete();
                    release();
                }
            };
        }

        @Override
        public boolean isUnlocked() {
            request(4);
            return target.exists() && !lockedElsewhere && !locks.contains(target);
        }
    }

    private final class Input implements InputFile {
        private final InputFile file;
        private final @Nullable Cached cached;

        Input(InputFile file, @Nullable Cached cached) {
            this.file = file;
            this.cached = cached;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            request(1);
            if (cached == null) {
                file.read(position, into);
                return;
            }
            byte[] bytes = cached.bytes;
            if (position < bytes.length) {
                into.put(bytes, (int) position, (int) Math.min(into.remaining(), bytes.length - position));
            }
        }

        @Override
        public long size() {
            request(1);
            return cached == null ? file.size() : cached.bytes.length;
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() {
            calls.incrementAndGet();
            file.close();
        }
    }

    private record Write(long position, ByteBuffer bytes) {}

    private final class Output implements OutputFile {
        private final String name;
        private final OutputFile file;
        private final List<Write> kept = new ArrayList<>();

        Output(String name, OutputFile file) {
            this.name = name;
            this.file = file;
        }

        void send() {
            synchronized (SimulatedHost.this) {
                kept.forEach(write -> file.write(write.position, write.bytes));
                kept.clear();
            }
        }

        @Override
        public void write(long position, ByteBuffer bytes) {
            synchronized (SimulatedHost.this) {
                request(1);
                kept.add(new Write(
                        position,
                        ByteBuffer.allocate(bytes.remaining()).put(bytes).flip()));
                if (!keepsWrites.test(name)) {
                    send();
                }
            }
        }

        @Override
        public long size() {
            request(1);
            send();
            return file.size();
        }

        @Override
        public void truncate(long size) {
            request(1);
            send();
            file.truncate(size);
        }

        /** The local disk is not really synced, which no test could tell. */
        @Override
        public void sync() {
            request(1);
            send();
        }

        @Override
        public boolean canLock() {
            request(2);
            return file.canLock();
        }

        @Override
        public long whileLocked(LongSupplier work) {
            request(2);
            return file.whileLocked(work);
        }

        @Override
        public void close() {
            calls.incrementAndGet();
            try (file) {
                send();
            }
        }
    }
}
