package org.jadios.bp.bp5.read;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.IndexHeader;
import org.jadios.bp.bp5.layout.MetaArrayLayout;
import org.jadios.bp.bp5.layout.PageChecksums;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Operators;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/** The blocks in a dataset's subfiles, each of which is opened when it is first needed. */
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

    private static StoredVariable.Units units(StoredVariable variable) {
        return (StoredVariable.Units) variable.content();
    }

    private static long[] count(StoredVariable variable, long unit) {
        int ndim = variable.blocks().ndim();
        return Arrays.copyOfRange(variable.blocks().counts(), (int) unit * ndim, ((int) unit + 1) * ndim);
    }

    private static long decodedSize(StoredVariable variable, long unit) {
        long size = variable.spec().elementSize();
        for (long extent : count(variable, unit)) {
            size *= extent;
        }
        return size;
    }

    private StoredBlock locate(StoredVariable variable, long unit, BlockAddress address) {
        if (address.position() == MetaArrayLayout.NO_DATA) {
            throw new UnsupportedException("only its statistics are stored, and no data");
        }
        long size = address.payload() == BlockAddress.PLAIN ? decodedSize(variable, unit) : address.payload();
        StoragePath file = paths.computeIfAbsent(address.subfile(), folder::subfile);
        if (address.position() < 0 || size > Long.MAX_VALUE / 2 - address.position()) {
            throw new DamagedException("%s cannot have %s bytes at offset %s"
                    .formatted(file, size, Long.toUnsignedString(address.position())));
        }
        return new StoredBlock(
                files,
                file,
                address.position(),
                size,
                new IndexHeader(units(variable).detail()).order());
    }

    private static StoredBytes verified(StoredVariable variable, StoredBlock block, BlockAddress address) {
        return units(variable).checked() ? new CheckedBlock(block, new PageChecksums(address.key())) : block;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long unit) {
        BlockAddress address = BlockAddress.load(units(variable).addresses(), unit);
        StoredBlock block = locate(variable, unit, address);
        if (address.payload() == BlockAddress.PLAIN) {
            return verified(variable, block, address);
        }
        // A decoder takes the payload's size as the bound of what it allocates.
        checkLength(variable, block);
        IndexHeader header = new IndexHeader(units(variable).detail());
        long[] count = count(variable, unit);
        if (header.columnMajor()) {
            ArrayDecoder.reverseEach(count, count.length);
        }
        VariableSpec<?> spec = variable.spec();
        BlockDescription facts =
                new BlockDescription(spec.type(), spec.elementSize(), count, header.order(), header.minorRelease());
        return Operators.open(verified(variable, block, address), block.size(), facts);
    }

    @Override
    public void checkStored(StoredVariable variable, long unit) {
        StoredBlock block =
                locate(variable, unit, BlockAddress.load(units(variable).addresses(), unit));
        checkLength(variable, block);
        if ((decodedSize(variable, unit) - HARMLESS_BYTES) / PLAUSIBLE_RATIO > block.size()) {
            // The caller is about to allocate for these counts, and the operator knows whether they are true.
            open(variable, unit);
        }
    }

    private void checkLength(StoredVariable variable, StoredBlock block) {
        long length = block.size() + (units(variable).checked() ? PageChecksums.sizeFor(block.size()) : 0);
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
    public Set<String> operators(StoredVariable variable) {
        Set<String> names = new HashSet<>();
        for (int unit = 0; unit < variable.blocks().size(); unit++) {
            BlockAddress address = BlockAddress.load(units(variable).addresses(), unit);
            if (address.payload() > 0) {
                StoredBlock block = locate(variable, unit, address);
                names.add(Operators.name(verified(variable, block, address), block.size()));
            }
        }
        return names;
    }

    @Override
    public void close() {
        files.close();
    }
}
