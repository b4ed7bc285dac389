package org.jadios.core.series;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoredBytes;

/**
 * Reads the array data of a series, each array through the engine of its file. Only a few files are open at a time, also in a
 * get over thousands of steps, so whatever is handed out opens its file again if that was closed meanwhile.
 */
final class SeriesData implements DataSource {
    private static final int OPEN_FILES = 8;

    private final Series series;
    private final Settings settings;
    private final FileIdentities identities;
    private final Map<String, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);
    private boolean closed;

    /** The locations of an array within its file, and that file's name and format. */
    private record Locations(String file, String format, ChunkLocations within) implements ChunkLocations {
        @Override
        public long weight() {
            return within.weight();
        }

        @Override
        public int endOfAlike(int block, int limit) {
            return within.endOfAlike(block, limit);
        }

        @Override
        public long[] positions() {
            return within.positions();
        }

        @Override
        public ChunkLocations ofBlocks(int[] blocks) {
            return new Locations(file, format, within.ofBlocks(blocks));
        }

        @Override
        public ChunkLocations ofChunks(long[] chunks) {
            return new Locations(file, format, within.ofChunks(chunks));
        }

        @Override
        public void writeTo(RankMessage.Out message) {
            within.writeTo(message.putString(file).putString(format));
        }
    }

    private static final class OpenFile {
        final DataSource data;

        /** For each file that the engine has located chunks in, the one object by which the planner merges their ranges. */
        final IdentityHashMap<StoredBytes, StoredBytes> located = new IdentityHashMap<>();

        int users;

        OpenFile(DataSource data) {
            this.data = data;
        }
    }

    SeriesData(Series series, Settings settings, FileIdentities identities) {
        this.series = series;
        this.settings = settings;
        this.identities = identities;
    }

    /** Returns the content of a file's variable in the form that this class reads. */
    static StoredVariable.Content inFile(StoredVariable.Content content, SeriesFile file, Format format) {
        return content instanceof StoredVariable.Chunks chunks && !ChunkLocations.NONE.equals(chunks.locations())
                ? with(chunks, new Locations(file.name(), format.name(), chunks.locations()))
                : content;
    }

    private static StoredVariable.Chunks with(StoredVariable.Chunks chunks, ChunkLocations locations) {
        return new StoredVariable.Chunks(chunks.grid(), chunks.compressed(), chunks.checked(), locations);
    }

    private static Locations locationsOf(StoredVariable variable) {
        return (Locations) variable.chunks().locations();
    }

    /** Returns a variable as the engine of its file knows it. */
    private static StoredVariable within(StoredVariable variable) {
        return new StoredVariable(
                variable.spec(),
                variable.shape(),
                variable.joinedDimension(),
                variable.blocks(),
                with(variable.chunks(), locationsOf(variable).within));
    }

    private <T> T using(StoredVariable variable, Function<OpenFile, T> work) {
        return using(locationsOf(variable).file, locationsOf(variable).format, work);
    }

    private <T> T using(String name, String format, Function<OpenFile, T> work) {
        OpenFile file = acquire(name, format);
        try {
            return work.apply(file);
        } finally {
            synchronized (this) {
                file.users--;
            }
        }
    }

    private synchronized OpenFile acquire(String name, String format) {
        if (closed) {
            throw new UsageException("the reader is closed");
        }
        OpenFile file = open.get(name);
        if (file == null) {
            Iterator<OpenFile> oldestFirst = open.values().iterator();
            while (open.size() >= OPEN_FILES && oldestFirst.hasNext()) {
                OpenFile old = oldestFirst.next();
                if (old.users == 0) {
                    oldestFirst.remove();
                    old.data.close();
                }
            }
            file = new OpenFile(openData(series.named(name), format));
            open.put(name, file);
        }
        file.users++;
        return file;
    }

    private DataSource openData(SeriesFile file, String formatName) {
        Format format = series.formats().stream()
                .filter(known -> known.name().equals(formatName))
                .findFirst()
                .orElseThrow();
        if (!file.path().exists()) {
            throw FileIdentities.overwritten(file);
        }
        DataSource data = format.openData(file.published(), settings);
        try {
            identities.check(file, format);
        } catch (RuntimeException e) {
            data.close();
            throw e;
        }
        return data;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {
        Function<DataSource, StoredBytes> opener = data -> data.open(within(variable), chunk);
        return using(variable, file -> new Reopening(variable, opener, file, opener.apply(file.data)));
    }

    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        return using(variable, file -> {
            if (!file.data.locate(within(variable), chunk, size, into)) {
                return false;
            }
            StoredBytes lasting;
            synchronized (file) {
                lasting = file.located.computeIfAbsent(
                        into.file(), bytes -> new Reopening(variable, locator(variable, chunk, size), file, bytes));
            }
            StoredRange.PageChecksum checksum = into.checksum();
            into.set(lasting, into.position());
            if (checksum != null) {
                into.setChecksums(checksum, into.checksumsPosition(), into.key());
            }
            return true;
        });
    }

    private static Function<DataSource, StoredBytes> locator(StoredVariable variable, long chunk, long size) {
        return data -> {
            StoredRange range = new StoredRange();
            data.locate(within(variable), chunk, size, range);
            return range.file();
        };
    }

    @Override
    public boolean isSeries() {
        return true;
    }

    @Override
    public ChunkLocations readLocations(RankMessage.In message) {
        String name = message.getString();
        String format = message.getString();
        return new Locations(name, format, using(name, format, file -> file.data.readLocations(message)));
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        using(variable, file -> {
            file.data.checkStored(within(variable), chunk);
            return file;
        });
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        using(variable, file -> {
            file.data.checkUnchanged(within(variable));
            return file;
        });
    }

    @Override
    public long version(StoredVariable variable) {
        return using(variable, file -> file.data.version(within(variable)));
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        return variable.chunks().locations() instanceof Locations
                ? using(variable, file -> file.data.operators(within(variable)))
                : Set.of();
    }

    @Override
    public ElementHeap heapOf(StoredVariable variable) {
        return new ElementHeap() {
            @Override
            public ByteBuffer items(ByteBuffer element, int itemSize) {
                return using(
                        variable, file -> file.data.heapOf(within(variable)).items(element, itemSize));
            }

            @Override
            public String target(StoredType.Form form, ByteBuffer element) {
                return using(
                        variable, file -> file.data.heapOf(within(variable)).target(form, element));
            }
        };
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.values().forEach(file -> file.data.close());
        open.clear();
    }

    /** Bytes of an engine that are got anew once their file has been closed and opened again. */
    private final class Reopening implements StoredBytes {
        private final StoredVariable variable;
        private final Function<DataSource, StoredBytes> opener;
        private OpenFile origin;
        private volatile StoredBytes bytes;

        Reopening(
                StoredVariable variable, Function<DataSource, StoredBytes> opener, OpenFile origin, StoredBytes bytes) {
            this.variable = variable;
            this.opener = opener;
            this.origin = origin;
            this.bytes = bytes;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            using(variable, file -> {
                bytesIn(file).read(offset, into);
                return file;
            });
        }

        @Override
        public boolean stream(long offset, int length, RangeConsumer consumer) {
            return using(variable, file -> bytesIn(file).stream(offset, length, consumer));
        }

        private synchronized StoredBytes bytesIn(OpenFile file) {
            if (!file.equals(origin)) {
                bytes = opener.apply(file.data);
                origin = file;
            }
            return bytes;
        }

        @Override
        public int readAlignment() {
            return bytes.readAlignment();
        }

        @Override
        public ByteOrder order() {
            return bytes.order();
        }

        @Override
        public long weight() {
            return bytes.weight();
        }

        @Override
        public String toString() {
            return bytes.toString();
        }
    }
}
