package org.jadios.tests.codec;

import java.util.HashMap;
import java.util.Map;
import org.jadios.Communicator;
import org.jadios.Memory;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.core.kernel.ElementArray;

/** Reads elements as bytes, so that they can be compared bit for bit whatever their type. */
public final class Raw {
    private Raw() {}

    /** Returns the little-endian bytes of a selection in one step. */
    public static <A> byte[] get(ReadEngine in, Variable<A> variable, Selection selection) {
        byte[] bytes = room(in, variable, selection);
        in.get(variable, selection, Memory.<A>ofBytes(ElementArray.littleEndian(bytes)));
        return bytes;
    }

    /** Restarts: returns this rank's share of every variable, by name, as two of the ranks read it for all. Collective. */
    static Map<String, byte[]> shares(ReadEngine in, Communicator comm) {
        in.loadStep(0);
        ReadBatch batch = in.batch();
        Map<String, byte[]> shares = new HashMap<>();
        for (Variable<?> variable : in.variables()) {
            shares.put(variable.name(), add(batch, in, variable, Selection.share(comm)));
        }
        batch.runAggregated(2);
        return shares;
    }

    private static <A> byte[] add(ReadBatch batch, ReadEngine in, Variable<A> variable, Selection selection) {
        byte[] bytes = room(in, variable, selection);
        batch.add(variable, selection, Memory.<A>ofBytes(ElementArray.littleEndian(bytes)));
        return bytes;
    }

    private static byte[] room(ReadEngine in, Variable<?> variable, Selection selection) {
        long elements = in.resolve(variable, selection).elementCount();
        return new byte[Math.toIntExact(elements * variable.elementSize())];
    }
}
