package org.jadios.hdf5.parse;

import io.jhdf.Superblock;
import io.jhdf.Superblock.SuperblockV0V1;
import io.jhdf.Superblock.SuperblockV2V3;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 file as one reading of its superblock describes it. Reads the file's objects by their addresses.
 *
 * <p>jhdf decodes the structures, but its {@code HdfFile} is not used: that gives up a whole group for one object,
 * maps the file, trusts stored lengths and logs every open.
 */
public final class Hdf5File {
    private static final int SUPERBLOCK_BYTES = 128;

    /** A read that meets a writer's commit can return a part of each superblock. */
    private static final int SUPERBLOCK_READS = 3;

    /** Where a superblock of version 2 or 3 ends, if addresses have 8 bytes. */
    private static final int NEWER_SUPERBLOCK_END = 48;

    final FilePool pool;
    final Superblock superblock;
    private final StoragePath path;
    private final ByteBuffer start;
    private final long size;
    private final long recordedSize;
    private final long rootAddress;
    private final @Nullable StampedSuperblock stamp;

    /** Reads the superblock. The pool stays the caller's. */
    public Hdf5File(FilePool pool, StoragePath path) {
        this.pool = pool;
        this.path = path;
        long base = SuperblockSearch.find(pool, path);
        if (base < 0) {
            throw new DamagedException(path + " has no HDF5 signature");
        }
        start = ElementArray.littleEndian(new byte[SUPERBLOCK_BYTES]);
        int reads = 0;
        do {
            pool.readUpTo(path, base, start.clear());
            start.flip();
        } while (StampedSuperblock.isStamped(start)
                && StampedSuperblock.decode(start) == null
                && ++reads < SUPERBLOCK_READS);
        stamp = StampedSuperblock.decode(start);
        // Taken after the superblock, so that the file has all that a live writer had committed by then.
        size = pool.size(path);
        superblock = guard(
                "the superblock",
                () -> Superblock.readSuperblock(start.duplicate().order(ByteOrder.LITTLE_ENDIAN)));
        if (superblock.getBaseAddressByte() != base) {
            throw new DamagedException(path + ": the superblock at offset " + base + " gives another base address");
        }
        recordedSize = superblock.getEndOfFileAddress();
        rootAddress = guard("the superblock", this::decodeRootAddress);
    }

    private Hdf5File(Hdf5File stored, CommitRecord commit) {
        pool = stored.pool;
        superblock = stored.superblock;
        path = stored.path;
        start = stored.start;
        size = stored.size;
        stamp = stored.stamp;
        recordedSize = commit.end();
        rootAddress = commit.root();
    }

    private long decodeRootAddress() {
        if (superblock instanceof SuperblockV2V3 recent) {
            return recent.getRootGroupObjectHeaderAddress();
        }
        // The root's symbol table entry follows four addresses, and has the address of the header second.
        int width = superblock.getSizeOfOffsets();
        int at = (superblock.getVersionOfSuperblock() == 0 ? 24 : 28) + 5 * width;
        return AddressSpace.number(
                start.duplicate().order(ByteOrder.LITTLE_ENDIAN).position(at), width);
    }

    /** Returns the file as it was after one of jadios's commits. */
    public Hdf5File after(CommitRecord commit) {
        return new Hdf5File(this, commit);
    }

    /** Returns whether another reading of the file found the same superblock. */
    public boolean hasSameSuperblock(Hdf5File other) {
        return start.equals(other.start);
    }

    /** Returns the superblock if jadios wrote it, or null if another program has written to the file since. */
    public @Nullable StampedSuperblock stamp() {
        return stamp;
    }

    /** Returns whether jadios wrote the superblock, and it differs from its checksum. */
    public boolean hasDamagedStamp() {
        return stamp == null && StampedSuperblock.isStamped(start);
    }

    /** Returns whether a {@link StampedSuperblock} can take the place of the superblock, provided that the root is written anew. */
    public boolean canTakeStamp() {
        if (base() != 0 || superblock.getSizeOfOffsets() != Long.BYTES || superblock.getSizeOfLengths() != Long.BYTES) {
            return false;
        }
        // The newer kind is shorter, so ours overwrites the start of what follows it. That must be the old root.
        return superblock instanceof SuperblockV2V3 recent
                ? recent.getSuperblockExtensionAddress() == -1 && rootAddress == NEWER_SUPERBLOCK_END
                : superblock.getVersionOfSuperblock() == 0 && start.getLong(48) == -1;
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
        return recordedSize;
    }

    /** Returns whether the file is shorter than its superblock says, for which HDF5 itself refuses it. */
    public boolean isTruncated() {
        return size < recordedSize;
    }

    /** Returns the widths of the nodes of symbol tables. */
    public NodeWidths nodeWidths() {
        return superblock instanceof SuperblockV0V1 old
                ? new NodeWidths(old.getGroupLeafNodeK(), old.getGroupInternalNodeK())
                : NodeWidths.DEFAULT;
    }

    /** Returns the address of the root group. */
    public long rootAddress() {
        return rootAddress;
    }

    /** Reads the root group. */
    public Hdf5Object root() {
        return object(rootAddress);
    }

    /** Reads the root group without verifying the checksum of its header, for salvage. */
    public Hdf5Object unverifiedRoot() {
        return parse(
                "the root group",
                space -> new Hdf5Object(this, ObjectHeader.read(space, rootAddress, ObjectHeader::ignoringChecksum)));
    }

    /** Reads a node of a version 1 B-tree whose keys have the given length. */
    public TreeNode treeNode(long address, int keyBytes) {
        return parse("the index at address " + address, space -> TreeNode.read(space, address, keyBytes));
    }

    /** Reads until the buffer is full or the file ends, and returns the bytes that were read. */
    public ByteBuffer readUpTo(long offset, ByteBuffer into) {
        pool.readUpTo(path, offset, into);
        return into.flip();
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
