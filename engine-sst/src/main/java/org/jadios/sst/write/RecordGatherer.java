package org.jadios.sst.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FieldList;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.RecordWriter;
import org.jadios.bp.bp5.record.RecordWriter.ShapeOnly;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.sst.wire.InlineData;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.sst.write.StepPublisher.Share;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one writing rank's BP5 record of each step, and brings the records of all ranks to rank 0.
 *
 * <p>Rank 0's record names every joined array that any rank has put, if need be without blocks. ADIOS2's reader would
 * otherwise take that array's shape from the freed memory of an earlier step.
 */
final class RecordGatherer {
    private final Communicator comm;
    private final boolean minMax;
    private final QueueMemory memory;
    private final Set<String> withoutMinMax = new HashSet<>();
    private final RecordWriter records = new RecordWriter(new FieldList(null, withoutMinMax));
    private @Nullable FormatId sentFormat;

    RecordGatherer(Communicator comm, boolean minMax, QueueMemory memory) {
        this.comm = comm;
        this.minMax = minMax;
        this.memory = memory;
    }

    /** Returns on rank 0 the shares of all ranks, and elsewhere none. Collective. */
    List<Share> gather(List<PutVariable> variables, BlockLocations places, StepBuffer data) {
        if (comm.size() == 1) {
            return List.of(encode(variables, List.of(), places, data));
        }
        if (comm.rank() != 0) {
            List<byte[]> unused =
                    comm.gather(DataType.INT8, toMessage(encode(variables, List.of(), places, data), variables), 0);
            return List.of();
        }

        List<Share> shares = new ArrayList<>();
        Map<String, ShapeOnly> joined = new LinkedHashMap<>();
        for (byte[] message : comm.gather(DataType.INT8, new byte[0], 0).subList(1, comm.size())) {
            RankMessage.In in = new RankMessage.In(message);
            shares.add(readShare(in));
            for (ShapeOnly array : in.getList(() -> new ShapeOnly(in.getDeclaration(), in.getLongs()))) {
                joined.putIfAbsent(array.declaration().name(), array);
            }
        }
        variables.forEach(variable -> joined.remove(variable.declaration().name()));
        shares.add(0, encode(variables, List.copyOf(joined.values()), places, data));
        return shares;
    }

    private Share encode(List<PutVariable> variables, List<ShapeOnly> shapes, BlockLocations places, StepBuffer data) {
        if (!minMax) {
            variables.forEach(
                    variable -> withoutMinMax.add(variable.declaration().name()));
            shapes.forEach(array -> withoutMinMax.add(array.declaration().name()));
        }
        ByteBuffer encoded = records.encode(variables, shapes, places, data.size());
        byte[] record = data.size() > 0 && data.size() <= InlineData.MOST_BYTES / comm.size()
                ? InlineData.append(encoded, data.range(0, data.size()).get(0))
                : new ByteBuilder().put(encoded).toArray();
        FfsFormat.Entry format = records.format();
        boolean sent = format.id().equals(sentFormat);
        sentFormat = format.id();
        return new Share(record, sent ? null : RecordFormat.of(format), memory.load(data.footprint()));
    }

    private static byte[] toMessage(Share share, List<PutVariable> variables) {
        RecordFormat format = share.format();
        RankMessage.Out out = new RankMessage.Out()
                .putBytes(share.record())
                .putBytes(format == null ? new byte[0] : format.description())
                .putLong(Double.doubleToLongBits(share.load()));
        List<PutVariable> joined = variables.stream()
                .filter(variable -> variable.declaration().kind() == Kind.JOINED_ARRAY)
                .toList();
        return out.putList(
                        joined, array -> out.putDeclaration(array.declaration()).putLongs(array.shape()))
                .toArray();
    }

    private static Share readShare(RankMessage.In in) {
        byte[] record = in.getBytes();
        byte[] description = in.getBytes();
        RecordFormat format = description.length == 0
                ? null
                : new RecordFormat(FormatId.read(ByteBuffer.wrap(record), 0), description);
        return new Share(record, format, Double.longBitsToDouble(in.getLong()));
    }
}
