package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.core.engine.RankMessage;

/**
 * The BP5 metadata records of some ranks for one step, as they are gathered on rank 0.
 *
 * @param formats the entries for {@code mmd.0} that these ranks use for the first time, each once
 */
public record GatheredRecords(List<Share> shares, Map<FormatId, byte[]> formats) {
    /**
     * One rank's record.
     *
     * @param base the position in its subfile from which its blocks' locations count
     */
    public record Share(int rank, int subfile, long base, ByteBuffer record) {}

    /** Returns on the communicator's rank 0 the contributions of all its ranks together. Collective. */
    GatheredRecords gather(Communicator comm) {
        if (comm.size() == 1) {
            return this;
        }
        GatheredRecords all = new GatheredRecords(new ArrayList<>(), new LinkedHashMap<>());
        for (byte[] message : comm.gather(DataType.INT8, toMessage(), 0)) {
            RankMessage.In in = new RankMessage.In(message);
            all.shares.addAll(in.getList(
                    () -> new Share(in.getInt(), in.getInt(), in.getLong(), ByteBuffer.wrap(in.getBytes()))));
            for (byte[] entry : in.getList(in::getBytes)) {
                all.formats.putIfAbsent(FormatId.read(ByteBuffer.wrap(entry), 16), entry);
            }
        }
        return all;
    }

    private byte[] toMessage() {
        RankMessage.Out out = new RankMessage.Out();
        out.putList(shares, share -> {
            byte[] record = new byte[share.record.remaining()];
            share.record.get(0, record);
            out.putInt(share.rank).putInt(share.subfile).putLong(share.base).putBytes(record);
        });
        return out.putList(formats.values(), out::putBytes).toArray();
    }
}
