package org.jadios.hdf5.parse;

import io.jhdf.Superblock;
import io.jhdf.Superblock.SuperblockV0V1;
import io.jhdf.Superblock.SuperblockV2V3;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * An HDF5 file as one reading of its superblock describes it. Reads the file's objects by their addresses.
 *
 * <p>jhdf decodes the structures, but its {@code HdfFile} is not used: that gives up a whole group for one object,
 * maps the file, trusts stored lengths and logs every open.
 */
public final class Hdf5File {
    private static final int SUPERBLOCK_BYTES = 128;

    final FilePool pool;
    final Superblock superblock;
    private final StoragePath path;
    private final long size;

    /** Reads the superblock. The pool stays the caller's. */
    public Hdf5File(FilePool pool, StoragePath path) {
        this.pool = pool;
        this.path = path;
        long base = SuperblockSearch.find(pool, path);
        if (base < 0) {
            throw new DamagedException(path + " has no HDF5 signature");
        }
        ByteBuffer bytes = ElementArray.littleEndian(new byte[SUPERBLOCK_BYTES]);
        pool.readUpTo(path, base, bytes);
        size = pool.size(path);
        superblock = guard("the superblock", () -> Superblock.readSuperblock(bytes.flip()));
        if (superblock.getBaseAddressByte() != base) {
            throw new DamagedException(path + ": the superblock at offset " + base + " gives another base address");
        }
    }

    /** Returns the file's path. */
    public StoragePath path() {
        return path;
    }

    /** Returns the offset of the superblock, from which all addresses count. */
    public long base() {
        return superblock.getBaseAddressByte();
    }

    /** Returns the file's length when it was opened. */
    public long size() {
        return size;
    }

    /** Returns the length that the superblock records. */
    public long recordedSize() {
        return superblock.getEndOfFileAddress();
    }

    /** Returns whether jadios created the file. */
    public boolean hasWideRoot() {
        return superblock instanceof SuperblockV0V1 old && old.getGroupLeafNodeK() == Hdf5Names.ROOT_LEAF_K;
    }

    /** Reads the root group. */
    public Hdf5Object root() {
        return object(rootAddress());
    }

    /** Reads the root group without verifying the checksum of its header, for salvage. */
    public Hdf5Object unverifiedRoot() {
        return parse(
                "the root group",
                space -> new Hdf5Object(this, ObjectHeader.read(space, rootAddress(), ObjectHeader::ignoringChecksum)));
    }

    private long rootAddress() {
        if (superblock instanceof SuperblockV2V3 recent) {
            return recent.getRootGroupObjectHeaderAddress();
        }
        // The root's symbol table entry follows four addresses, and has the address of the header second.
        int width = superblock.getSizeOfOffsets();
        long at = (superblock.getVersionOfSuperblock() == 0 ? 24 : 28) + 5L * width;
        return parse("the superblock", space -> space.address(space.readBufferFromAddress(at, width)));
    }

    /** Reads the header of the object at an address. */
    public Hdf5Object object(long address) {
        return parse(
                "the object at address " + address, space -> new Hdf5Object(this, ObjectHeader.read(space, address)));
    }

    <T> T parse(String what, Function<AddressSpace, T> parser) {
        return guard(what, () -> parser.apply(new AddressSpace(this)));
    }

    /** Runs a decoder of stored bytes, any failure of which means that they are damaged. */
    public <T> T guard(String what, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (RuntimeException | StackOverflowError e) {
            Throwable cause = e;
            while (!(cause instanceof AdiosException) && cause.getCause() != null) {
                cause = cause.getCause();
            }
            String context = "%s in %s".formatted(what, path);
            if (cause instanceof AdiosException ours && !(ours instanceof UsageException)) {
                throw Failures.within(context, ours);
            }
            throw new DamagedException(
                    context + " is damaged: " + Objects.requireNonNullElse(cause.getMessage(), cause.toString()), e);
        }
    }
}
