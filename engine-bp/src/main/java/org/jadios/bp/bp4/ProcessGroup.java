package org.jadios.bp.bp4;

/**
 * An entry of the process-group index of BP4 or BP3, which has one for each rank and step. jadios needs only its step
 * number and order of dimensions. The index is a u64 count, a u64 length and such entries:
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

    /** Decodes the next entry, and moves the cursor past it. */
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
