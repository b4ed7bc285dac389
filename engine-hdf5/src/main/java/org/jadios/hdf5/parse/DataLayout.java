package org.jadios.hdf5.parse;

import java.util.List;
import org.jadios.core.engine.RankMessage;

/**
 * Says where the elements of an HDF5 dataset are stored: contiguously, in chunks, or not at all. Offsets count from the
 * start of the file.
 */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface DataLayout {
    /** The elements lie in row-major order from one offset on. */
    record Contiguous(long offset) implements DataLayout {}

    /** Nothing was stored, so every element is the fill value. */
    record Unwritten(byte[] fill) implements DataLayout {}

    /**
     * The elements lie in chunks. A chunk that is not listed holds the fill value.
     *
     * @param numbers the stored chunks' numbers, rising
     * @param places for each of those its offset, its stored size and the mask of the filters that it skipped
     */
    record Chunked(long[] chunkShape, List<Filter> filters, byte[] fill, long[] numbers, long[] places)
            implements DataLayout {}

    /** Only the native library can find the elements. It is asked for one chunk of this shape at a time. */
    record Native(long[] chunkShape) implements DataLayout {}

    /** Adds this to a message for another rank. */
    default void put(RankMessage.Out out) {
        if (this instanceof Contiguous contiguous) {
            out.putInt(0).putLong(contiguous.offset());
        } else if (this instanceof Unwritten unwritten) {
            out.putInt(1).putBytes(unwritten.fill());
        } else if (this instanceof Chunked chunked) {
            out.putInt(2).putLongs(chunked.chunkShape());
            out.putList(chunked.filters(), filter -> out.putInt(filter.id()).putLongs(filter.parameters()));
            out.putBytes(chunked.fill()).putLongs(chunked.numbers()).putLongs(chunked.places());
        } else {
            out.putInt(3).putLongs(((Native) this).chunkShape());
        }
    }

    /** Takes what {@link #put} added. */
    static DataLayout get(RankMessage.In in) {
        return switch (in.getInt()) {
            case 0 -> new Contiguous(in.getLong());
            case 1 -> new Unwritten(in.getBytes());
            case 2 ->
                new Chunked(
                        in.getLongs(),
                        in.getList(() -> new Filter(in.getInt(), in.getLongs())),
                        in.getBytes(),
                        in.getLongs(),
                        in.getLongs());
            default -> new Native(in.getLongs());
        };
    }
}
