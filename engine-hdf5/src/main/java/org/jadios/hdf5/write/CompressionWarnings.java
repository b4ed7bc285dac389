package org.jadios.hdf5.write;

import org.jadios.core.engine.Advice;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.encode.StoredChunk;

/** Tells the user of one writer, on rank 0, where arrays are not compressed as asked. Each warning is given once. */
final class CompressionWarnings {
    private final String file;
    private final Advice advice;

    CompressionWarnings(String file, Advice advice) {
        this.file = file;
        this.advice = advice;
    }

    /** Checks how an array is going to be stored. */
    void planned(GatheredVariable array, ArrayStorage storage) {
        ChunkCompression wanted = array.compression();
        ChunkCompression used = storage.compression();
        if (wanted == null) {
            return;
        }
        if (used == null || used.compressor().id() != wanted.compressor().id()) {
            advice.give(
                    file,
                    ": the dataset of '" + array.name()
                            + "' was begun with other filters than its operation asks for."
                            + " New steps are stored without loss, "
                            + (used == null ? "uncompressed" : "through those filters"));
        } else if (!array.replacedCodec().isEmpty()) {
            advice.give(file, " is compressed with deflate in place of " + array.replacedCodec());
        }
    }

    /** Checks the chunks that an array has been stored in. */
    void written(WrittenArray array) {
        ChunkCompression compression = array.plan().compression;
        if (compression == null || !compression.isLossy()) {
            return;
        }
        for (StoredChunk chunk : array.chunks()) {
            if (chunk.skippedFilters() != 0) {
                advice.give(
                        file,
                        ": chunks of '" + array.plan().name() + "' are stored exactly, because they have holes, or"
                                + " values such as NaN for which its lossy filter cannot keep the error bound");
                return;
            }
        }
    }
}
