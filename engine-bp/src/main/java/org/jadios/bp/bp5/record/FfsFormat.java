package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The description of a BP5 record's layout in FFS, the serialization library that ADIOS2 uses: a top structure and the
 * substructures that it refers to. {@code mmd.0} is a sequence of such formats, each stored as:
 *
 * <pre>
 * u64 12, u64 length of the padded description, the {@link FormatId}, then the description:
 * offset  size  field
 *      0     2  length without padding, low half, big-endian
 *      2     1  1 if big-endian
 *      3     1  version: 2
 *      4     1  number of substructures
 *      6     2  length, high half, big-endian
 *      8        the top structure and the substructures, then zeros up to a multiple of 8 (since ADIOS2 2.11)
 * </pre>
 */
public record FfsFormat(FfsStruct top, List<FfsStruct> parts, ByteOrder order, int pointerSize) {
    /** The bytes of an entry before its description. */
    public static final int ENTRY_PREFIX = 16 + FormatId.SIZE;

    /** The bytes of a description before its structures. */
    public static final int HEADER = 8;

    /** A format as it is stored. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Entry(FormatId id, byte[] bytes) {}

    /** Returns a format in the byte order and pointer size that jadios writes. */
    public static FfsFormat of(FfsStruct top, Collection<FfsStruct> parts) {
        return new FfsFormat(top, List.copyOf(parts), ByteOrder.LITTLE_ENDIAN, 8);
    }

    /** Returns the length that the description at an index states for itself. */
    public static long lengthAt(ByteBuffer bytes, int at) {
        ByteBuffer header = bytes.slice(at, HEADER);
        return (long) header.getChar(6) << 16 | header.getChar(0);
    }

    /** Decodes a description. */
    public static FfsFormat decode(MetadataBytes stored) {
        long version = stored.unsigned(3, 1);
        if (version == 1) {
            throw new UnsupportedException(
                    stored.source() + " is in the experimental BP5 of ADIOS2 2.8, which only that"
                            + " release reads. Rewrite the dataset with it as BP4");
        }
        ByteOrder order =
                stored.unsigned(HEADER + FfsStruct.ORDER, 1) == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        int pointerSize = (int) stored.unsigned(HEADER + FfsStruct.POINTER_SIZE, 1);
        if (version != 2 || (pointerSize != 4 && pointerSize != 8)) {
            throw stored.damaged(0, "a format has version %s and pointers of %s bytes".formatted(version, pointerSize));
        }
        List<FfsStruct> structures = new ArrayList<>();
        for (long at = HEADER, length; structures.size() <= stored.unsigned(4, 1); at += length) {
            length = FfsStruct.lengthAt(stored, at);
            structures.add(FfsStruct.decode(stored.slice(at, length, order)));
        }
        return new FfsFormat(structures.get(0), structures.subList(1, structures.size()), order, pointerSize);
    }

    /** Returns the substructure of a name, or null. */
    public @Nullable FfsStruct part(String name) {
        for (FfsStruct part : parts) {
            if (part.name().equals(name)) {
                return part;
            }
        }
        return null;
    }

    /** Returns the description's stored form. */
    public byte[] encode() {
        ByteBuilder out = new ByteBuilder();
        out.zeros(HEADER);
        top.appendTo(out);
        for (FfsStruct part : parts) {
            part.appendTo(out);
        }
        byte[] bytes = out.toArray();
        ByteBuffer header = ByteBuffer.wrap(bytes).putShort((short) bytes.length);
        header.put(new byte[] {0, 2, (byte) parts.size(), 0}).putShort((short) (bytes.length >>> 16));
        return bytes;
    }

    /** Returns the whole entry for {@code mmd.0}. */
    public Entry entry() {
        byte[] description = encode();
        FormatId id = FormatId.of(description);
        if (id.length() != description.length) {
            throw new UnsupportedException(
                    "the names and types of one rank's variables take %s bytes, past the limit of 64 MiB"
                            .formatted(description.length));
        }
        long padded = ReservableSpace.align(description.length, 8);
        ByteBuilder out = new ByteBuilder().putLong(FormatId.SIZE).putLong(padded);
        id.appendTo(out).put(description).zeros(padded - description.length);
        return new Entry(id, out.toArray());
    }
}
