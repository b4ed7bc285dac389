package org.jadios.codec;

import java.util.List;

/**
 * A compression method that the engines can use. One from another jar registers itself by naming its class in {@code
 * META-INF/services/org.jadios.codec.Codec}, and implements one sub-interface for each thing that it can do:
 *
 * <ul>
 * <li>{@link OperatorCodec} decodes blocks of BP datasets,
 * <li>{@link FilterCodec} decodes chunks of HDF5 files, and {@link FilterEncoder} also encodes them,
 * <li>{@link EncodingCodec} compresses the arrays that a user names in an operation.
 * </ul>
 *
 * <p>One instance serves all threads. All registered codecs are created when the first is needed, so a
 * constructor loads no library.
 */
public interface Codec {
    /** Returns the name in lower case, as listings and messages show it and as users type it in an operation. */
    String name();

    /** Returns further lower-case names that choose this codec in an operation. */
    default List<String> aliases() {
        return List.of();
    }
}
