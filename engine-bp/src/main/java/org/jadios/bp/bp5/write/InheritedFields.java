package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FieldList;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.core.engine.RankMessage;

/**
 * The field lists of a BP5 dataset's earlier writers. The ranks of an append start from these, because ADIOS2 needs each
 * variable to keep its position in a writer's records.
 *
 * @param formats stored descriptions
 * @param formatOfRank an index into those, or -1; a rank past the end has none
 * @param withoutMinMax the arrays whose descriptors lack min/max
 */
@SuppressWarnings("ArrayRecordComponent")
public record InheritedFields(List<byte[]> formats, long[] formatOfRank, Set<String> withoutMinMax) {
    public static final InheritedFields NONE = new InheritedFields(List.of(), new long[0], Set.of());

    public static InheritedFields read(RankMessage.In in) {
        return new InheritedFields(in.getList(in::getBytes), in.getLongs(), new HashSet<>(in.getList(in::getString)));
    }

    public RankMessage.Out write(RankMessage.Out out) {
        return out.putList(formats, out::putBytes).putLongs(formatOfRank).putList(withoutMinMax, out::putString);
    }

    public FieldList fieldsOf(int rank, Bp5Folder folder) {
        FfsFormat earlier = null;
        if (rank < formatOfRank.length && formatOfRank[rank] >= 0) {
            earlier = FfsFormat.decode(new MetadataBytes(
                    ByteBuffer.wrap(formats.get((int) formatOfRank[rank])),
                    folder.formats().toString(),
                    0));
        }
        return new FieldList(earlier, withoutMinMax);
    }
}
