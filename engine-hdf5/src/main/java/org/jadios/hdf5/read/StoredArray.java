package org.jadios.hdf5.read;

import java.nio.ByteOrder;
import java.util.List;
import org.jadios.Box;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jspecify.annotations.Nullable;

/**
 * Describes how a dataset's elements are stored, completely enough that any rank can read them without parsing the
 * file.
 *
 * @param route the {@link org.jadios.hdf5.parse.Hdf5File#route} to the file that holds it
 * @param size the stored bytes per element
 * @param conversion null unless the elements are widened as they are read
 * @param filters the filters' names
 */
@SuppressWarnings("ArrayRecordComponent")
record StoredArray(
        String path,
        List<String> route,
        int size,
        ByteOrder order,
        @Nullable NumberWidening conversion,
        long[] extents,
        List<String> filters,
        DataLayout location,
        Checks checks) {
    /**
     * What a read compares the file with, to notice damage or an overwrite.
     *
     * @param checksums those of the stored chunks or of the pages, or null
     * @param checksumsAt the offset of the pages' checksums if they are read from the file as needed, otherwise -1
     * @param nonceAt the offset of the nonce of the step, or -1
     * @param header the address of the header of a dataset that no nonce covers, or -1
     * @param storageDigest that dataset's {@link Hdf5Dataset#storageDigest}
     */
    record Checks(
            long @Nullable [] checksums, long checksumsAt, long nonceAt, long nonce, long header, int storageDigest) {
        static final Checks NONE = new Checks(null, -1, -1, 0);

        Checks(long @Nullable [] checksums, long checksumsAt, long nonceAt, long nonce) {
            this(checksums, checksumsAt, nonceAt, nonce, -1, 0);
        }

        /** Returns these checks and, unless the nonce covers a dataset, that of its header. */
        Checks covering(Hdf5Dataset dataset) {
            return (nonceAt != -1 && dataset.file().route().isEmpty()) || dataset.isUnallocated()
                    ? this
                    : new Checks(checksums, checksumsAt, nonceAt, nonce, dataset.address(), dataset.storageDigest());
        }

        boolean hasChecksums() {
            return checksums != null || checksumsAt != -1;
        }
    }

    static StoredArray of(String path, Hdf5Dataset dataset, DataLayout location, Checks checks) {
        return of(path, dataset, dataset.extents(), location, checks);
    }

    /** Describes a part of a dataset, which has extents and a location of its own. */
    static StoredArray of(String path, Hdf5Dataset dataset, long[] extents, DataLayout location, Checks checks) {
        ElementType element = dataset.element();
        return new StoredArray(
                path,
                dataset.file().route(),
                element.size(),
                element.order(),
                element.conversion(),
                extents,
                dataset.filterNames(),
                location,
                checks);
    }

    /** Returns the bytes per element as they are delivered. */
    int deliveredSize() {
        return conversion == null ? size : conversion.widenedSize();
    }

    /** Returns the byte order of the elements as they are delivered. */
    ByteOrder deliveredOrder() {
        return conversion == null ? order : ByteOrder.LITTLE_ENDIAN;
    }

    boolean isChunked() {
        return location instanceof DataLayout.Chunked
                || (location instanceof DataLayout.OnDemand later && !later.isVirtual());
    }

    long elements() {
        return Box.ofCount(extents).elementCount();
    }

    /** Returns the stored bytes, before any filter. */
    long bytes() {
        return Math.multiplyExact(elements(), size);
    }

    /** Returns the grid of chunks. A contiguous dataset is one chunk. */
    ChunkGrid grid() {
        if (location instanceof DataLayout.Chunked chunked) {
            return new ChunkGrid(extents, chunked.chunkShape());
        }
        if (location instanceof DataLayout.OnDemand later) {
            return new ChunkGrid(extents, later.chunkShape());
        }
        long[] whole = extents.clone();
        for (int d = 0; d < whole.length; d++) {
            whole[d] = Math.max(1, whole[d]);
        }
        return new ChunkGrid(extents, whole);
    }

    void writeTo(RankMessage.Out out) {
        out.putString(path).putList(route, out::putString).putInt(size).putBoolean(order.equals(ByteOrder.BIG_ENDIAN));
        out.putBoolean(conversion != null);
        if (conversion != null) {
            conversion.put(out);
        }
        location.put(out.putLongs(extents).putList(filters, out::putString));
        out.putBoolean(checks.checksums != null);
        if (checks.checksums != null) {
            out.putLongs(checks.checksums);
        }
        out.putLong(checks.checksumsAt).putLong(checks.nonceAt).putLong(checks.nonce);
        out.putLong(checks.header).putInt(checks.storageDigest);
    }

    static StoredArray readFrom(RankMessage.In in) {
        return new StoredArray(
                in.getString(),
                in.getList(in::getString),
                in.getInt(),
                in.getBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                in.getBoolean() ? NumberWidening.get(in) : null,
                in.getLongs(),
                in.getList(in::getString),
                DataLayout.get(in),
                new Checks(
                        in.getBoolean() ? in.getLongs() : null,
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        in.getInt()));
    }
}
