package org.jadios.tests.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;

/** Reads elements as bytes, so that they can be compared bit for bit whatever their type. */
public final class Raw {
    private Raw() {}

    /** Returns the little-endian bytes of a selection in one step. */
    public static <A> byte[] get(ReadEngine in, Variable<A> variable, Selection selection) {
        long elements = in.resolve(variable, selection).elementCount();
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(elements * variable.elementSize()));
        in.get(variable, selection, Memory.<A>ofBytes(bytes.order(ByteOrder.LITTLE_ENDIAN)));
        return bytes.array();
    }
}
