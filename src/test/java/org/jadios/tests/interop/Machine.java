package org.jadios.tests.interop;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a computer of some byte order and word size lays out BP5's structures. It shares no code with the engine. */
final class Machine {
    final ByteOrder order;

    /** The bytes of a pointer and of a {@code size_t}. */
    final int word;

    Machine(ByteOrder order, int word) {
        this.order = order;
        this.word = word;
    }

    byte bigEndian() {
        return (byte) (order.equals(ByteOrder.BIG_ENDIAN) ? 1 : 0);
    }

    ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(order);
    }

    /** Returns numbers as {@code size_t}. */
    byte[] words(long... numbers) {
        ByteBuffer out = ByteBuffer.allocate(word * numbers.length);
        out.order(order);
        for (long number : numbers) {
            if (word == 4) {
                out.putInt((int) number);
            } else {
                out.putLong(number);
            }
        }
        return out.array();
    }

    byte[] longs(long... numbers) {
        return new Machine(order, 8).words(numbers);
    }

    static byte[] text(String text) {
        return (text + "\0").getBytes(StandardCharsets.UTF_8);
    }

    private static int up(int size, int alignment) {
        return (size + alignment - 1) / alignment * alignment;
    }

    private record Field(String type, int size, int offset) {}

    /** A C structure. */
    final class Struct {
        final String name;
        private final Map<String, Field> fields = new LinkedHashMap<>();
        private int end;

        Struct(String name) {
            this.name = name;
        }

        Struct add(String field, String type, int size) {
            int bytes = type.endsWith("]") ? word : size;
            int offset = up(end, Math.min(bytes, word));
            fields.put(field, new Field(type, size, offset));
            end = offset + bytes;
            return this;
        }

        int size() {
            return up(end, word);
        }

        int offset(String field) {
            return fields.get(field).offset;
        }

        private byte[] describe() {
            ByteBuffer out = ByteBuffer.allocate(1 << 16);
            out.order(order);
            ByteBuffer strings = out.duplicate().position(28 + 16 * fields.size());
            out.putShort((short) 0).put((byte) 2).put(bigEndian());
            out.putInt(strings.position()).putInt(fields.size()).putInt(size());
            out.put((byte) word).put((byte) 28).putShort((short) (2 - bigEndian()));
            out.put(23, (byte) word).position(28);
            strings.put(text(name));
            fields.forEach((field, facts) -> {
                out.putInt(strings.position()).putInt(strings.put(text(field)).position());
                out.putInt(facts.size).putInt(facts.offset);
                strings.put(text(facts.type));
            });
            int options = up(strings.position(), 4);
            out.putShort(20, (short) options).order(ByteOrder.BIG_ENDIAN).putShort(0, (short) (options + 12));
            return Arrays.copyOf(out.array(), options + 12);
        }
    }

    /** A structure with all that it refers to. */
    final class Format {
        final Struct top;
        private final byte[] description;
        private final byte[] id;

        Format(Struct top, List<Struct> parts) {
            this.top = top;
            List<Struct> all = new ArrayList<>(parts);
            all.add(0, top);
            ByteBuffer out = ByteBuffer.allocate(1 << 15).position(8);
            all.forEach(struct -> out.put(struct.describe()));
            out.putShort(0, (short) out.position()).put(2, new byte[] {bigEndian(), 2, (byte) parts.size()});
            description = Arrays.copyOf(out.array(), out.position());
            int[] hash = FieldPatch.lookup3(description);
            id = ByteBuffer.allocate(12)
                    .putInt(2 << 24 | description.length / 4)
                    .putInt(hash[2])
                    .putInt(hash[1])
                    .array();
        }

        /** Returns the entry of {@code mmd.0}. */
        byte[] entry() {
            return buffer(28 + description.length)
                    .put(longs(12, description.length))
                    .put(id)
                    .put(description)
                    .array();
        }
    }

    /** A record of {@code md.0}: one instance of a format's structure, and a heap. Positions count from the former. */
    final class Instance {
        private final Format format;
        private final ByteBuffer body = buffer(1 << 17);
        private int end;

        Instance(Format format) {
            this.format = format;
            end = up(format.top.size(), 8);
        }

        void set(int at, byte[] bytes) {
            body.put(at, bytes);
        }

        /** Appends bytes to the heap, points a field at them unless there are none, and returns their position. */
        int point(int at, byte[] bytes) {
            int position = end;
            set(at, words(bytes.length == 0 ? 0 : position));
            set(position, bytes);
            end = up(position + bytes.length, 8);
            return position;
        }

        byte[] toBytes() {
            return buffer(24 + end)
                    .put(format.id)
                    .putLong(end)
                    .put(24, body, 0, end)
                    .array();
        }
    }
}
