package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.Bp5ChunkLocations;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.MetaArrayLayout;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.registry.Operators;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.FilePool;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the array data of a BP5 dataset, verifying checksums and decompressing. Each data file is opened when it is
 * first needed.
 */
public final class Bp5Data implements DataSource {
    private static final int PLAUSIBLE_RATIO = 100;
    private static final int HARMLESS_BYTES = 16 << 20;

    private final Bp5Folder folder;
    private final @Nullable Settings settings;
    private final FilePool files;
    private boolean located;
    private @Nullable S3Subfiles onS3;
    private final Map<Long, DataFile> dataFiles = new ConcurrentHashMap<>();

    /** The file of the block that was located last, which is most often that of the next one too. */
    private volatile @Nullable DataFile recent;

    /** All the bytes of one data file. */
    private static final class DataFile implements StoredBytes {
        final long number;
        final StoragePath path;
        private final FilePool files;
        private final ByteOrder order;

        /** A length that the file is known to have reached. */
        volatile long knownSize;

        DataFile(long number, StoragePath path, FilePool files, ByteOrder order) {
            this.number = number;
            this.path = path;
            this.files = files;
            this.order = order;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            files.read(path, offset, into);
        }

        @Override
        public boolean stream(long offset, int length, RangeConsumer consumer) {
            return files.stream(path, offset, length, consumer);
        }

        @Override
        public ByteOrder order() {
            return order;
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** Prepares to read with a reader's settings, or else with the defaults. */
    public Bp5Data(Bp5Folder folder, @Nullable Settings settings) {
        this.folder = folder;
        this.settings = settings;
        files = new FilePool(settings == null ? 0 : settings.maxOpenFiles(), folder.index());
    }

    private static Bp5ChunkLocations locations(StoredVariable variable) {
        return (Bp5ChunkLocations) variable.chunks().locations();
    }

    @Override
    public ChunkLocations readLocations(RankMessage.In message) {
        return Bp5ChunkLocations.readFrom(message);
    }

    private static long[] count(StoredVariable variable, long chunk) {
        int ndim = variable.blocks().ndim();
        return Arrays.copyOfRange(variable.blocks().counts(), (int) chunk * ndim, ((int) chunk + 1) * ndim);
    }

    private static long decodedSize(StoredVariable variable, long chunk) {
        BlockTable blocks = variable.blocks();
        long size = variable.spec().elementSize();
        for (int d = 0; d < blocks.ndim(); d++) {
            size *= blocks.counts()[(int) chunk * blocks.ndim() + d];
        }
        return size;
    }

    private DataFile fileOf(Bp5ChunkLocations locations, int block) {
        long number = locations.subfiles()[block];
        DataFile file = recent;
        if (file == null || file.number != number) {
            file = dataFiles.get(number);
            if (file == null) {
                DataFile created = new DataFile(
                        number, subfile(number), files, locations.header().order());
                file = Objects.requireNonNullElse(dataFiles.putIfAbsent(number, created), created);
            }
            recent = file;
        }
        return file;
    }

    private StoragePath subfile(long number) {
        synchronized (dataFiles) {
            if (!located) {
                onS3 = folder.holdsItsData() ? null : S3Subfiles.of(folder, settings);
                located = true;
            }
            return onS3 == null ? folder.subfile(number) : onS3.subfile(number);
        }
    }

    /** Returns where a block of the given stored size begins, after checking that a file can hold it there. */
    private long positionOf(Bp5ChunkLocations locations, int block, long size) {
        long position = locations.positions()[block];
        if (position == MetaArrayLayout.NO_DATA) {
            throw new UnsupportedException("only its statistics are stored, and no data");
        }
        if (position < 0 || size > Long.MAX_VALUE / 2 - position) {
            throw new DamagedException("%s cannot have %s bytes at offset %s"
                    .formatted(fileOf(locations, block), size, Long.toUnsignedString(position)));
        }
        return position;
    }

    private static long storedSize(StoredVariable variable, long chunk) {
        long compressedSize = locations(variable).compressedSizes()[(int) chunk];
        return compressedSize == Bp5ChunkLocations.PLAIN ? decodedSize(variable, chunk) : compressedSize;
    }

    private StoredBlock locate(StoredVariable variable, long chunk) {
        Bp5ChunkLocations locations = locations(variable);
        long size = storedSize(variable, chunk);
        long position = positionOf(locations, (int) chunk, size);
        return new StoredBlock(
                files,
                fileOf(locations, (int) chunk).path,
                position,
                size,
                locations.header().order());
    }

    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        StoredVariable.Chunks content = variable.chunks();
        Bp5ChunkLocations locations = (Bp5ChunkLocations) content.locations();
        int block = (int) chunk;
        if (locations.compressedSizes()[block] != Bp5ChunkLocations.PLAIN) {
            return false;
        }
        long position = positionOf(locations, block, size);
        into.set(fileOf(locations, block), position);
        if (content.checked()) {
            into.setChecksums(PageChecksums.KIND, position + size, locations.checksumKeys()[block]);
        }
        return true;
    }

    private static StoredBytes verified(StoredVariable variable, StoredBlock block, long chunk) {
        return variable.chunks().checked()
                ? new ChecksummedBlock(
                        block, new PageChecksums(locations(variable).checksumKeys()[(int) chunk]))
                : block;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {

        StoredBlock block = locate(variable, chunk);
        if (locations(variable).compressedSizes()[(int) chunk] == Bp5ChunkLocations.PLAIN) {
            return verified(variable, block, chunk);
        }
        // A decoder bounds its allocations by the compressed size, so check first that the file has that many bytes.
        checkLength(variable, chunk, block.size());
        IndexHeader header = locations(variable).header();
        long[] count = count(variable, chunk);
        if (header.columnMajor()) {
            long[] rowMajor = count.clone();
            Arrays.setAll(count, d -> rowMajor[count.length - 1 - d]);
        }
        VariableSpec<?> spec = variable.spec();
        BlockDescription facts =
                new BlockDescription(spec.type(), spec.elementSize(), count, header.order(), header.minorRelease());
        return Operators.open(verified(variable, block, chunk), block.size(), facts);
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        long size = storedSize(variable, chunk);
        checkLength(variable, chunk, size);
        if ((decodedSize(variable, chunk) - HARMLESS_BYTES) / PLAUSIBLE_RATIO > size) {
            // The counts claim an implausible compression ratio. Have the operator confirm them before the caller
            // allocates an array.
            open(variable, chunk);
        }
    }

    private void checkLength(StoredVariable variable, long chunk, long storedSize) {
        long position = positionOf(locations(variable), (int) chunk, storedSize);
        DataFile file = fileOf(locations(variable), (int) chunk);
        long length = storedSize + (variable.chunks().checked() ? PageChecksums.sizeFor(storedSize) : 0);
        if (position + length > file.knownSize) {
            long size = files.size(file.path);
            if (position + length > size) {
                // The length that is known of a remote file may be an old one.
                files.readUpTo(file.path, position + length - 1, ByteBuffer.allocate(1));
                size = files.size(file.path);
            }
            if (position + length > size) {
                throw new DamagedException(
                        "%s has %s bytes, but %s are needed at offset %s".formatted(file, size, length, position));
            }
            file.knownSize = size;
        }
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        folder.metadata().expireIfOlder();
        if (!OverwriteDetector.isStored(locations(variable).sample(), folder, files)) {
            throw OverwriteDetector.cutBack(folder);
        }
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        Set<String> names = new HashSet<>();
        for (int chunk = 0; chunk < variable.blocks().size(); chunk++) {

            if (locations(variable).compressedSizes()[chunk] > 0) {
                StoredBlock block = locate(variable, chunk);
                names.add(Operators.name(verified(variable, block, chunk), block.size()));
            }
        }
        return names;
    }

    @Override
    public void close() {
        files.close();
    }
}
