package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jspecify.annotations.Nullable;

/**
 * A variable of the step that is being written, with the blocks or values of one rank or of all. It has no min/max yet.
 *
 * @param compression what the variable's operation becomes in HDF5, or null if it has none
 * @param replacedCodec the codec that the user asked for and why deflate stands in for it, or empty
 */
record GatheredVariable(StoredVariable variable, @Nullable ChunkCompression compression, String replacedCodec) {
    /** Returns on rank 0 the step's variables, sorted by name and with all ranks' blocks, and elsewhere none. Collective. */
    static List<GatheredVariable> gather(Communicator comm, List<PutVariable> mine) {
        boolean root = comm.rank() == 0;
        Map<String, List<GatheredVariable>> parts = new TreeMap<>();
        if (root) {
            for (PutVariable variable : mine) {
                of(variable, comm).addTo(parts);
            }
        }
        if (comm.size() > 1) {
            RankMessage.Out out = new RankMessage.Out();
            out.putList(
                    root ? List.<PutVariable>of() : mine,
                    variable -> of(variable, comm).writeTo(out));
            for (byte[] message : comm.gather(DataType.INT8, out.toArray(), 0)) {
                RankMessage.In in = new RankMessage.In(message);
                in.getList(() -> readFrom(in)).forEach(part -> part.addTo(parts));
            }
        }
        List<GatheredVariable> joined = new ArrayList<>(parts.size());
        for (List<GatheredVariable> ofOneName : parts.values()) {
            joined.add(join(ofOneName));
        }
        return joined;
    }

    private static GatheredVariable of(PutVariable put, Communicator comm) {
        Declaration declaration = put.declaration();
        VariableSpec<?> spec = put.spec();
        int[] writers = new int[put.blockCount()];
        Arrays.fill(writers, comm.rank());
        if (declaration.kind().isValue()) {
            long[] shape = declaration.kind() == Kind.LOCAL_VALUE ? new long[] {comm.size()} : new long[0];
            StoredVariable.Values value = new StoredVariable.Values(List.of(put.value()));
            return new GatheredVariable(
                    new StoredVariable(spec, shape, -1, BlockTable.ofValues(writers), value), null, "");
        }
        int numbers = writers.length * declaration.ndim();
        Encoder compression = put.compression();
        StoredVariable array = new StoredVariable(
                spec,
                put.shape().clone(),
                declaration.joinedDimension(),
                new BlockTable(
                        declaration.ndim(),
                        writers,
                        Arrays.copyOf(put.starts(), numbers),
                        Arrays.copyOf(put.counts(), numbers),
                        null),
                new StoredVariable.Chunks(null, compression != null, false, ChunkLocations.NONE));
        if (compression == null) {
            return new GatheredVariable(array, null, "");
        }
        Encoder.Hdf5Filter filter = compression.asHdf5Filter(declaration.type());
        return new GatheredVariable(array, ChunkCompression.of(filter), filter.replaced());
    }

    private void addTo(Map<String, List<GatheredVariable>> parts) {
        parts.putIfAbsent(name(), new ArrayList<>());
        Objects.requireNonNull(parts.get(name())).add(this);
    }

    /** Joins the parts of several ranks. The first one's operation counts, but no rank gets a loss that it did not ask for. */
    private static GatheredVariable join(List<GatheredVariable> parts) {
        GatheredVariable first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        for (GatheredVariable part : parts) {
            if (first.compression != null
                    && first.compression.isLossy()
                    && !first.compression.isSameAs(part.compression)) {
                throw new UsageException("The ranks have different operations on '" + first.name()
                        + "', but HDF5 can compress an array with loss in only one way");
            }
        }
        StoredVariable joined = StoredVariable.join(
                parts.stream().map(GatheredVariable::variable).toList());
        return new GatheredVariable(joined, first.compression, first.replacedCodec);
    }

    String name() {
        return variable.spec().name();
    }

    boolean isArray() {
        return !variable.spec().kind().isValue();
    }

    private void writeTo(RankMessage.Out message) {
        ChunkCompression.write(message.putVariable(variable), compression);
        message.putString(replacedCodec);
    }

    private static GatheredVariable readFrom(RankMessage.In message) {
        return new GatheredVariable(message.getVariable(), ChunkCompression.read(message), message.getString());
    }
}
