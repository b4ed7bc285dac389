package org.jadios.bp.codec;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.Workers;
import org.jadios.core.config.Compression;
import org.jadios.core.engine.BlockSource;

/** Writes a block as a payload of ADIOS2's {@code blosc} operator. */
public final class BloscWriter {
    private BloscWriter() {}

    /** Gives the whole payload to {@code out} in order, one call at a time. */
    public static void write(
            BlockSource plain, int elementSize, Compression compression, Workers workers, Consumer<ByteBuffer> out) {
        throw new UnsupportedException("Compressed blocks cannot be written yet");
    }
}
