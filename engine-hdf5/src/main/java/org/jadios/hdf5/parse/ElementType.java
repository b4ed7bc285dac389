package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DataType;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.StoredType;
import org.jspecify.annotations.Nullable;

/** The datatype of an HDF5 dataset, with what the engine needs to know to read its stored elements. */
public record ElementType(StoredType stored) {
    static ElementType decode(AddressSpace space, ByteBuffer message) {
        return new ElementType(DatatypeMessage.decode(space, message));
    }

    /** Returns the type of a number or a string, and {@code STRUCT} for anything else, which the core takes apart. */
    public DataType<?, ?> type() {
        return stored.form() == StoredType.Form.ARRAY ? DataType.STRUCT : stored.type();
    }

    /** Returns the stored bytes per element. */
    public int size() {
        return stored.size();
    }

    /** Returns the byte order of a number. */
    public ByteOrder order() {
        return stored.order();
    }

    /** Returns null unless the elements are numbers that have to be widened to the type. */
    public @Nullable NumberWidening conversion() {
        return stored.conversion();
    }

    /** Returns whether the elements hold addresses, and so mean nothing outside their file. */
    public boolean refersToFile() {
        return stored.refersToFile();
    }
}
