package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;

/** Brings together on rank 0 the block tables and values that the ranks put in a step. */
final class BlockGather {
    private BlockGather() {}

    /** Returns the step's variables by name on rank 0, each with all ranks' blocks, and nothing elsewhere. Collective. */
    static List<GatheredVariable> onRoot(
            Communicator comm, List<PutVariable> mine, Function<PutVariable, byte[]> minMax) {
        RankMessage.Out out = new RankMessage.Out();
        out.putList(
                mine,
                variable -> GatheredVariable.of(
                                describe(variable, comm, minMax.apply(variable)), variable.compression())
                        .writeTo(out));
        Map<String, List<GatheredVariable>> parts = new TreeMap<>();
        for (byte[] message : comm.gather(DataType.INT8, out.toArray(), 0)) {
            RankMessage.In in = new RankMessage.In(message);
            for (GatheredVariable part : in.getList(() -> GatheredVariable.readFrom(in))) {
                parts.computeIfAbsent(part.variable().spec().name(), name -> new ArrayList<>())
                        .add(part);
            }
        }
        return parts.values().stream().map(GatheredVariable::join).toList();
    }

    private static StoredVariable describe(PutVariable variable, Communicator comm, byte[] minMax) {
        Declaration declaration = variable.declaration();
        VariableSpec<?> spec = VariableSpec.of(declaration.name(), declaration.type(), declaration.kind());
        int count = variable.blockCount();
        int[] writers = new int[count];
        Arrays.fill(writers, comm.rank());
        if (declaration.kind().isValue()) {
            long[] shape = declaration.kind() == Kind.LOCAL_VALUE ? new long[] {comm.size()} : new long[0];
            return new StoredVariable(
                    spec,
                    shape,
                    -1,
                    BlockTable.ofValues(writers),
                    new StoredVariable.Values(List.of(variable.value())));
        }
        int ndim = declaration.ndim();
        BlockTable blocks = new BlockTable(
                ndim,
                writers,
                Arrays.copyOf(variable.starts(), count * ndim),
                Arrays.copyOf(variable.counts(), count * ndim),
                minMax);
        return new StoredVariable(
                spec,
                variable.shape(),
                declaration.joinedDimension(),
                blocks,
                new StoredVariable.Chunks(null, variable.compression() != null, false, ChunkLocations.NONE));
    }
}
