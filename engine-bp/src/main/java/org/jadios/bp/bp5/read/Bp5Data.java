package org.jadios.bp.bp5.read;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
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
import org.jadios.codec.Operators;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * Reads the array data of a BP5 dataset, verifying checksums and decompressing. Each data file is opened when it is
 * first needed.
 */
public final class Bp5Data implements DataSource {
    private static final int PLAUSIBLE_RATIO = 100;
    private static final int HARMLESS_BYTES = 16 << 20;

    private final Bp5Folder folder;
    private final FilePool files;
    private final Map<Long, StoragePath> paths = new ConcurrentHashMap<>();
    private final Map<StoragePath, Long> knownSizes = new ConcurrentHashMap<>();

    /** Prepares to read with at most the given number of open files, or for 0 the default. */
    public Bp5Data(Bp5Folder folder, int maxOpenFiles) {
        this.folder = folder;
        files = new FilePool(maxOpenFiles, folder.index());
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
        long size = variable.spec().elementSize();
        for (long extent : count(variable, chunk)) {
            size *= extent;
        }
        return size;
    }

    private StoredBlock locate(StoredVariable variable, long chunk) {
        Bp5ChunkLocations locations = locations(variable);
        long position = locations.positions()[(int) chunk];
        long compressedSize = locations.compressedSizes()[(int) chunk];
        if (position == MetaArrayLayout.NO_DATA) {
            throw new UnsupportedException("only its statistics are stored, and no data");
        }
        long size = compressedSize == Bp5ChunkLocations.PLAIN ? decodedSize(variable, chunk) : compressedSize;
        StoragePath file = paths.computeIfAbsent(locations.subfiles()[(int) chunk], folder::subfile);
        if (position < 0 || size > Long.MAX_VALUE / 2 - position) {
            throw new DamagedException(
                    "%s cannot have %s bytes at offset %s".formatted(file, size, Long.toUnsignedString(position)));
        }
        return new StoredBlock(
                files, file, position, size, locations(variable).header().order());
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
        checkLength(variable, block);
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
        StoredBlock block = locate(variable, chunk);
        checkLength(variable, block);
        if ((decodedSize(variable, chunk) - HARMLESS_BYTES) / PLAUSIBLE_RATIO > block.size()) {
            // The counts claim an implausible compression ratio. Have the operator confirm them before the caller
            // allocates an array.
            open(variable, chunk);
        }
    }

    private void checkLength(StoredVariable variable, StoredBlock block) {
        long length = block.size() + (variable.chunks().checked() ? PageChecksums.sizeFor(block.size()) : 0);
        long end = block.position() + length;
        if (end > knownSizes.getOrDefault(block.file(), 0L)) {
            long size = files.size(block.file());
            if (end > size) {
                throw new DamagedException("%s has %s bytes, but %s are needed at offset %s"
                        .formatted(block.file(), size, length, block.position()));
            }
            knownSizes.put(block.file(), size);
        }
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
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
