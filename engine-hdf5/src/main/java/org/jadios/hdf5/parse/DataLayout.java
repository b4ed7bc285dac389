package org.jadios.hdf5.parse;

import java.util.List;
import org.jadios.core.engine.RankMessage;

/**
 * Says where the elements of an HDF5 dataset are stored: contiguously, in chunks, elsewhere or not at all. Offsets count
 * from the start of the file.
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

    /** The elements lie in row-major order in ranges of other files. */
    record External(List<ExternalSegment> segments) implements DataLayout {}

    /**
     * The elements are looked up when they are read, starting from the dataset's header: in an index of chunks that is too large
     * to read whole, or in the sources of a virtual dataset. Two of these are equal only if they are the same object.
     */
    final class OnDemand implements DataLayout {
        private final long header;
        private final long[] chunkShape;
        private final boolean virtual;

        OnDemand(long header, long[] chunkShape, boolean virtual) {
            this.header = header;
            this.chunkShape = chunkShape;
            this.virtual = virtual;
        }

        /** Returns the address of the dataset's header. */
        public long header() {
            return header;
        }

        /** Returns the shape of the stored chunks, or of the parts in which a virtual dataset is read. */
        public long[] chunkShape() {
            return chunkShape;
        }

        /** Returns whether the dataset is virtual. */
        public boolean isVirtual() {
            return virtual;
        }
    }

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
        } else if (this instanceof External external) {
            out.putInt(3);
            out.putList(
                    external.segments(),
                    part -> out.putString(part.file()).putLong(part.offset()).putLong(part.length()));
        } else if (this instanceof OnDemand later) {
            out.putInt(4).putLong(later.header).putLongs(later.chunkShape).putBoolean(later.virtual);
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
            case 3 -> new External(in.getList(() -> new ExternalSegment(in.getString(), in.getLong(), in.getLong())));
            default -> new OnDemand(in.getLong(), in.getLongs(), in.getBoolean());
        };
    }
}
