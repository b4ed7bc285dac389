package org.jadios.hdf5.write;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.codec.Compression;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.ByteBuilder;

/**
 * Brings the ranks' puts together on rank 0. An array's addresses are its deflate level or -1, and its shuffle. Its
 * detail names the codec that deflate stands in for.
 */
final class BlockGather {
    private BlockGather() {}

    /** Returns the step's variables by name on rank 0, each with all ranks' blocks, and nothing elsewhere. Collective. */
    static List<StoredVariable> onRoot(
            Communicator comm, List<PutVariable> mine, Function<PutVariable, byte[]> minMax) {
        RankMessage.Out out = new RankMessage.Out();
        out.putList(mine, variable -> out.putVariable(describe(variable, comm, minMax.apply(variable))));
        Map<String, List<StoredVariable>> parts = new TreeMap<>();
        for (byte[] message : comm.gather(DataType.INT8, out.toArray(), 0)) {
            RankMessage.In in = new RankMessage.In(message);
            for (StoredVariable part : in.getList(in::getVariable)) {
                parts.computeIfAbsent(part.spec().name(), name -> new ArrayList<>())
                        .add(part);
            }
        }
        return parts.values().stream().map(BlockGather::join).toList();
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
        Compression compression = variable.compression();
        long[] filters = compression == null
                ? new long[] {-1, 0}
                : new long[] {compression.level(), compression.shuffle() == Compression.Shuffle.NONE ? 0 : 1};
        String replaced = compression == null || compression.codec() == Compression.Codec.ZLIB
                ? ""
                : compression.codec().name().toLowerCase(Locale.ROOT);
        return new StoredVariable(
                spec,
                variable.shape(),
                declaration.joinedDimension(),
                blocks,
                new StoredVariable.Units(
                        null, compression != null, false, filters, replaced.getBytes(StandardCharsets.UTF_8)));
    }

    private static StoredVariable join(List<StoredVariable> parts) {
        StoredVariable first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        ByteBuilder minMax = new ByteBuilder();
        List<byte[]> values = new ArrayList<>();
        for (StoredVariable part : parts) {
            minMax.put(Objects.requireNonNullElse(part.blocks().minMax(), new byte[0]));
            if (part.content() instanceof StoredVariable.Values some) {
                values.addAll(some.elements());
            }
        }
        BlockTable blocks = new BlockTable(
                first.blocks().ndim(),
                parts.stream()
                        .flatMapToInt(part -> IntStream.of(part.blocks().writers()))
                        .toArray(),
                parts.stream()
                        .flatMapToLong(part -> LongStream.of(part.blocks().starts()))
                        .toArray(),
                parts.stream()
                        .flatMapToLong(part -> LongStream.of(part.blocks().counts()))
                        .toArray(),
                minMax.toArray());
        StoredVariable.Content content = values.isEmpty() ? first.content() : new StoredVariable.Values(values);
        return new StoredVariable(first.spec(), first.shape(), first.joinedDimension(), blocks, content);
    }
}
