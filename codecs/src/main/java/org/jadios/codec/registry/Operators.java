package org.jadios.codec.registry;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jadios.UnsupportedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Opens a compressed block of a BP dataset: reads from its payload which operator wrote it, and hands it to that {@link
 * OperatorCodec}.
 */
public final class Operators {
    /** The u64 plain size and u64 stored size that begin an operator's metadata in a BP3 or BP4 index. */
    private static final int SIZES = 16;

    /** ADIOS2's names for operators that jadios has no codec for. They only serve listings and messages. */
    private static final Map<Integer, String> OTHER_OPERATORS = Map.ofEntries(
            Map.entry(2, "libpressio"),
            Map.entry(3, "mgard"),
            Map.entry(5, "sirius"),
            Map.entry(6, "sz"),
            Map.entry(8, "mgardplus"),
            Map.entry(9, "bigwhoop"),
            Map.entry(10, "mgard_complex"),
            Map.entry(11, "sz3"),
            Map.entry(41, "mdr"),
            Map.entry(42, "prodm"),
            Map.entry(45, "caesar"),
            Map.entry(53, "plugin"));

    private Operators() {}

    /** Returns the decoded bytes of a block that ADIOS2 2.8 or later wrote. Reads headers, and decodes nothing yet. */
    public static StoredBytes open(StoredBytes payload, long payloadSize, BlockDescription block) {
        ByteBuffer header = commonHeader(payload, payloadSize);
        int id = header.get(0) & 0xff;
        int version = header.get(1) & 0xff;
        OperatorCodec codec = Codecs.forOperator(id);
        if (codec == null) {
            throw unsupported(nameOf(null, id));
        }
        if (version != codec.payloadVersion()) {
            throw new UnsupportedException("The block has version %s of the operator %s, and jadios reads version %s"
                    .formatted(version, codec.name(), codec.payloadVersion()));
        }
        return codec.open(new Payload(codec.name(), payload, 0, payloadSize), block);
    }

    /**
     * Returns the decoded bytes of a BP3 or BP4 block of any release. Before ADIOS2 2.8 a payload had no common header,
     * and the index held the operator's metadata. An append leaves the dataset's version number as it was, so the form is
     * detected for each block.
     *
     * @param name the operator, as the index names it
     * @param metadata the index's operator metadata, which begins with the u64 plain and stored sizes
     */
    public static StoredBytes openNamed(
            String name, ByteBuffer metadata, StoredBytes payload, long payloadSize, BlockDescription block) {
        Payload whole = new Payload(name, payload, 0, payloadSize);
        if (metadata.remaining() < SIZES) {
            throw unsupported(name);
        }
        ByteBuffer rest = metadata.slice(metadata.position() + SIZES, metadata.remaining() - SIZES)
                .order(block.order());
        OperatorCodec codec = Codecs.forOperator(name);
        int version = codec == null ? 1 : codec.payloadVersion();
        if (!rest.hasRemaining() && whole.fetch(0, OperatorCodec.COMMON_HEADER).getInt() >>> 8 == version) {
            return open(payload, payloadSize, block);
        }
        if (codec == null) {
            throw unsupported(name);
        }
        return codec.openHeaderless(whole, rest, block);
    }

    /** Returns the name of the operator of a payload from ADIOS2 2.8 or later, whether or not it can be decoded. */
    public static String name(StoredBytes payload, long payloadSize) {
        int id = commonHeader(payload, payloadSize).get(0) & 0xff;
        return nameOf(Codecs.forOperator(id), id);
    }

    private static String nameOf(@Nullable OperatorCodec codec, int id) {
        return codec != null ? codec.name() : OTHER_OPERATORS.getOrDefault(id, "number " + id);
    }

    private static ByteBuffer commonHeader(StoredBytes payload, long payloadSize) {
        return new Payload("compressed", payload, 0, payloadSize).fetch(0, OperatorCodec.COMMON_HEADER);
    }

    private static UnsupportedException unsupported(String name) {
        List<String> names = Codecs.operatorNames();
        return new UnsupportedException(
                "The block is stored through the operator %s, which jadios cannot decode. It reads %s and %s"
                        .formatted(
                                name,
                                String.join(", ", names.subList(0, names.size() - 1)),
                                names.get(names.size() - 1)));
    }
}
