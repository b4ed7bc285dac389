package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jadios.DamagedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Operators;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/** The array data of a BP4 or BP3 dataset. A block's bytes lie in one piece, at the position that the index gives. */
public final class Bp4Data implements DataSource {
    private static final byte[] MARK = "VMD]".getBytes(StandardCharsets.US_ASCII);
    private static final int NAME_IN_RECORD = 8 + 4 + 2;
    private static final String MISPLACED =
            ". The file is damaged, or ADIOS2 recorded a wrong position, as it does after"
                    + " a string of over 65,535 bytes, and when FlushStepsCount is above 1 and ranks share a data file";

    private final FilePool files;
    private final LongFunction<StoragePath> subfiles;

    private Bp4Data(FilePool files, LongFunction<StoragePath> subfiles) {
        this.files = files;
        this.subfiles = subfiles;
    }

    /** Returns the data of a BP4 folder, with a limit on open files as {@link FilePool} takes it. */
    public static Bp4Data ofBp4(StoragePath dataset, int maxOpenFiles) {
        return new Bp4Data(
                new FilePool(maxOpenFiles, dataset.resolve("md.idx")), number -> dataset.resolve("data." + number));
    }

    /** Returns the data of a BP3 file, which is in the file itself or in {@code name.dir/name.N}. */
    public static Bp4Data ofBp3(StoragePath dataset, int maxOpenFiles) {
        FilePool files = new FilePool(maxOpenFiles, dataset);
        String name = dataset.name();
        return new Bp4Data(files, new LongFunction<>() {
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
    public StoredBytes open(StoredVariable variable, long unit) {
        int block = (int) unit;
        Bp4Addresses addresses = addresses(variable);
        BlockDescription facts = facts(variable, addresses, block);
        long size = storedSize(addresses, block, facts);
        Range range = locate(addresses, block, size);
        checkLandmark(range, addresses, block, variable.spec().name());
        return addresses.hasOperator(block)
                ? Operators.openNamed(addresses.operator(block), addresses.operatorMetadata(block), range, size, facts)
                : range;
    }

    @Override
    public void checkStored(StoredVariable variable, long unit) {
        int block = (int) unit;
        Bp4Addresses addresses = addresses(variable);
        locate(addresses, block, storedSize(addresses, block, facts(variable, addresses, block)));
    }

    @Override
    public Set<String> operators(StoredVariable variable) {
        Bp4Addresses addresses = addresses(variable);
        return IntStream.range(0, variable.blocks().size())
                .filter(addresses::hasOperator)
                .mapToObj(addresses::operator)
                .collect(Collectors.toSet());
    }

    private static Bp4Addresses addresses(StoredVariable variable) {
        return new Bp4Addresses((StoredVariable.Units) variable.content());
    }

    private static BlockDescription facts(StoredVariable variable, Bp4Addresses addresses, int block) {
        int ndim = variable.blocks().ndim();
        long[] count = IntStream.range(0, ndim)
                .mapToLong(d -> variable.blocks().counts()[block * ndim + (addresses.columnMajor() ? ndim - 1 - d : d)])
                .toArray();
        return new BlockDescription(
                variable.spec().type(),
                variable.spec().elementSize(),
                count,
                addresses.order(),
                addresses.minorVersion());
    }

    private static long storedSize(Bp4Addresses addresses, int block, BlockDescription facts) {
        if (!addresses.hasOperator(block)) {
            return facts.plainSize();
        }
        ByteBuffer metadata = addresses.operatorMetadata(block);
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

    private Range locate(Bp4Addresses addresses, int block, long size) {
        StoragePath file = subfiles.apply(addresses.file(block));
        long position = addresses.position(block);
        long fileSize = files.size(file);
        if (position < 0 || size < 0 || size > fileSize - position) {
            throw new DamagedException("%s has %s bytes, but the block needs %s at offset %s%s"
                    .formatted(
                            file, fileSize, Long.toUnsignedString(size), Long.toUnsignedString(position), MISPLACED));
        }
        return new Range(files, file, position, addresses.order());
    }

    private static void checkLandmark(Range range, Bp4Addresses addresses, int block, String name) {
        boolean found = switch (addresses.landmark()) {
            case NONE -> true;
            case MARK -> range.isPrecededBy(MARK, range.position - MARK.length);
            case NAME -> range.isPrecededBy(asciiStart(name), addresses.recordPosition(block) + NAME_IN_RECORD);
        };
        if (!found) {
            throw new DamagedException("No block begins at offset " + range.position + " of " + range.file + MISPLACED);
        }
    }

    /** The rest of a name may have been stored in another encoding than UTF-8. */
    private static byte[] asciiStart(String name) {
        int length = (int) name.chars().takeWhile(letter -> letter < 0x80).count();
        return name.substring(0, length).getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public void close() {
        files.close();
    }

    private record Range(FilePool files, StoragePath file, long position, ByteOrder order) implements StoredBytes {
        @Override
        public void read(long offset, ByteBuffer into) {
            files.read(file, position + offset, into);
        }

        boolean isPrecededBy(byte[] expected, long at) {
            if (at < 0 || at > position - expected.length) {
                return false;
            }
            byte[] found = new byte[expected.length];
            files.read(file, at, ByteBuffer.wrap(found));
            return Arrays.equals(found, expected);
        }
    }
}
