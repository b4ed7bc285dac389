package org.jadios.hdf5.encode;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.codec.Encoder;
import org.jadios.codec.FilterEncoder;
import org.jadios.codec.registry.Codecs;
import org.jadios.codec.shuffle.Shuffles;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.parse.Filter;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The filters through which jadios passes the chunks of a compressed dataset: perhaps HDF5's byte shuffle, and then one
 * compressor. It encodes the chunks, and the header message that names the filters.
 */
public record ChunkCompression(boolean shuffle, Filter compressor) {
    private static final int SHUFFLE = 2;

    /** Says of a filter that a chunk may skip it. */
    private static final int OPTIONAL = 1;

    /** Only filters with at least this id have a name in the message. */
    private static final int FIRST_NAMED_ID = 256;

    /** Returns what an operation asks for, which {@link #forChunks} must complete. */
    public static ChunkCompression of(Encoder.Hdf5Filter filter) {
        return new ChunkCompression(filter.shuffle(), new Filter(filter.id(), filter.parameters()));
    }

    /**
     * Returns how to encode further chunks of a dataset that has the given filters, or null if they must skip them. A lossy
     * filter is applied only if it is exactly the one that is wanted now.
     *
     * @param wanted the array's operation, complete for the dataset's chunks
     */
    public static @Nullable ChunkCompression continuing(
            List<Filter> filters, int elementSize, @Nullable ChunkCompression wanted) {
        boolean shuffle = filters.size() == 2 && isSame(filters.get(0), shuffleOf(elementSize));
        if (filters.size() != (shuffle ? 2 : 1)) {
            return null;
        }
        Filter stored = filters.get(filters.size() - 1);
        if (!(Codecs.forHdf5Filter(stored.id()) instanceof FilterEncoder codec)) {
            return null;
        }
        if (codec.isLossy()) {
            return wanted != null && wanted.isSameAs(new ChunkCompression(shuffle, stored)) ? wanted : null;
        }
        // The parameters of the lossless filters only tell a writer what to do, so the user's level can apply.
        return new ChunkCompression(
                shuffle, wanted != null && wanted.compressor.id() == stored.id() ? wanted.compressor : stored);
    }

    /** Returns whether other filters are these. */
    public boolean isSameAs(@Nullable ChunkCompression other) {
        return other != null && shuffle == other.shuffle && isSame(compressor, other.compressor);
    }

    /** A file holds 32 bits of each parameter. */
    private static boolean isSame(Filter one, Filter other) {
        boolean same = one.id() == other.id() && one.parameters().length == other.parameters().length;
        for (int i = 0; same && i < one.parameters().length; i++) {
            same = (int) one.parameters()[i] == (int) other.parameters()[i];
        }
        return same;
    }

    private static Filter shuffleOf(int elementSize) {
        return new Filter(SHUFFLE, new long[] {elementSize});
    }

    private FilterEncoder codec() {
        return (FilterEncoder) Objects.requireNonNull(Codecs.forHdf5Filter(compressor.id()));
    }

    /** Returns the chunks that suit the compressor, given the usual ones. */
    public ChunkGrid chunks(ChunkGrid usual, int elementSize) {
        return new ChunkGrid(usual.extents(), codec().chunkShape(usual.extents(), usual.chunkShape(), elementSize));
    }

    /** Returns these filters with their parameters completed for chunks of one shape. */
    public ChunkCompression forChunks(long[] chunkShape) {
        return new ChunkCompression(
                shuffle, new Filter(compressor.id(), codec().parametersFor(compressor.parameters(), chunkShape)));
    }

    /** Returns whether a chunk may read back as other values. */
    public boolean isLossy() {
        return codec().isLossy();
    }

    /** Returns the filters in the order in which they are applied. */
    public List<Filter> filters(int elementSize) {
        List<Filter> filters = new ArrayList<>(2);
        if (shuffle) {
            filters.add(shuffleOf(elementSize));
        }
        filters.add(compressor);
        return filters;
    }

    /** Returns the stored bytes of a chunk, or null if it is to skip all filters. */
    public byte @Nullable [] encode(byte[] plain, int elementSize) {
        byte[] bytes = plain;
        if (shuffle) {
            bytes = new byte[plain.length];
            Shuffles.shuffle(plain, bytes, plain.length, elementSize);
        }
        return codec().encodeChunk(bytes, compressor.parameters());
    }

    /** Returns the filter pipeline message, of version 2 (HDF5 File Format Specification, IV.A.2.l). */
    public HeaderMessage message(int elementSize) {
        List<Filter> filters = filters(elementSize);
        ByteBuilder message = new ByteBuilder().putByte(2).putByte(filters.size());
        for (Filter filter : filters) {
            byte[] name = {};
            message.putShort(filter.id());
            if (filter.id() >= FIRST_NAMED_ID) {
                name = codec().name().concat("\0").getBytes(StandardCharsets.US_ASCII);
                message.putShort(name.length);
            }
            message.putShort(OPTIONAL).putShort(filter.parameters().length).put(name);
            for (long parameter : filter.parameters()) {
                message.putInt((int) parameter);
            }
        }
        return new HeaderMessage(HeaderMessage.FILTERS, message.toArray());
    }

    /** Adds the filters, or that there are none, to a message for another rank. */
    public static void write(RankMessage.Out message, @Nullable ChunkCompression compression) {
        message.putBoolean(compression != null);
        if (compression != null) {
            message.putBoolean(compression.shuffle).putInt(compression.compressor.id());
            message.putLongs(compression.compressor.parameters());
        }
    }

    /** Undoes {@link #write}. */
    public static @Nullable ChunkCompression read(RankMessage.In message) {
        return message.getBoolean()
                ? new ChunkCompression(message.getBoolean(), new Filter(message.getInt(), message.getLongs()))
                : null;
    }
}
