package org.jadios.codec.bzip2;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jadios.AdiosException;
import org.jadios.codec.Payload;
import org.jadios.codec.SegmentedBytes;

/** Decodes one bzip2 stream with Commons Compress, which is loaded only when this class is first used. */
final class Bzip2Stream {
    private Bzip2Stream() {}

    /** Decodes a batch of ADIOS2's operator, of exactly {@code length} plain bytes. */
    static void decode(Payload batch, SegmentedBytes into, long offset, long length) throws IOException {
        try (InputStream in = new BZip2CompressorInputStream(batch.stream())) {
            into.fill(offset, length, in);
            // The library verifies the last CRC only when it reaches the stream's end.
            if (in.read() >= 0) {
                throw batch.damaged("a batch is longer than its " + length + " bytes");
            }
        } catch (AdiosException e) {
            throw e;
        } catch (RuntimeException e) {
            throw batch.damaged(e);
        }
    }

    /** Decodes a chunk of HDF5's filter. */
    static byte[] decode(byte[] chunk, int maxSize) throws DataFormatException {
        try (InputStream in = new BZip2CompressorInputStream(new ByteArrayInputStream(chunk))) {
            byte[] plain = in.readNBytes(maxSize);
            if (in.read() >= 0) {
                throw new DataFormatException("its bzip2 stream is longer than " + maxSize + " bytes");
            }
            return plain;
        } catch (IOException | RuntimeException e) {
            throw new DataFormatException("bzip2 reports: " + e.getMessage());
        }
    }
}
