package org.jadios.bp.bp4;

/**
 * What one rank wrote in one step. The process-group index is a u64 count, a u64 length and such entries:
 *
 * <pre>
 * u16  length of the rest
 * str  the writer's IO name
 * u8   'y' for a column-major writer, otherwise 'n'
 * u32  rank
 * str  the step number as text
 * u32  the step number, from 1
 * u64  position in the data file
 * </pre>
 */
record ProcessGroup(boolean columnMajor, long stepNumber) {
    static final int INDEX_HEADER = 16;

    /** Decodes and passes the next entry. */
    static ProcessGroup read(MetadataCursor entries) {
        MetadataCursor entry = entries.take(entries.u16());
        entry.skip(entry.u16());
        int order = entry.u8();
        if (order != 'y' && order != 'n') {
            throw entry.damaged("a process group is neither row-major nor column-major");
        }
        entry.u32();
        entry.skip(entry.u16());
        return new ProcessGroup(order == 'y', entry.u32());
    }
}
