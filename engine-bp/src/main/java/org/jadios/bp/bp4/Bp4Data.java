package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.registry.Operators;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.FilePool;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the array data of a BP4 or BP3 dataset. Each block is one range of a data file, at the position that the index
 * gives.
 */
public final class Bp4Data implements DataSource {
    private static final byte[] MARK = "VMD]".getBytes(StandardCharsets.US_ASCII);
    private static final int NAME_IN_RECORD = 8 + 4 + 2;
    private static final String MISPLACED =
            ". The file is damaged, or ADIOS2 recorded a wrong position, as it does after"
                    + " a string of over 65,535 bytes, and when FlushStepsCount is above 1 and ranks share a data file";

    private final FilePool files;
    private final LongFunction<StoragePath> subfiles;
    private final Map<Long, Bp4DataFile> dataFiles = new ConcurrentHashMap<>();
    private final BlockMarks marks = new BlockMarks();

    /** BP4's {@code md.idx}, or the BP3 file. */
    private final StoragePath index;

    /** The state of a BP3 file at the open. It is written once, so any change means another run. */
    private final @Nullable FileStatus opened;

    private Bp4Data(
            FilePool files, StoragePath index, @Nullable FileStatus opened, LongFunction<StoragePath> subfiles) {
        this.index = index;
        this.opened = opened;
        this.files = files;
        this.subfiles = subfiles;
    }

    /** Returns the data of a BP4 folder, with a limit on open files as {@link FilePool} takes it. */
    public static Bp4Data ofBp4(StoragePath dataset, int maxOpenFiles) {
        StoragePath index = dataset.resolve("md.idx");
        return new Bp4Data(new FilePool(maxOpenFiles, index), index, null, number -> dataset.resolve("data." + number));
    }

    /** Returns the data of a BP3 file, which is in the file itself or in {@code name.dir/name.N}. */
    public static Bp4Data ofBp3(StoragePath dataset, int maxOpenFiles) {
        FilePool files = new FilePool(maxOpenFiles, dataset);
        String name = dataset.name();
        return new Bp4Data(files, dataset, dataset.status(), new LongFunction<>() {
            private boolean asked;
            private boolean hasSubfiles;

            @Override
            public synchronized StoragePath apply(long number) {
                if (!asked) {
                    hasSubfiles = Bp3Footer.read(files, dataset).hasSubfiles();
                    asked = true;
                }
                return hasSubfiles ? dataset.resolveSibling(name + ".dir").resolve(name + "." + number) : dataset;
            }
        });
    }

    @Override
    public StoredBytes open(StoredVariable variable, long chunk) {
        int block = (int) chunk;
        Bp4ChunkLocations locations = locations(variable);
        BlockDescription facts = facts(variable, locations, block);
        long size = storedSize(locations, block, facts);
        Range range = new Range(fileOf(locations, block, size), locations.positions()[block]);
        checkPosition(range.file, locations, block, variable.spec().name());
        Bp4ChunkLocations.StoredOperator operator = locations.operators()[block];
        return operator == null
                ? range
                : Operators.openNamed(operator.name(), locations.metadataOf(operator), range, size, facts);
    }

    @Override
    public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
        int block = (int) chunk;
        Bp4ChunkLocations locations = locations(variable);
        if (locations.operators()[block] != null) {
            return false;
        }
        Bp4DataFile file = fileOf(locations, block, size);
        checkPosition(file, locations, block, variable.spec().name());
        into.set(file, locations.positions()[block]);
        return true;
    }

    @Override
    public void checkStored(StoredVariable variable, long chunk) {
        int block = (int) chunk;
        Bp4ChunkLocations locations = locations(variable);
        fileOf(locations, block, storedSize(locations, block, facts(variable, locations, block)));
    }

    @Override
    public long version(StoredVariable variable) {
        return opened == null ? 0 : opened.versionDigest();
    }

    @Override
    public void checkUnchanged(StoredVariable variable) {
        Bp4ChunkLocations locations = locations(variable);
        Bp4RunMark run = locations.run();
        index.expireIfOlder();
        if (run != null) {
            index.resolveSibling("md.0").expireIfOlder();
            run.check(files, index, locations.producer().order());
        } else if (!Objects.equals(opened, index.status())) {
            throw new AdiosException(index + " was overwritten while it was being read");
        }
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        return Arrays.stream(locations(variable).operators())
                .filter(Objects::nonNull)
                .map(Bp4ChunkLocations.StoredOperator::name)
                .collect(Collectors.toSet());
    }

    @Override
    public ChunkLocations readLocations(RankMessage.In message) {
        return Bp4ChunkLocations.readFrom(message);
    }

    private static Bp4ChunkLocations locations(StoredVariable variable) {
        return (Bp4ChunkLocations) variable.chunks().locations();
    }

    private static BlockDescription facts(StoredVariable variable, Bp4ChunkLocations locations, int block) {
        int ndim = variable.blocks().ndim();
        long[] count = IntStream.range(0, ndim)
                .mapToLong(d -> variable.blocks().counts()[block * ndim + (locations.columnMajor() ? ndim - 1 - d : d)])
                .toArray();
        return new BlockDescription(
                variable.spec().type(),
                variable.spec().elementSize(),
                count,
                locations.producer().order(),
                locations.producer().minorVersion());
    }

    private static long storedSize(Bp4ChunkLocations locations, int block, BlockDescription facts) {
        Bp4ChunkLocations.StoredOperator operator = locations.operators()[block];
        if (operator == null) {
            return facts.plainSize();
        }
        ByteBuffer metadata = locations.metadataOf(operator);
        if (metadata.remaining() < 16) {
            // The operator is refused by name when the block is opened.
            return 0;
        }
        if (metadata.getLong(0) != facts.plainSize()) {
            throw new DamagedException("The index gives a block of %s the size of %s bytes"
                    .formatted(Arrays.toString(facts.count()), Long.toUnsignedString(metadata.getLong(0))));
        }
        return metadata.getLong(8);
    }

    /** Returns a block's file, after checking that it is long enough. */
    private Bp4DataFile fileOf(Bp4ChunkLocations locations, int block, long size) {
        long number = locations.subfiles()[block];
        Bp4DataFile file = dataFiles.get(number);
        if (file == null) {
            Bp4DataFile created = new Bp4DataFile(
                    files, subfiles.apply(number), locations.producer().order());
            file = Objects.requireNonNullElse(dataFiles.putIfAbsent(number, created), created);
        }
        long position = locations.positions()[block];
        if (!file.has(position, size)) {
            throw new DamagedException("%s has %s bytes, but the block needs %s at offset %s%s"
                    .formatted(
                            file,
                            file.size(),
                            Long.toUnsignedString(size),
                            Long.toUnsignedString(position),
                            MISPLACED));
        }
        return file;
    }

    private void checkPosition(Bp4DataFile file, Bp4ChunkLocations locations, int block, String name) {
        long position = locations.positions()[block];
        boolean found = switch (locations.producer().positionCheck()) {
            case NONE -> true;
            case MARK -> isPrecededBy(file, position, MARK, position - MARK.length);
            case NAME ->
                isPrecededBy(file, position, asciiStart(name), locations.recordPositions()[block] + NAME_IN_RECORD);
        };
        if (!found) {
            throw new DamagedException("No block begins at offset " + position + " of " + file + MISPLACED);
        }
    }

    private boolean isPrecededBy(Bp4DataFile file, long position, byte[] expected, long at) {
        return at >= 0 && at <= position - expected.length && marks.has(file, at, expected);
    }

    /**
     * Returns a name up to its first non-ASCII character, since the rest may be stored in another encoding than UTF-8.
     */
    private static byte[] asciiStart(String name) {
        int length = (int) name.chars().takeWhile(letter -> letter < 0x80).count();
        return name.substring(0, length).getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public void close() {
        files.close();
    }

    private record Range(Bp4DataFile file, long position) implements StoredBytes {
        @Override
        public void read(long offset, ByteBuffer into) {
            file.read(position + offset, into);
        }

        @Override
        public ByteOrder order() {
            return file.order();
        }
    }
}
