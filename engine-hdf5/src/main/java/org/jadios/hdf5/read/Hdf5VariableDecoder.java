package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.read.StoredArray.Checks;

/**
 * Describes an HDF5 dataset and its block table as a variable for the core. A dataset without a table is a single
 * block.
 */
final class Hdf5VariableDecoder {
    private static final long[] NONE = {};

    private final Hdf5File file;
    private final Hdf5Data data;
    private final boolean verify;
    private final Checks ofStep;

    Hdf5VariableDecoder(Hdf5File file, Hdf5Data data, boolean verify, Checks ofStep) {
        this.file = file;
        this.data = data;
        this.verify = verify;
        this.ofStep = ofStep;
    }

    static StoredVariable unreadable(VariableSpec<?> spec) {
        return blockless(spec, new long[1], false, ChunkLocations.NONE);
    }

    private static StoredVariable blockless(
            VariableSpec<?> spec, long[] shape, boolean compressed, ChunkLocations locations) {
        return new StoredVariable(
                spec,
                shape,
                -1,
                new BlockTable(shape.length, new int[0], NONE, NONE, null),
                new StoredVariable.Chunks(null, compressed, false, locations));
    }

    StoredVariable decode(VariableDataset member) {
        try {
            VariableSpec<?> spec = member.spec();
            long[] extents = member.dataset().extents();
            if (spec.kind() == Kind.GLOBAL_ARRAY && extents.length == 0) {
                extents = new long[] {1};
            }
            if (spec.unreadable() != null) {
                DataLayout nowhere = new DataLayout.Unwritten(new byte[1]);
                StoredArray described = StoredArray.of(member.path(), member.dataset(), nowhere, Checks.NONE);
                return blockless(
                        spec, extents, member.dataset().isCompressed(), new Hdf5ChunkLocations(described, NONE));
            }
            BlockTable blocks = blocks(member, extents);
            if (!spec.kind().isValue()) {
                return array(member, extents, blocks);
            }
            if (extents.length != (spec.kind() == Kind.LOCAL_VALUE ? 1 : 0)) {
                throw mismatch(extents);
            }
            return value(spec, member.dataset(), blocks, extents, readAll(member.path(), member.dataset()));
        } catch (RuntimeException e) {
            RuntimeException failure = file.failure("dataset " + member.path(), e);
            if (!verify && failure instanceof DamagedException && member.mayHaveStaleTable()) {
                return decode(member.withoutTable());
            }
            throw failure;
        }
    }

    private BlockTable blocks(VariableDataset member, long[] extents) {
        Hdf5Object object = member.table();
        if (member.info() == null || object == null) {
            return new BlockTable(extents.length, new int[1], new long[extents.length], extents, null);
        }
        Hdf5Dataset table = object.dataset();
        if (table.element().type() != DataType.INT64 || table.extents().length != 2) {
            throw new DamagedException("its block table is not a matrix of int64");
        }
        return member.info().blocks(member.spec(), table.extents()[1], readAll("", table));
    }

    /** Makes a value of all the elements that a dataset has for it. */
    static StoredVariable value(
            VariableSpec<?> spec, Hdf5Dataset dataset, BlockTable blocks, long[] extents, ByteBuffer all) {
        if (blocks.size() == 0) {
            throw mismatch(extents);
        }
        int size = (int) (all.remaining() / Box.ofCount(extents).elementCount());
        List<byte[]> elements = new ArrayList<>();
        for (int writer : blocks.writers()) {
            ByteBuffer element =
                    all.slice(Math.multiplyExact(writer, size), size).order(all.order());
            if (spec.type() == DataType.STRING) {
                elements.add(dataset.string(element));
            } else {
                elements.add(
                        all.order().equals(ByteOrder.LITTLE_ENDIAN)
                                ? ElementArray.decode(DataType.INT8, element)
                                : ElementArray.encode(spec.type(), ElementArray.decode(spec.type(), element)));
            }
        }
        return new StoredVariable(spec, extents, -1, blocks, new StoredVariable.Values(elements));
    }

    private StoredVariable array(VariableDataset member, long[] extents, BlockTable blocks) {
        Hdf5Dataset dataset = member.dataset();
        boolean checked = verify && member.checksums() != -1;
        DataLayout location = checked ? dataset.locate() : dataset.locateOnDemand();
        Checks checks = checked
                ? checks(
                        dataset,
                        location,
                        dataset.file().object(member.checksums()).dataset())
                : ofStep;
        BlockInfo info = Objects.requireNonNullElse(
                member.info(), new BlockInfo(member.spec().kind(), -1, dataset.isCompressed(), false));
        return array(
                member.spec(),
                info,
                blocks,
                extents,
                StoredArray.of(member.path(), dataset, location, checks.covering(dataset)),
                file,
                verify);
    }

    /** Makes an array of its blocks and its stored elements, and fails unless the two fit. */
    static StoredVariable array(
            VariableSpec<?> spec,
            BlockInfo info,
            BlockTable blocks,
            long[] extents,
            StoredArray stored,
            Hdf5File file,
            boolean verify) {
        boolean local = spec.kind() == Kind.LOCAL_ARRAY;
        long[] shape = local ? NONE : extents;
        int joined = info.joinedDimension();

        BlockLayout layout =
                BlockLayout.of(new StoredVariable(spec, shape, joined, blocks, new StoredVariable.Values(List.of())));
        boolean fits = Arrays.equals(BlockInfo.extents(layout), extents);
        for (int block = 0; fits && !local && block < layout.size(); block++) {
            fits = layout.box(block).fitsIn(extents);
        }
        if (!fits) {
            throw mismatch(extents);
        }
        ChunkGrid grid = stored.extents().length == 0 ? new ChunkGrid(extents, extents) : stored.grid();
        // Other programs edit HDF5 files in place, which erases the stamp and leaves the min/max as they were.
        StampedSuperblock stamp = file.stamp();
        BlockTable vouched = stored.checks().hasChecksums() && stamp != null && !stamp.takenOver()
                ? blocks
                : new BlockTable(blocks.ndim(), blocks.writers(), blocks.starts(), blocks.counts(), blocks.minMax());
        return new StoredVariable(
                spec,
                shape,
                joined,
                vouched,
                new StoredVariable.Chunks(
                        local ? null : grid,
                        info.compressed(),
                        stored.checks().hasChecksums() || (verify && stored.bytes() == 0),
                        new Hdf5ChunkLocations(stored, local ? BlockInfo.offsets(layout) : NONE)));
    }

    /** Finds the checksums. Those made for another form of storage, before a tool such as h5repack changed it, check nothing. */
    private Checks checks(Hdf5Dataset dataset, DataLayout location, Hdf5Dataset checksums) {
        long[] extents = checksums.extents();
        ElementType element = dataset.element();
        boolean intact = element.order().equals(ByteOrder.LITTLE_ENDIAN) && element.conversion() == null;
        long[] found = null;
        long foundAt = -1;
        if (location instanceof DataLayout.Chunked chunked && extents.length == 2) {
            long[] rows = ElementArray.decode(DataType.INT64, readAll("", checksums));
            long[] numbers = new long[rows.length / 2];
            found = new long[numbers.length];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = rows[2 * i];
                found[i] = rows[2 * i + 1];
            }
            intact &= Arrays.equals(numbers, chunked.numbers()) && Arrays.equals(chunked.fill(), new byte[1]);
        } else if (location instanceof DataLayout.Contiguous
                && extents.length == 1
                && checksums.locate() instanceof DataLayout.Contiguous place) {
            intact &= extents[0]
                    == Hdf5Checksums.pages(Box.ofCount(dataset.extents()).elementCount() * element.size());
            foundAt = place.offset();
        }
        if (!intact) {
            throw new DamagedException("its storage is not what its checksums were made for");
        }
        return new Checks(found, foundAt, ofStep.nonceAt(), ofStep.nonce());
    }

    private ByteBuffer readAll(String path, Hdf5Dataset dataset) {
        return data.readAll(StoredArray.of(path, dataset, dataset.locate(), Checks.NONE));
    }

    private static DamagedException mismatch(long[] extents) {
        return new DamagedException("its extents " + Arrays.toString(extents) + " contradict its block table");
    }
}
