package org.jadios.codec;

import java.nio.ByteBuffer;
import java.util.Map;
import org.jadios.UnsupportedException;
import org.jadios.storage.StoredBytes;

/**
 * Opens the payload of a compressed block. Since ADIOS2 2.8 a payload begins with the operator's number, a version
 * byte of 1, and two zero bytes. Each decoder describes what follows; the {@code null} operator has a u64 byte count
 * and the plain bytes.
 */
public final class Operators {
    private static final int COMMON_HEADER = 4;
    private static final int SIZES = 16;
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(0, "blosc"),
            Map.entry(1, "bzip2"),
            Map.entry(2, "libpressio"),
            Map.entry(3, "mgard"),
            Map.entry(4, "png"),
            Map.entry(5, "sirius"),
            Map.entry(6, "sz"),
            Map.entry(7, "zfp"),
            Map.entry(8, "mgardplus"),
            Map.entry(9, "bigwhoop"),
            Map.entry(10, "mgard_complex"),
            Map.entry(11, "sz3"),
            Map.entry(41, "mdr"),
            Map.entry(42, "prodm"),
            Map.entry(45, "caesar"),
            Map.entry(53, "plugin"),
            Map.entry(127, "null"));

    private Operators() {}

    /** Returns the decoded bytes of a block that ADIOS2 2.8 or later wrote. Reads headers, and decodes nothing yet. */
    public static StoredBytes open(StoredBytes payload, long payloadSize, BlockDescription block) {
        ByteBuffer header = commonHeader(payload, payloadSize);
        String name = name(header);
        Payload whole = new Payload(name, payload, 0, payloadSize);
        return switch (name) {
            case "blosc" -> BloscReader.open(versionOne(whole, header), block);
            case "bzip2" -> Bzip2.open(versionOne(whole, header), block);
            case "zfp" -> Zfp.open(versionOne(whole, header), block);
            case "png" -> Png.open(versionOne(whole, header).from(Png.HEADER), block);
            case "null" -> openNull(versionOne(whole, header), block);
            default -> throw unsupported(name);
        };
    }

    /**
     * Returns the decoded bytes of a BP3 or BP4 block of any release. Before 2.8 a payload had no common header, and
     * the index told the rest. An append leaves the dataset's version as it was, so each block speaks for itself.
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
        if (!rest.hasRemaining() && whole.fetch(0, COMMON_HEADER).getInt() >>> 8 == 1) {
            return open(payload, payloadSize, block);
        }
        return switch (name) {
            case "blosc" -> BloscReader.openOld(whole, block);
            case "bzip2" -> Bzip2.openOld(whole, rest, block);
            case "zfp" -> Zfp.openOld(whole, rest, block);
            case "png" -> Png.open(whole, block);
            case "null" -> throw whole.damaged("it has no header");
            default -> throw unsupported(name);
        };
    }

    /** Returns ADIOS2's name for the operator of a payload from 2.8 or later, whether or not it can be decoded. */
    public static String name(StoredBytes payload, long payloadSize) {
        return name(commonHeader(payload, payloadSize));
    }

    private static String name(ByteBuffer header) {
        int id = header.get(0) & 0xff;
        return NAMES.getOrDefault(id, "number " + id);
    }

    private static ByteBuffer commonHeader(StoredBytes payload, long payloadSize) {
        return new Payload("compressed", payload, 0, payloadSize).fetch(0, COMMON_HEADER);
    }

    private static StoredBytes openNull(Payload payload, BlockDescription block) {
        payload.expect(payload.fetch(COMMON_HEADER, 8).order(block.order()).getLong(), block.plainSize());
        return payload.slice(COMMON_HEADER + 8, block.plainSize()).asPlain(block.plainSize(), block.order());
    }

    private static Payload versionOne(Payload payload, ByteBuffer header) {
        if (header.get(1) != 1) {
            throw new UnsupportedException("The block has version %s of the operator %s, and jadios reads version 1"
                    .formatted(header.get(1) & 0xff, payload.operator()));
        }
        return payload;
    }

    private static UnsupportedException unsupported(String name) {
        return new UnsupportedException("The block is stored through the operator " + name
                + ", which jadios cannot decode. It reads blosc, bzip2, zfp, png and null");
    }
}
