package org.jadios.hdf5.read;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.core.engine.Wire;
import org.jadios.hdf5.layout.Tiles;
import org.jadios.hdf5.parse.Dataset;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.Location;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to read a dataset's bytes, on any rank and without parsing the file.
 *
 * @param size the bytes per element, as they are delivered
 * @param sums null where reads are not verified; otherwise each stored chunk's sum, or the offset of the pages' sums
 * @param nonceAt the offset of the nonce of the step's mark, or -1
 */
@SuppressWarnings("ArrayRecordComponent")
record StoredArray(
        String path,
        DataType<?, ?> type,
        int size,
        ByteOrder order,
        long[] extents,
        Location location,
        long @Nullable [] sums,
        long nonceAt,
        long nonce) {

    static StoredArray of(String path, Dataset dataset) {
        ElementType element = dataset.element();
        Location location = dataset.locate();
        int size = element.form() == ElementType.Form.CONVERTED ? element.type().size() : element.size();
        ByteOrder order = location instanceof Location.Native ? ByteOrder.LITTLE_ENDIAN : element.order();
        return new StoredArray(path, element.type(), size, order, dataset.extents(), location, null, -1, 0);
    }

    StoredArray inStep(long at, long value) {
        return new StoredArray(path, type, size, order, extents, location, sums, at, value);
    }

    StoredArray withSums(long[] values) {
        return new StoredArray(path, type, size, order, extents, location, values, nonceAt, nonce);
    }

    boolean hasSums() {
        return sums != null;
    }

    long bytes() {
        return Math.multiplyExact(Box.ofCount(extents).elementCount(), size);
    }

    /** Returns the units: chunks, or one for the whole. */
    Tiles tiles() {
        if (location instanceof Location.Chunked chunked) {
            return new Tiles(extents, chunked.tile());
        }
        return new Tiles(
                extents,
                location instanceof Location.Native library
                        ? library.tile()
                        : Arrays.stream(extents)
                                .map(extent -> Math.max(1, extent))
                                .toArray());
    }

    byte[] toBytes() {
        Wire.Out out = new Wire.Out()
                .putString(path)
                .putInt(DataType.all().indexOf(type))
                .putInt(size);
        location.put(out.putBoolean(order.equals(ByteOrder.BIG_ENDIAN)).putLongs(extents));
        out.putBoolean(sums != null);
        if (sums != null) {
            out.putLongs(sums);
        }
        return out.putLong(nonceAt).putLong(nonce).toArray();
    }

    static StoredArray fromBytes(byte[] bytes) {
        Wire.In in = new Wire.In(bytes);
        return new StoredArray(
                in.getString(),
                DataType.all().get(in.getInt()),
                in.getInt(),
                in.getBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                in.getLongs(),
                Location.get(in),
                in.getBoolean() ? in.getLongs() : null,
                in.getLong(),
                in.getLong());
    }
}
