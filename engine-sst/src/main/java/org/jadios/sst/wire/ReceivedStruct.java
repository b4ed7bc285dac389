package org.jadios.sst.wire;

import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FfsStruct;
import org.jadios.bp.bp5.record.FfsStruct.Field;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a received message, or of a structure within it, by the layout that its sender described. Every
 * pointer and length is checked, and a bad one is a {@link DamagedException}.
 */
public final class ReceivedStruct {
    private final FfsFormat format;
    private final MetadataBytes body;
    private final FfsStruct layout;
    private final long at;

    ReceivedStruct(FfsFormat format, MetadataBytes body, FfsStruct layout, long at) {
        this.format = format;
        this.body = body;
        this.layout = layout;
        this.at = at;
    }

    /** Returns the structure that a field's type names, or null if the format has none. */
    static @Nullable FfsStruct partOf(FfsFormat format, Field field) {
        String base = field.base();
        if (base.startsWith("(*") && base.endsWith(")")) {
            return format.part(base.substring(2, base.length() - 1));
        }
        return format.part(base.startsWith("*") ? base.substring(1) : base);
    }

    private Field field(String name) {
        Field field = layout.find(name);
        if (field == null) {
            throw damaged("it has no field " + name);
        }
        return field;
    }

    /** Returns the failure for a message that breaks the protocol. */
    public DamagedException damaged(String what) {
        return new DamagedException(
                body.source() + " sent a bad " + format.top().name() + ": " + what);
    }

    /** Returns an integer field, with its sign. */
    public long integer(String name) {
        Field field = field(name);
        long value = body.unsigned(at + field.offset(), field.size());
        return field.size() == Integer.BYTES ? (int) value : value;
    }

    /** Returns the number of items of an array, which is at least 1 and no more than the message has room for. */
    int count(String name) {
        long count = integer(name);
        if (count < 1 || count > body.size() / 8) {
            throw damaged(name + " is " + count);
        }
        return (int) count;
    }

    int size() {
        return body.size();
    }

    long pointer(String name) {
        return body.unsigned(at + field(name).offset(), 8);
    }

    /** Returns a string field, which is empty if it is null. */
    public String text(String name) {
        long pointer = pointer(name);
        return pointer == 0 ? "" : body.string(pointer);
    }

    MetadataBytes bytes(String name, String lengthName) {
        long length = integer(lengthName);
        return body.slice(length == 0 ? 0 : required(pointer(name), name), length, ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the structure that a field of type {@code *S} points to. */
    ReceivedStruct struct(String name) {
        return element(name, 0);
    }

    /** Returns an item of a field of type {@code S[N]}. */
    ReceivedStruct element(String name, int index) {
        return part(
                name, required(pointer(name), name) + (long) index * field(name).size());
    }

    /** Returns an item of a field of type {@code (*S)[N]}. */
    ReceivedStruct pointee(String name, int index) {
        return part(name, required(body.unsigned(required(pointer(name), name) + 8L * index, 8), name));
    }

    private ReceivedStruct part(String name, long start) {
        FfsStruct part = partOf(format, field(name));
        if (part == null) {
            throw damaged("the structure of " + name + " is not described");
        }
        return new ReceivedStruct(format, body, part, start);
    }

    private long required(long pointer, String name) {
        if (pointer <= 0 || pointer > body.size()) {
            throw damaged(name + " points outside the message");
        }
        return pointer;
    }
}
