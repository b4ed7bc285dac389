package org.jadios.codec.sz3;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/**
 * Corrects predictions by the differences that end the body of an SZ3 chunk:
 *
 * <pre>
 * size  field
 *    1  not needed
 *    8  the error bound
 *    4  the code of no difference
 *    8  the number of elements that are stored exactly, and then those
 *       a {@linkplain Sz3Huffman code} for each element, which is 0 for the next exact one
 * </pre>
 */
final class Sz3Residuals {
    private final Sz3Field field;
    private final double errorBound;
    private final int radius;
    private final ByteBuffer exact;
    private final Sz3Huffman codes;

    Sz3Residuals(Sz3Field field, ByteBuffer body) throws DataFormatException {
        this.field = field;
        body.get();
        errorBound = body.getDouble();
        radius = body.getInt();
        exact = Sz3Huffman.take(body, body.getLong() * field.width);
        codes = new Sz3Huffman(body);
    }

    /** Sets the next element, which was written with the given share of the error bound. */
    void recover(int index, double prediction, double share) throws DataFormatException {
        int code = codes.next();
        if (code == 0) {
            field.setFrom(index, exact);
        } else {
            field.set(index, prediction + 2 * (code - radius) * (errorBound * share));
        }
    }
}
