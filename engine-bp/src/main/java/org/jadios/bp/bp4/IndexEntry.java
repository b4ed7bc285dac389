package org.jadios.bp.bp4;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jadios.DataType;
import org.jadios.UnsupportedException;

/**
 * One variable or attribute in a BP4 or BP3 index: its name, its type and its undecoded blocks. An index is a u32
 * count, a u64 length and such entries:
 *
 * <pre>
 * u32  length of the rest
 * u32  member id, unused
 * str  group name, unused
 * str  name
 * str  path, in BP3; in BP4 two bytes that mean nothing
 * u8   type
 * u64  number of sets, which ADIOS2 gets wrong when ranks put different numbers of blocks
 * ...  the sets: see {@link Characteristics}
 * </pre>
 *
 * A str is a u16 length and that many bytes.
 */
record IndexEntry(String name, int typeCode, MetadataCursor sets) {
    static final int STRING_ARRAY = 12;

    private static final Map<Integer, DataType<?, ?>> TYPES = Map.ofEntries(
            Map.entry(0, DataType.INT8),
            Map.entry(1, DataType.INT16),
            Map.entry(2, DataType.INT32),
            Map.entry(4, DataType.INT64),
            Map.entry(5, DataType.FLOAT32),
            Map.entry(6, DataType.FLOAT64),
            Map.entry(7, DataType.LONG_DOUBLE),
            Map.entry(9, DataType.STRING),
            Map.entry(10, DataType.COMPLEX64),
            Map.entry(11, DataType.COMPLEX128),
            Map.entry(STRING_ARRAY, DataType.STRING),
            Map.entry(50, DataType.UINT8),
            Map.entry(51, DataType.UINT16),
            Map.entry(52, DataType.UINT32),
            Map.entry(54, DataType.UINT64),
            Map.entry(55, DataType.CHAR));

    /** Returns the entries of the index at the cursor. */
    static List<IndexEntry> readIndex(MetadataCursor index, ProducerInfo origin) {
        long count = index.u32();
        long length = index.u64();
        // ADIOS 1 leaves the entries' own length fields out of the index's length, so there the count decides.
        MetadataCursor all = origin.isAdios1() ? index : index.take(length);
        List<IndexEntry> entries = new ArrayList<>();
        while (origin.isAdios1() ? entries.size() < count : all.remaining() > 0) {
            MetadataCursor entry = all.take(all.u32());
            entry.u32();
            entry.skip(entry.u16());
            String name = entry.string();
            int pathLength = entry.u16();
            if (origin.format() == 3 && pathLength > 0) {
                name = entry.text(pathLength) + "/" + name;
            }
            int type = entry.u8();
            entry.u64();
            entries.add(new IndexEntry(name, type, entry));
        }
        return entries;
    }

    boolean hasKnownType() {
        return TYPES.containsKey(typeCode);
    }

    DataType<?, ?> type() {
        DataType<?, ?> type = TYPES.get(typeCode);
        if (type == null) {
            throw new UnsupportedException("'" + name + "' has the unknown type number " + typeCode);
        }
        return type;
    }
}
