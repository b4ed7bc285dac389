package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.FfsStruct;
import org.jadios.bp.bp5.record.FfsStruct.Field;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.storage.ByteBuilder;

/**
 * Builds the frame of one message, field by field. What a field points to is appended when the field is set, so set such
 * fields in their order, and finish each structure before the next.
 */
public final class OutgoingMessage {
    private final MessageType type;
    private final ByteBuilder out = new ByteBuilder();
    private final int body;
    private final Struct top;
    private int trailing;

    /** Starts a message whose fields are all 0 or null. */
    public OutgoingMessage(MessageType type) {
        this.type = type;
        body = Frames.HEADER + type.bodyOffset();
        type.recordFormat().id().appendTo(out.putLong(0)).zeros(type.bodyOffset() - FormatId.SIZE);
        top = new Struct(type.format().top(), out.zeros(type.format().top().size()));
    }

    /** Returns the type. */
    public MessageType type() {
        return type;
    }

    /** Sets an integer field of the top structure. */
    public OutgoingMessage set(String field, long value) {
        top.set(field, value);
        return this;
    }

    Struct top() {
        return top;
    }

    /** Points a field of the top structure to bytes that the caller sends right after the frame. */
    void endWith(String field, int length) {
        if (length > 0) {
            point(top.at + top.field(field).offset());
            trailing = length;
        }
    }

    /** Returns the frame. */
    public ByteBuffer frame() {
        int size = Math.addExact(out.size(), trailing);
        if (type.bodyOffset() == FfsRecordFrame.BODY) {
            out.setLong(Frames.HEADER + FormatId.SIZE, size - body);
        }
        return out.view().putInt(0, Frames.MESSAGE).putInt(4, size - Frames.HEADER);
    }

    private ByteBuilder point(int pointer) {
        out.setLong(pointer, out.pad(8).size() - body);
        return out;
    }

    /** One structure within the message. */
    final class Struct {
        private final FfsStruct layout;
        private final int at;

        private Struct(FfsStruct layout, int at) {
            this.layout = layout;
            this.at = at;
        }

        private Field field(String name) {
            return Objects.requireNonNull(layout.find(name), name);
        }

        Struct set(String name, long value) {
            Field field = field(name);
            if (field.size() == Long.BYTES) {
                out.setLong(at + field.offset(), value);
            } else {
                out.view().putInt(at + field.offset(), (int) value);
            }
            return this;
        }

        Struct setText(String name, String text) {
            point(at + field(name).offset())
                    .put(text.getBytes(StandardCharsets.UTF_8))
                    .putByte(0);
            return this;
        }

        Struct setBytes(String name, String lengthName, ByteBuffer bytes) {
            point(at + field(name).offset()).put(bytes);
            return set(lengthName, bytes.remaining());
        }

        /** Appends the structure that a field of type {@code *S} points to. */
        Struct addStruct(String name) {
            return addArray(name, 1);
        }

        /** Appends the zeroed structures of a field of type {@code S[N]}, and returns the first. */
        Struct addArray(String name, int count) {
            Field field = field(name);
            return new Struct(partOf(field), point(at + field.offset()).zeros((long) count * field.size()));
        }

        /** Returns the structure that lies the given number of places after this one in its array. */
        Struct sibling(int index) {
            return new Struct(layout, at + index * layout.size());
        }

        /** Appends the structures of a field of type {@code (*S)[N]}, one for each item. */
        <T> void addEach(String name, List<T> items, BiConsumer<Struct, T> fill) {
            Field field = field(name);
            int pointers = point(at + field.offset()).zeros(8L * items.size());
            for (int i = 0; i < items.size(); i++) {
                fill.accept(new Struct(partOf(field), point(pointers + 8 * i).zeros(field.size())), items.get(i));
            }
        }

        private FfsStruct partOf(Field field) {
            return Objects.requireNonNull(ReceivedStruct.partOf(type.format(), field));
        }
    }
}
