package org.jadios.hdf5.encode;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ElementArray;

/**
 * The elements of a small dataset or an attribute as HDF5 stores them: little-endian and of one size. Strings are
 * padded with zeros to the longest, and take at least a byte.
 */
@SuppressWarnings("ArrayRecordComponent")
public record ElementBytes(DataType<?, ?> type, int size, byte[] bytes) {
    /** Returns 64-bit integers. */
    public static ElementBytes of(long[] values) {
        return new ElementBytes(DataType.INT64, Long.BYTES, ElementArray.encode(DataType.INT64, values));
    }

    /** Returns the given elements, where an empty one stands for zero. */
    public static ElementBytes of(DataType<?, ?> type, List<byte[]> elements) {
        int size = Math.max(1, type.size());
        for (byte[] element : elements) {
            size = Math.max(size, element.length);
        }
        if ((long) size * elements.size() > Integer.MAX_VALUE - 64) {
            throw new UnsupportedException(
                    "HDF5 cannot hold %s strings that are padded to %s bytes".formatted(elements.size(), size));
        }
        byte[] bytes = new byte[size * elements.size()];
        for (int i = 0; i < elements.size(); i++) {
            System.arraycopy(elements.get(i), 0, bytes, i * size, elements.get(i).length);
        }
        return new ElementBytes(type, size, bytes);
    }

    /** Returns the elements of a value's dataset. */
    public static ElementBytes of(StoredVariable value) {
        return of(value.spec().type(), elementsOf(value));
    }

    /** Returns a value's elements by their index. Those of the ranks that put nothing of a local value are empty. */
    public static List<byte[]> elementsOf(StoredVariable value) {
        List<byte[]> stored = ((StoredVariable.Values) value.content()).elements();
        List<byte[]> elements = new ArrayList<>(
                Collections.nCopies(value.shape().length == 0 ? 1 : (int) value.shape()[0], new byte[0]));
        for (int i = 0; i < stored.size(); i++) {
            elements.set(value.blocks().writers()[i], stored.get(i));
        }
        return elements;
    }

    /** Returns the elements of an attribute. */
    public static ElementBytes of(Attribute attribute) {
        DataType<?, ?> type = attribute.type();
        return type == DataType.STRING
                ? of(type, List.of(attribute.array(DataType.STRING_BYTES)))
                : new ElementBytes(type, type.size(), ElementArray.encode(type, attribute.array(type)));
    }
}
