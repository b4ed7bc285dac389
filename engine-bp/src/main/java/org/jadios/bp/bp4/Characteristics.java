package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What a BP4 or BP3 index says about one block or attribute, which ADIOS2 calls a set of characteristics. It is a u8
 * count, a u32 length, and items in any order. An item is a u8 id and a body with no stated length. T stands for one
 * element.
 *
 * <pre>
 *  0  value       T; for an attribute, all its elements
 *  1  min         T
 *  2  max         T
 *  3  record      u64 position in the data file of the record that ends with the data
 *  4  dimensions  u8 R, u16 length, then for each dimension u64 count, shape and start
 *  5  reference   u32: the variable that holds an attribute's value (ADIOS 1)
 *  6  data        u64 position in the data file
 *  7  file        u32 number of the data file
 *  8  step        u32, from 1
 *  9  bit mask    u32: which statistics follow (ADIOS 1)
 * 10  statistics  T min, T max, u32 count, f64 sum, f64 sum of squares, a histogram, u8 finite
 * 11  operator    u8 length and name, u8 type, dimensions, u16 length and metadata: u64 plain and stored size, more
 * 12  min/max     u16 M, T min, T max; if M exceeds 1: u8, u64, R u16, and M more pairs for parts of the block
 * </pre>
 */
final class Characteristics {
    private static final long[] NONE = {};
    private static final int LENGTH_WRAP = 1 << 16;
    private static final int HISTOGRAM = 1 << 5;

    /** The bytes of items 3 and 6, which are all that follows an attribute's value. */
    private static final int TWO_POSITIONS = 18;

    long step;
    long file;
    long recordPosition = -1;
    long position = -1;
    long[] count = NONE;
    long[] shape = NONE;
    long[] start = NONE;

    /** The elements, or a string's bytes, or for an array of strings each one's length and bytes. */
    @Nullable
    MetadataCursor value;

    @Nullable
    ByteBuffer min;

    @Nullable
    ByteBuffer max;

    @Nullable
    String operator;

    @Nullable
    ByteBuffer operatorMetadata;

    /** Why the block or attribute cannot be read, although nothing is damaged. */
    @Nullable
    String unreadable;

    private final MetadataCursor items;
    private final DataType<?, ?> type;
    private long statistics;

    /** Whether item 0 is one element, or as many as the dimensions say. */
    enum Of {
        VARIABLE,
        ATTRIBUTE
    }

    /** Decodes the next of an entry's sets, and moves the cursor past it. */
    Characteristics(MetadataCursor sets, IndexEntry entry, Of of, ProducerInfo origin) {
        int itemsLeft = sets.u8();
        items = sets.take(sets.u32());
        type = entry.type();
        while (items.remaining() > 0 && unreadable == null) {
            int id = items.u8();
            itemsLeft--;
            switch (id) {
                case 0 -> readValue(of == Of.ATTRIBUTE && count.length > 0 ? count[0] : 1, entry);
                case 1 -> min = element();
                case 2 -> max = element();
                case 3 -> recordPosition = items.u64();
                case 4 -> readDimensions();
                case 5 -> unreadable = "it refers to a variable, as only ADIOS 1 allows";
                case 6 -> position = items.u64();
                case 7 -> file = items.u32();
                case 8 -> step = items.u32();
                case 9 -> statistics = items.u32();
                case 10 -> readStatistics(itemsLeft);
                case 11 -> readOperator(origin);
                case 12 -> readMinMax();
                default -> throw items.damaged("'" + entry.name() + "' has an item of the unknown kind " + id);
            }
        }
    }

    boolean isEmpty() {
        return Arrays.stream(count).anyMatch(extent -> extent == 0);
    }

    private ByteBuffer element() {
        return items.view(type.size());
    }

    /** ADIOS2 stores all of a string above 65,535 bytes, but only the low 16 bits of its length. */
    private void readValue(long elements, IndexEntry entry) {
        if (elements < 0 || elements > items.remaining()) {
            throw items.damaged("'" + entry.name() + "' claims " + Long.toUnsignedString(elements) + " elements");
        }
        if (type != DataType.STRING) {
            value = items.take(elements * type.size());
        } else if (entry.typeCode() != IndexEntry.STRING_ARRAY) {
            int length = items.u16();
            value = items.take(length + Math.max(0, items.remaining() - length) / LENGTH_WRAP * LENGTH_WRAP);
        } else {
            MetadataCursor strings = items.copy();
            for (long i = 0; i < elements && items.remaining() >= 2; i++) {
                items.skip(Math.min(items.u16(), items.remaining()));
            }
            value = strings.take(strings.remaining() - items.remaining());
            if (value.remaining() + items.remaining() >= LENGTH_WRAP && items.remaining() != TWO_POSITIONS) {
                unreadable = "one of its strings has more than 65,535 bytes, so ADIOS2 lost the lengths";
            }
        }
    }

    private void readDimensions() {
        int ndim = items.u8();
        items.u16();
        count = new long[ndim];
        shape = new long[ndim];
        start = new long[ndim];
        for (int d = 0; d < ndim; d++) {
            count[d] = items.u64();
            shape[d] = items.u64();
            start[d] = items.u64();
        }
    }

    private void readMinMax() {
        int parts = items.u16();
        min = element();
        max = element();
        if (parts > 1) {
            items.skip(1 + 8 + 2L * count.length + 2L * parts * type.size());
        }
    }

    private void readStatistics(int itemsLeft) {
        if (type.isComplex() || (statistics & HISTOGRAM) != 0) {
            // These statistics have other layouts, so skip the rest of the set. Only a transform could follow them.
            items.skip(items.remaining());
            unreadable = itemsLeft > 0 ? "it has statistics of ADIOS 1 that jadios cannot pass over" : null;
            return;
        }
        if ((statistics & 1) != 0) {
            min = element();
        }
        if ((statistics & 2) != 0) {
            max = element();
        }
        items.skip(4 * (statistics >> 2 & 1) + 8 * (statistics >> 3 & 1) + 8 * (statistics >> 4 & 1));
        items.skip(statistics >> 6 & 1);
    }

    private void readOperator(ProducerInfo origin) {
        if (origin.isAdios1()) {
            unreadable = "it is stored through a transform of ADIOS 1";
            return;
        }
        operator = items.text(items.u8());
        items.u8();
        int ndim = items.u8();
        items.skip(2 + 24L * ndim);
        operatorMetadata = items.view(items.u16());
    }
}
