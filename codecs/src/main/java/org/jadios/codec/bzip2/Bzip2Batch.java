package org.jadios.codec.bzip2;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jadios.AdiosException;
import org.jadios.codec.Payload;
import org.jadios.codec.SegmentedBytes;

/** Decodes one bzip2 stream with Commons Compress, which is loaded only when this class is first used. */
final class Bzip2Batch {
    private Bzip2Batch() {}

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
}
