package org.jadios.storage;

import java.io.IOException;
import java.io.InputStream;

/** Takes the bytes of a long range as they arrive, so that it can use each piece while that is in the processor's cache. */
@FunctionalInterface
public interface RangeConsumer {
    /** Reads the range from a stream. If that fails, this may be called again with another, from the start. */
    void accept(InputStream range) throws IOException;
}
