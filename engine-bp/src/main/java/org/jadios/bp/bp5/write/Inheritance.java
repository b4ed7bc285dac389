package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.bp.bp5.layout.Bytes;
import org.jadios.bp.bp5.layout.Description;
import org.jadios.bp.bp5.layout.Folder;
import org.jadios.core.engine.Wire;

/**
 * The field lists that the ranks of an append take over from earlier writers.
 *
 * @param formats stored descriptions
 * @param formatOfRank an index into those, or -1; a rank past the end has none
 * @param withoutMinMax the arrays whose descriptors lack min/max
 */
@SuppressWarnings("ArrayRecordComponent")
record Inheritance(List<byte[]> formats, long[] formatOfRank, Set<String> withoutMinMax) {
    static final Inheritance NONE = new Inheritance(List.of(), new long[0], Set.of());

    static Inheritance read(Wire.In in) {
        return new Inheritance(in.getList(in::getBytes), in.getLongs(), new HashSet<>(in.getList(in::getString)));
    }

    Wire.Out write(Wire.Out out) {
        return out.putList(formats, out::putBytes).putLongs(formatOfRank).putList(withoutMinMax, out::putString);
    }

    FieldList fieldsOf(int rank, Folder folder) {
        Description earlier = null;
        if (rank < formatOfRank.length && formatOfRank[rank] >= 0) {
            earlier = Description.decode(
                    new Bytes(ByteBuffer.wrap(formats.get((int) formatOfRank[rank])), folder.formats(), 0));
        }
        return new FieldList(earlier, withoutMinMax);
    }
}
