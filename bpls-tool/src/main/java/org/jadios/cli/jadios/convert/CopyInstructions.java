package org.jadios.cli.jadios.convert;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jadios.Communicator;
import org.jadios.DataType;

/**
 * The steps, variables and attributes that {@code jadios convert} copies. Rank 0 derives them from the
 * {@link ConversionPlan} and broadcasts them. So the other ranks need not read all steps' metadata, and all agree even
 * if the input is still growing.
 *
 * @param steps the input's step for each of the output's, or {@link #NO_STEP}
 * @param arrays the variables that are written as arrays
 * @param floatArrays those of them that are arrays of float or double in the input too, and may be compressed with loss
 * @param values the variables that are written as values
 * @param attributes the attributes that this rank defines
 * @param plain whether the input is an HDF5 file in the Plain layout
 */
record CopyInstructions(
        List<Long> steps,
        Set<String> arrays,
        Set<String> floatArrays,
        Set<String> values,
        Predicate<String> attributes,
        boolean plain) {
    /** Stands for an empty output step, which stores the attributes of an input that has no steps. */
    static final long NO_STEP = -1;

    /** Broadcasts the instructions from rank 0. The other ranks call {@link #receive}. */
    CopyInstructions send(Communicator comm) {
        comm.broadcast(DataType.INT64, steps.stream().mapToLong(Long::longValue).toArray(), 0);
        comm.broadcast(DataType.STRING, arrays.toArray(String[]::new), 0);
        comm.broadcast(DataType.STRING, floatArrays.toArray(String[]::new), 0);
        comm.broadcast(DataType.STRING, values.toArray(String[]::new), 0);
        comm.broadcast(DataType.INT32, new int[] {plain ? 1 : 0}, 0);
        return this;
    }

    static CopyInstructions receive(Communicator comm) {
        return new CopyInstructions(
                Arrays.stream(comm.broadcast(DataType.INT64, null, 0)).boxed().toList(),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                name -> false,
                comm.broadcast(DataType.INT32, null, 0)[0] == 1);
    }
}
