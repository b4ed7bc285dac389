package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 file as one reading of its superblock describes it. Reads the file's objects by their addresses.
 */
public final class Hdf5File {
    /** A read that meets a writer's commit can return a part of each superblock. */
    private static final int SUPERBLOCK_READS = 3;

    /** Where a superblock of version 2 or 3 ends, if addresses have 8 bytes. */
    private static final int NEWER_SUPERBLOCK_END = 48;

    final FilePool pool;
    final Superblock superblock;
    private final StoragePath path;
    private final ByteBuffer start;
    private final long base;
    private final long size;
    private final long recordedSize;
    private final long rootAddress;
    private final @Nullable StampedSuperblock stamp;
    private @Nullable Hdf5Heap heap;
    private volatile @Nullable Boolean hasSteps;
    private final @Nullable Settings settings;
    private final List<String> route;
    private volatile long longestSize;
    private @Nullable LinkedFiles linkedFiles;

    /** Reads the superblock. The pool stays the caller's. */
    public Hdf5File(FilePool pool, StoragePath path) {
        this(pool, path, null);
    }

    /** Likewise, with the settings of a reader, which say where the files that this one names may lie. */
    public Hdf5File(FilePool pool, StoragePath path, @Nullable Settings settings) {
        this(pool, path, settings, List.of());
    }

    /** Opens a file that another one names. */
    Hdf5File(Hdf5File from, String name, StoragePath path) {
        this(from.pool, path, from.settings, append(from.route, name));
        linkedFiles = from.linkedFiles();
        if (isTruncated()) {
            throw new DamagedException("%s is truncated: it has %s of %s bytes".formatted(path, size, recordedSize));
        }
    }

    private static List<String> append(List<String> route, String name) {
        List<String> longer = new ArrayList<>(route);
        longer.add(name);
        return List.copyOf(longer);
    }

    private Hdf5File(FilePool pool, StoragePath path, @Nullable Settings settings, List<String> route) {
        this.pool = pool;
        this.path = path;
        this.settings = settings;
        this.route = route;
        base = SuperblockSearch.find(pool, path);
        if (base < 0) {
            throw new DamagedException(path + " has no HDF5 signature");
        }
        start = ElementArray.littleEndian(new byte[Superblock.MOST_BYTES]);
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
        longestSize = size;
        try {
            superblock = Superblock.decode(start);
            recordedSize = base + superblock.length();
            rootAddress = superblock.root();
            checkIsOneFile();
        } catch (RuntimeException e) {
            throw failure("the superblock", e);
        }
    }

    private void checkIsOneFile() {
        String driver = superblock.extension() == -1
                ? ""
                : new SuperblockExtension(new AddressSpace(this), superblock.extension()).driver();
        long block = superblock.driverBlock();
        if (block > 0 && holds(base + block, 2 * Long.BYTES)) {
            driver = AddressSpace.text(new AddressSpace(this).map(block + Long.BYTES, Long.BYTES));
        }
        // A family of one member is a whole file.
        if (driver.equals("NCSAmult") || (driver.equals("NCSAfami") && isTruncated())) {
            throw new UnsupportedException("HDF5's family, multi or split driver has spread it over several files");
        }
    }

    private Hdf5File(Hdf5File stored, CommitRecord commit) {
        pool = stored.pool;
        superblock = stored.superblock;
        path = stored.path;
        start = stored.start;
        settings = stored.settings;
        route = stored.route;
        base = stored.base;
        size = stored.size;
        longestSize = stored.longestSize;
        stamp = stored.stamp;
        recordedSize = commit.end();
        rootAddress = commit.root();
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
        if (base() != 0 || superblock.addressBytes() != Long.BYTES || superblock.lengthBytes() != Long.BYTES) {
            return false;
        }
        // The newer kind is shorter, so ours overwrites the start of what follows it. That must be the old root.
        return superblock.version() >= 2
                ? superblock.extension() == -1 && rootAddress == NEWER_SUPERBLOCK_END
                : superblock.version() == 0 && superblock.driverBlock() == -1;
    }

    /** Returns what finds the strings, sequences and objects that elements refer to. */
    public synchronized Hdf5Heap heap() {
        if (heap == null) {
            heap = new Hdf5Heap(this);
        }
        return heap;
    }

    /** Returns whether the root leads to steps of ADIOS2 or jadios, whose habits then apply to the attributes. */
    boolean hasSteps() {
        Boolean known = hasSteps;
        if (known == null) {
            Set<String> links = root().links().keySet();
            known = links.contains(Hdf5Names.step(0)) || links.contains(JournalEntry.GROUP);
            hasSteps = known;
        }
        return known;
    }

    /** Returns the file's path. */
    public StoragePath path() {
        return path;
    }

    /** Returns the names by which one file after another led here from the one that the user opened. Empty for that one. */
    public List<String> route() {
        return route;
    }

    /** Returns the way to the other files that this one names. */
    public synchronized LinkedFiles linkedFiles() {
        if (linkedFiles == null) {
            linkedFiles = new LinkedFiles(this, settings);
        }
        return linkedFiles;
    }

    /** Returns the offset of the superblock, from which all addresses count. */
    public long base() {
        return base;
    }

    /** Returns the file's length when it was opened. */
    public long size() {
        return size;
    }

    /** Returns the greatest length that the file was seen to have. */
    long longestSize() {
        return longestSize;
    }

    /** Returns whether the file has a range of bytes, which a writer may have added since it was opened. */
    boolean holds(long offset, long length) {
        if (offset < 0 || length < 0) {
            return false;
        } else if (length > longestSize - offset) {
            longestSize = Math.max(size, pool.size(path));
        }
        return length <= longestSize - offset;
    }

    /** Returns the length that the superblock records. */
    public long recordedSize() {
        return recordedSize;
    }

    /** Returns whether the file is shorter than its superblock says, for which HDF5 itself refuses it. */
    public boolean isTruncated() {
        // A SWMR writer records space before it writes there.
        return size < recordedSize && !superblock.swmr();
    }

    /** Returns the widths of the nodes of symbol tables. */
    public NodeWidths nodeWidths() {
        return superblock.widths();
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
        return parse("the root group", space -> new Hdf5Object(this, ObjectHeader.readUnverified(space, rootAddress)));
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
        try {
            return new Hdf5Object(this, ObjectHeader.read(new AddressSpace(this), address));
        } catch (RuntimeException e) {
            throw failure("the object at address " + address, e);
        }
    }

    <T> T parse(String what, Function<AddressSpace, T> parser) {
        return guard(what, () -> parser.apply(new AddressSpace(this)));
    }

    /** Runs a decoder of stored bytes, any failure of which means that they are damaged. */
    public <T> T guard(String what, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (RuntimeException | StackOverflowError e) {
            throw failure(what, e);
        }
    }

    /** Returns what to throw when decoding something has failed: damage, unless the failure says otherwise. */
    public RuntimeException failure(String what, Throwable failure) {
        Throwable cause = failure;
        while (!(cause instanceof AdiosException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String context = what + " in " + path;
        if (cause instanceof AdiosException ours && !(ours instanceof UsageException)) {
            return Failures.within(context, ours);
        }
        return new DamagedException(
                context + " is damaged: " + Objects.requireNonNullElse(cause.getMessage(), cause.toString()), failure);
    }
}
