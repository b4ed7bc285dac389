package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;

/**
 * Encodes the variable record of one rank and step: the values that it put, and the lists of its arrays' blocks. {@link
 * RecordSchema} and {@link MetaArrayLayout} describe the record.
 */
public final class RecordWriter {
    private static final int BODY = FfsRecordFrame.BODY / Long.BYTES;
    private static final int MOST_WORDS = (Integer.MAX_VALUE - 64) / Long.BYTES;

    private final FieldList fields;

    /**
     * The record as little-endian numbers of 64 bits, to which all its pointers and lists are aligned. Storing one costs no call, so
     * that a new JVM has little to interpret and compile for each variable.
     */
    private long[] words = new long[0];

    private int size;

    /** The bytes at the end of the last word that only pad it. */
    private int padding;

    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private LongBuffer bytesAsWords = bytes.asLongBuffer();

    /** An array that a record names with its shape, and without blocks. */
    @SuppressWarnings("ArrayRecordComponent")
    public record ShapeOnly(Declaration declaration, long[] shape) {}

    public RecordWriter(FieldList fields) {
        this.fields = fields;
    }

    /** Returns the format of the last record. */
    public FfsFormat.Entry format() {
        return fields.entry();
    }

    /** Returns the record of a step, which is valid until the next call. */
    public ByteBuffer encode(List<PutVariable> variables, BlockLocations places, long streamLength) {
        return encode(variables, List.of(), places, streamLength);
    }

    /** Like the other {@code encode}, and also names arrays that this rank has not put. */
    public ByteBuffer encode(
            List<PutVariable> variables, List<ShapeOnly> shapes, BlockLocations places, long streamLength) {
        int named = shapes.size();
        FieldList.Slot[] slots = new FieldList.Slot[named + variables.size()];
        int lastBit = -1;
        for (int i = 0; i < slots.length; i++) {
            slots[i] = i < named ? fields.place(shapes.get(i).declaration) : fields.slot(variables.get(i - named));
            lastBit = slots[i].bit > lastBit ? slots[i].bit : lastBit;
        }
        int bitField = begin((lastBit + Long.SIZE) / Long.SIZE, streamLength);
        for (int i = named; i < slots.length; i++) {
            put(variables.get(i - named), slots[i], bitField, places);
        }
        for (int i = 0; i < named; i++) {
            ShapeOnly array = shapes.get(i);
            words[bitField + slots[i].bit / Long.SIZE] |= 1L << slots[i].bit;
            reserve(array.declaration.ndim());
            putShape(array.declaration, array.shape, BODY + slots[i].offset / Long.BYTES);
        }
        return end();
    }

    /** Starts the record with a zeroed instance and bit field, and returns the index of the latter. */
    private int begin(int bitFieldWords, long streamLength) {
        int bitField = BODY + fields.size() / Long.BYTES;
        List<Integer> strings = fields.stringOffsets();
        size = 0;
        padding = 0;
        reserve((long) bitField + bitFieldWords + strings.size());
        size = bitField + bitFieldWords;
        // Zeroing by doubling is fast even before the JIT has compiled anything.
        words[0] = 0;
        for (int done = 1; done < size; done *= 2) {
            System.arraycopy(words, 0, words, done, Math.min(done, size - done));
        }
        words[BODY] = bitFieldWords;
        words[BODY + 1] = bitFieldWords == 0 ? 0 : (long) (bitField - BODY) * Long.BYTES;
        words[BODY + 2] = streamLength;
        // ADIOS2 follows the pointer of a string that this step lacks, so each one leads to an empty string.
        for (int i = 0; i < strings.size(); i++) {
            putString(strings.get(i), new byte[0]);
        }
        return bitField;
    }

    private ByteBuffer end() {
        int length = size * Long.BYTES;
        if (bytes.capacity() < length) {
            bytes = ByteBuffer.allocate(Math.min(words.length, size + size / 8) * Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN);
            bytesAsWords = bytes.asLongBuffer();
        }
        bytesAsWords.put(0, words, 0, size);
        FfsRecordFrame.setHeader(bytes.clear(), fields.entry().id(), length - padding);
        return bytes.limit(length);
    }

    private void put(PutVariable variable, FieldList.Slot slot, int bitField, BlockLocations places) {
        words[bitField + slot.bit / Long.SIZE] |= 1L << slot.bit;
        if (slot.isArray) {
            putArray(variable, slot, places.of(variable));
        } else if (variable.declaration().type() == DataType.STRING) {
            putString(slot.offset, variable.value());
        } else {
            setBytes(FfsRecordFrame.BODY + slot.offset, variable.value());
        }
    }

    private void putString(int offset, byte[] text) {
        int length = text.length / Long.BYTES + 1;
        reserve(length);
        words[BODY + offset / Long.BYTES] = (long) (size - BODY) * Long.BYTES;
        Arrays.fill(words, size, size + length, 0);
        setBytes(size * Long.BYTES, text);
        size += length;
        padding = length * Long.BYTES - text.length - 1;
    }

    /** Sets bytes that are zero. */
    private void setBytes(int first, byte[] values) {
        for (int i = 0, at = first; i < values.length; i++, at++) {
            words[at / Long.BYTES] |= (values[i] & 0xffL) << (at % Long.BYTES * Byte.SIZE);
        }
    }

    /** Fills in the fields that {@link MetaArrayLayout#structure} lists, each of which is one word. */
    private void putArray(PutVariable variable, FieldList.Slot slot, BlockLocations.Blocks places) {
        Declaration declaration = variable.declaration();
        int ndim = declaration.ndim();
        int blocks = variable.blockCount();
        int at = BODY + slot.offset / Long.BYTES;
        // Each block has a start, a count, a location, a pair, perhaps a size, and a byte of flags.
        reserve(ndim + blocks * (2L * ndim + 1 + places.pairWords + (slot.hasSizes ? 1 : 0)) + blocks / Long.BYTES + 1);
        words[at + 1] = blocks;
        words[at + 2] = (long) ndim * blocks;
        putShape(declaration, variable.shape(), at);
        putList(at + 4, variable.counts(), ndim * blocks);
        if (declaration.kind() == Kind.GLOBAL_ARRAY) {
            putList(at + 5, variable.starts(), ndim * blocks);
        }
        putList(at + 6, places.locations, blocks);
        if (slot.hasSizes) {
            putList(at + 7, places.sizes, blocks);
        }
        if (slot.hasMinMax) {
            putMinMax(at + (slot.hasSizes ? 8 : 7), places, blocks);
        }
    }

    private void putShape(Declaration declaration, long[] shape, int at) {
        int ndim = declaration.ndim();
        Kind kind = declaration.kind();
        words[at] = ndim;
        if (kind != Kind.LOCAL_ARRAY) {
            putList(at + 3, shape, ndim);
        }
        if (kind == Kind.JOINED_ARRAY) {
            words[size - ndim + declaration.joinedDimension()] = MetaArrayLayout.JOINED;
        }
    }

    /** Appends the first numbers of an array, and has a field point to them. */
    private void putList(int field, long[] values, int count) {
        if (count == 1) {
            words[size] = values[0];
        } else if (count > 1) {
            System.arraycopy(values, 0, words, size, count);
        } else {
            return;
        }
        words[field] = (long) (size - BODY) * Long.BYTES;
        size += count;
        padding = 0;
    }

    /** Appends the pairs, and directly after them the flags. No pointer leads to those, so ADIOS2 does not see them. */
    private void putMinMax(int field, BlockLocations.Blocks places, int blocks) {
        int at = size * Long.BYTES;
        if (places.pairBytes >= Long.BYTES) {
            putList(field, places.minMax, blocks * places.pairWords);
            at = size * Long.BYTES;
        } else {
            words[field] = (long) at - FfsRecordFrame.BODY;
            for (int block = 0; block < blocks; block++, at += places.pairBytes) {
                appendSmall(at, places.minMax[block]);
            }
        }
        for (int block = 0; block < blocks; block++, at++) {
            appendSmall(at, places.flags[block] & 0xffL);
        }
        size = (at + Long.BYTES - 1) / Long.BYTES;
        padding = size * Long.BYTES - at;
    }

    /** Stores a number that ends within the word of the given byte, and zeroes the rest of that word. */
    private void appendSmall(int at, long value) {
        int shift = at % Long.BYTES * Byte.SIZE;
        words[at / Long.BYTES] = shift == 0 ? value : words[at / Long.BYTES] | value << shift;
    }

    private void reserve(long count) {
        if (count > words.length - size) {
            if (size + count > MOST_WORDS) {
                throw new UnsupportedException("the metadata of one step passes the limit of 2 GiB");
            }
            words = Arrays.copyOf(words, (int) Math.min(MOST_WORDS, Math.max(size + count, 2L * words.length)));
        }
    }
}
