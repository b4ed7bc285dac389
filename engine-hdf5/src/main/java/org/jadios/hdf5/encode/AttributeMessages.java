package org.jadios.hdf5.encode;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.storage.ByteBuilder;

/** Encodes attributes, and stores those of one object in its header or, if they are many or large, beside it. */
public final class AttributeMessages {
    /** Readers search a header's attributes one by one, so more than this many get an index. */
    private static final int MAX_IN_HEADER = 256;

    /** Fewer bytes of attributes than this are not worth a part of the header that its versions share. */
    private static final int SHARED_FROM_BYTES = 128;

    private static final int VERSION = 3;
    private static final int UTF8 = 1;

    private AttributeMessages() {}

    /** Encodes an attribute under the given name. */
    public static byte[] encode(String name, Attribute attribute) {
        ElementBytes elements = ElementBytes.of(attribute);
        byte[] datatype = attribute.type() == DataType.CHAR
                ? Datatypes.attributeChar()
                : Datatypes.of(attribute.type(), elements.size());
        return encode(
                name, datatype, attribute.isArray() ? new long[] {attribute.length()} : new long[0], elements.bytes());
    }

    /**
     * Like {@link #encode(String, Attribute)}, but tags ASCII text as that. The HDF5 library does not convert UTF-8 for programs
     * that ask for ASCII, as VTK does. It also needs the names of dimension scales to end with a zero.
     */
    public static byte[] encodeForOtherPrograms(String name, Attribute attribute) {
        ElementBytes elements = ElementBytes.of(attribute);
        byte[] bytes = elements.bytes();
        if (attribute.type() != DataType.STRING
                || IntStream.range(0, bytes.length).anyMatch(i -> bytes[i] < 0)) {
            return encode(name, attribute);
        }
        if (attribute.isArray()) {
            return encode(name, Datatypes.paddedAscii(elements.size()), new long[] {attribute.length()}, bytes);
        }
        return name.equals(NetcdfNames.CLASS) || name.equals(NetcdfNames.NAME)
                ? encode(
                        name,
                        Datatypes.terminatedAscii(bytes.length + 1),
                        new long[0],
                        Arrays.copyOf(bytes, bytes.length + 1))
                : encode(name, Datatypes.paddedAscii(bytes.length), new long[0], bytes);
    }

    /** Returns an encoded attribute of any version under another name. */
    public static byte[] renamed(byte[] message, String name) {
        int version = message[0];
        int nameAt = version == VERSION ? 9 : 8;
        int alignment = version == 1 ? 8 : 1;
        int rest = nameAt
                + (int) ReservableSpace.align(ElementArray.littleEndian(message).getChar(2), alignment);
        byte[] nameBytes = name.getBytes(StandardCharsets.UTF_8);
        ByteBuilder renamed = new ByteBuilder()
                .put(message, 2)
                .putShort(nameBytes.length + 1)
                .put(ByteBuffer.wrap(message, 4, nameAt - 4));
        return renamed.put(nameBytes)
                .putByte(0)
                .pad(alignment)
                .put(ByteBuffer.wrap(message, rest, message.length - rest))
                .toArray();
    }

    /** Encodes an attribute of any datatype (HDF5 File Format Specification, IV.A.2.m). A scalar has no extents. */
    public static byte[] encode(String name, byte[] datatype, long[] extents, byte[] elements) {
        byte[] nameBytes = name.getBytes(StandardCharsets.UTF_8);
        byte[] dataspace = DatasetMessages.dataspace(extents, extents);
        ByteBuilder message = new ByteBuilder().putByte(VERSION).putByte(0);
        message.putShort(nameBytes.length + 1)
                .putShort(datatype.length)
                .putShort(dataspace.length)
                .putByte(UTF8);
        return message.put(nameBytes)
                .putByte(0)
                .put(datatype)
                .put(dataspace)
                .put(elements)
                .toArray();
    }

    /** Returns whether encoded attributes can be messages of a header. Otherwise they need {@link DenseAttributes}. */
    public static boolean fitInHeader(Collection<byte[]> attributes) {
        for (byte[] attribute : attributes) {
            if (attribute.length > HeaderEncoder.MAX_MESSAGE_BYTES) {
                return false;
            }
        }
        return attributes.size() <= MAX_IN_HEADER;
    }

    /** Stores encoded attributes, and returns the messages that their object's header needs for them. */
    public static List<HeaderMessage> store(MetadataBuffer out, Map<String, byte[]> attributes) {
        if (attributes.isEmpty()) {
            return List.of();
        }
        return fitInHeader(attributes.values())
                ? inHeader(attributes.values())
                : List.of(new DenseAttributes(out, attributes, "", List.of()).writeIndex(out, 0));
    }

    /**
     * Stores attributes that {@link #fitInHeader} for a header that is written again and again, so that its versions share
     * them. Returns the messages that each version needs, to which it may add more attributes.
     */
    public static List<HeaderMessage> storeShared(MetadataBuffer out, Collection<byte[]> attributes) {
        List<HeaderMessage> messages = inHeader(attributes);
        long bytes = 0;
        for (byte[] attribute : attributes) {
            bytes += attribute.length;
        }
        return bytes < SHARED_FROM_BYTES
                ? messages
                : List.of(messages.get(0), HeaderEncoder.writeContinuation(out, messages.subList(1, messages.size())));
    }

    private static List<HeaderMessage> inHeader(Collection<byte[]> attributes) {
        List<HeaderMessage> messages = new ArrayList<>(attributes.size() + 1);
        // Without this message the HDF5 library counts no attributes.
        messages.add(info(MetadataBuffer.UNDEFINED, MetadataBuffer.UNDEFINED));
        for (byte[] attribute : attributes) {
            messages.add(new HeaderMessage(HeaderMessage.ATTRIBUTE, attribute));
        }
        return messages;
    }

    /** Returns an attribute info message, with the addresses of a fractal heap and its index. */
    static HeaderMessage info(long heap, long index) {
        return new HeaderMessage(
                HeaderMessage.ATTRIBUTE_INFO,
                new ByteBuilder().putShort(0).putLong(heap).putLong(index).toArray());
    }
}
