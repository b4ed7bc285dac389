package org.jadios.codec.sz3;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import org.jadios.UnsupportedException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.compressor.Workspace;
import org.jadios.storage.MemoryBudget;

/**
 * Reads HDF5's filter for the lossy compressor SZ3, in the form of release 3.1, which hdf5plugin writes. SZ3 predicts each
 * element from those before it, and stores the difference in steps of twice the error bound. The filter's second parameter
 * is the type, 0 for float and 1 for double. A chunk of fewer than 20 elements is stored as it is. Any other is:
 *
 * <pre>
 * size  field
 *    8  the size of the body
 *       the body, as a zstd frame: see {@link Sz3Interpolation} and {@link Sz3Lorenzo}
 *    1  R, the number of dimensions
 *   8R  the extents, the slowest first
 *    8  the number of elements
 *    1  the algorithm: 0 Lorenzo or regression, 2 interpolation
 *   17  how the error bound was given
 *    4  whether each of these predictors was allowed: Lorenzo of first and second order, regression of both
 *   24  further settings, which the body repeats as far as they matter
 *    1  whether threads compressed parts on their own
 *    4  the size of these settings, from R on
 * </pre>
 */
public final class Sz3Codec implements FilterCodec {
    /** The number that The HDF Group registered. */
    public static final int FILTER = 32024;

    private static final int FEWEST_COMPRESSED = 20;
    private static final int FIXED_SETTINGS = 56;
    private static final int MOST_DIMENSIONS = 4;
    private static final int LORENZO = 0;
    private static final int INTERPOLATION = 2;

    /** The magic number with which a chunk begins from release 3.2 on. */
    private static final int LATER_FORM = 0xf342f310;

    @Override
    public String name() {
        return "sz3";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        ByteBuffer chunk = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        if (stored.length >= Integer.BYTES && chunk.getInt(0) == LATER_FORM) {
            throw unsupported("the form of release 3.2 or later");
        }
        if (parameters.length < 2 || (parameters[1] != 0 && parameters[1] != 1)) {
            throw unsupported("elements other than float and double");
        }
        int width = parameters[1] == 0 ? Float.BYTES : Double.BYTES;
        if (stored.length == maxSize && maxSize < FEWEST_COMPRESSED * width) {
            return stored;
        }
        int end = stored.length - Integer.BYTES;
        int settings = end < 0 ? -1 : end - chunk.getInt(end);
        int ndim = settings < Long.BYTES || settings >= end ? 0 : chunk.get(settings);
        if (ndim < 1 || ndim > MOST_DIMENSIONS || end - settings != FIXED_SETTINGS + Long.BYTES * ndim) {
            throw new DataFormatException("it does not end with the settings of SZ3 3.1");
        }
        if (stored[end - 1] != 0) {
            throw unsupported("parts that several threads compressed");
        }
        Sz3Field field = new Sz3Field(extents(chunk.position(settings + 1), ndim, maxSize / width), width);
        int algorithm = chunk.get(chunk.position() + Long.BYTES);
        int predictors = chunk.position() + Long.BYTES + 18;
        ByteBuffer body = body(stored, chunk.getLong(0), settings);
        try {
            if (algorithm == INTERPOLATION) {
                new Sz3Interpolation(field, body).decode();
            } else if (algorithm == LORENZO
                    && stored[predictors + 3] == 0
                    && (ndim == 3 || stored[predictors + 2] == 0)) {
                new Sz3Lorenzo(field, body, stored[predictors] != 0, stored[predictors + 1] != 0).decode();
            } else {
                throw unsupported(algorithm == LORENZO ? "regression" : "algorithm number " + algorithm);
            }
        } catch (BufferUnderflowException e) {
            throw new DataFormatException("its SZ3 data ends early");
        }
        return field.toBytes();
    }

    private static int[] extents(ByteBuffer from, int ndim, int mostElements) throws DataFormatException {
        int[] extents = new int[ndim];
        long room = mostElements;
        for (int d = 0; d < ndim; d++) {
            long extent = from.getLong();
            require(extent >= 1 && extent <= room);
            extents[d] = (int) extent;
            room /= extent;
        }
        return extents;
    }

    private static ByteBuffer body(byte[] stored, long size, int end) throws DataFormatException {
        require(size > 0);
        byte[] body = MemoryBudget.newBytes(size, "The body of an SZ3 chunk");
        try (Workspace work = Workspace.take()) {
            require(work.zstd().decompress(stored, Long.BYTES, end - Long.BYTES, body, 0, body.length) == size);
        }
        return ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void require(boolean possible) throws DataFormatException {
        if (!possible) {
            throw new DataFormatException("its SZ3 data has an impossible size or code");
        }
    }

    static UnsupportedException unsupported(String feature) {
        return new UnsupportedException("The SZ3 chunk has " + feature + ", which jadios cannot decode");
    }
}
