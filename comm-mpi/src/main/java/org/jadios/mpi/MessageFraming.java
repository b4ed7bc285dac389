package org.jadios.mpi;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jadios.transport.Message;
import org.jspecify.annotations.Nullable;

/**
 * Serialises a message into frames and back. Each frame is sent as one MPI message of bounded size, so that MPI's
 * 32-bit counts cannot overflow. The encoding is little-endian.
 *
 * <pre>
 * message = u8 kind, i64 context, i32 tag, i64 number, value      a list of the label and the payload
 * value   = u8 form, i32 length, elements                         those of a list or of strings are values
 * </pre>
 *
 * A frame ends where the next value's head or the next element would not fit. The reader knows the writer's capacities,
 * so lengths of frames are not stored.
 */
final class MessageFraming {
    /** The capacity of a message's first frame. Most messages need no more. */
    static final int FIRST_CAPACITY = 8 << 10;

    /** The capacity of every further frame. */
    static final int LATER_CAPACITY = 1 << 20;

    private static final int HEAD = Byte.BYTES + Integer.BYTES;
    private static final List<Form> FORMS = List.of(Form.values());
    private static final List<Message.Kind> KINDS = List.of(Message.Kind.values());

    private enum Form {
        BYTES(byte[].class, 1),
        SHORTS(short[].class, 2),
        INTS(int[].class, 4),
        LONGS(long[].class, 8),
        FLOATS(float[].class, 4),
        DOUBLES(double[].class, 8),
        /** A string, as UTF-16, which keeps any Java string exactly. */
        TEXT(char[].class, 2),
        STRINGS(String[].class, 0),
        LIST(Object[].class, 0),
        NULL(Void[].class, 0);

        final Class<?> arrayClass;
        final int width;

        Form(Class<?> arrayClass, int width) {
            this.arrayClass = arrayClass;
            this.width = width;
        }
    }

    private MessageFraming() {}

    /** Writes messages. When a frame is full it is exchanged for an empty one. */
    static final class Writer {
        private final UnaryOperator<ByteBuffer> exchange;
        private ByteBuffer frame;

        Writer(ByteBuffer first, UnaryOperator<ByteBuffer> exchange) {
            this.frame = first;
            this.exchange = exchange;
        }

        void write(Message message) {
            frame.put((byte) KINDS.indexOf(message.kind())).putLong(message.context());
            frame.putInt(message.tag()).putLong(message.number());
            value(new @Nullable Object[] {message.label(), message.payload()});
        }

        private void value(@Nullable Object value) {
            Object array = value == null ? new Void[0] : value instanceof String text ? text.toCharArray() : value;
            int code = 0;
            while (FORMS.get(code).arrayClass != array.getClass()) {
                code++;
            }
            Form form = FORMS.get(code);
            int length = Array.getLength(array);
            makeRoom(HEAD);
            frame.put((byte) code).putInt(length);
            if (array instanceof Object[] entries) {
                for (Object entry : entries) {
                    value(entry);
                }
                return;
            }
            int done = 0;
            while (done < length) {
                makeRoom(form.width);
                int count = Math.min(length - done, frame.remaining() / form.width);
                put(form, array, done, count);
                frame.position(frame.position() + count * form.width);
                done += count;
            }
        }

        private void makeRoom(int bytes) {
            if (frame.remaining() < bytes) {
                frame = exchange.apply(frame);
            }
        }

        private void put(Form form, Object array, int from, int count) {
            switch (form) {
                case BYTES -> frame.put(frame.position(), (byte[]) array, from, count);
                case SHORTS -> frame.asShortBuffer().put((short[]) array, from, count);
                case INTS -> frame.asIntBuffer().put((int[]) array, from, count);
                case LONGS -> frame.asLongBuffer().put((long[]) array, from, count);
                case FLOATS -> frame.asFloatBuffer().put((float[]) array, from, count);
                case DOUBLES -> frame.asDoubleBuffer().put((double[]) array, from, count);
                default -> frame.asCharBuffer().put((char[]) array, from, count);
            }
        }
    }

    /** Reads one message straight into its arrays, as its frames come. */
    static final class Reader {
        private final Message head;
        private final Deque<Unfinished> open = new ArrayDeque<>();

        private static final class Unfinished {
            final Form form;
            final Object array;
            final int length;
            int done;

            Unfinished(Form form, int length) {
                this.form = form;
                this.array = Array.newInstance(form.arrayClass.getComponentType(), length);
                this.length = length;
            }

            @Nullable
            Object value() {
                return form == Form.NULL ? null : form == Form.TEXT ? new String((char[]) array) : array;
            }
        }

        /** Begins a message, whose first frame then goes to {@link #read}. */
        Reader(int source, ByteBuffer first) {
            head = new Message(
                    KINDS.get(first.get()), first.getLong(), source, first.getInt(), first.getLong(), "", null);
        }

        /** Takes a frame whose limit is its capacity at the writer, and returns the message if that was its last. */
        @Nullable
        Message read(ByteBuffer frame) {
            while (true) {
                Unfinished top = open.peek();
                if (top != null && top.done == top.length) {
                    open.pop();
                    Unfinished list = open.peek();
                    if (list == null) {
                        Object[] parts = (Object[]) top.array;
                        String label = (String) Objects.requireNonNull(parts[0]);
                        return new Message(
                                head.kind(), head.context(), head.source(), head.tag(), head.number(), label, parts[1]);
                    }
                    Array.set(list.array, list.done++, top.value());
                } else if (top == null || top.form.width == 0) {
                    if (frame.remaining() < HEAD) {
                        return null;
                    }
                    open.push(new Unfinished(FORMS.get(frame.get()), frame.getInt()));
                } else {
                    int count = Math.min(top.length - top.done, frame.remaining() / top.form.width);
                    if (count == 0) {
                        return null;
                    }
                    get(frame, top, count);
                    frame.position(frame.position() + count * top.form.width);
                    top.done += count;
                }
            }
        }

        private static void get(ByteBuffer frame, Unfinished into, int count) {
            switch (into.form) {
                case BYTES -> frame.get(frame.position(), (byte[]) into.array, into.done, count);
                case SHORTS -> frame.asShortBuffer().get((short[]) into.array, into.done, count);
                case INTS -> frame.asIntBuffer().get((int[]) into.array, into.done, count);
                case LONGS -> frame.asLongBuffer().get((long[]) into.array, into.done, count);
                case FLOATS -> frame.asFloatBuffer().get((float[]) into.array, into.done, count);
                case DOUBLES -> frame.asDoubleBuffer().get((double[]) into.array, into.done, count);
                default -> frame.asCharBuffer().get((char[]) into.array, into.done, count);
            }
        }
    }
}
